"""The JSON Schema of params.yaml, by which editors complete and check it."""

import json
from typing import Any

from pydantic import Field, create_model
from pydantic.json_schema import GenerateJsonSchema

from tabstudy.core.params import MOST_SEED
from tabstudy.project.params_file import SECTIONS, SEED_COMMENT


class _AsParsed(GenerateJsonSchema):
    def str_schema(self, schema: Any) -> dict[str, Any]:
        """A column may be named 2024."""
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def tagged_union_schema(self, schema: Any) -> dict[str, Any]:
        return {"anyOf": super().tagged_union_schema(schema)["oneOf"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        """Keys stay in the order of params.yaml."""
        return value


def params_schema() -> dict[str, Any]:
    fields: dict[str, Any] = {"seed": (int, Field(ge=0, le=MOST_SEED, description=SEED_COMMENT))}
    fields |= {section.key: (section, ...) for section in SECTIONS}
    schema = create_model("params.yaml", **fields).model_json_schema(schema_generator=_AsParsed)
    schema["$defs"] = dict(sorted(schema["$defs"].items()))
    return {"$schema": GenerateJsonSchema.schema_dialect} | schema


def schema_text() -> str:
    return json.dumps(params_schema(), indent=1) + "\n"

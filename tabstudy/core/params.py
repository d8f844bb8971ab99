"""Read one section of params.yaml into the model that owns it."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError, params_error, suggest

PARAMS_FILE = Path("params.yaml")
COMMA_HINT = "Inside {...} a comma ends a value, so put quotes around one that holds commas."
UNION_MEMBER = re.compile(r"\[|^constrained-|^bool$")
MOST_SEED = 2**31 - 1
Label = bool | int | float | str


def _as_list(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


class _OrOne:
    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        listed = handler(core_schema)
        return {"anyOf": [listed, listed["items"], {"type": "null"}]}


T = TypeVar("T")
# A list that may also be written as one bare value, as in `-S cluster.k=5`.
Several = Annotated[list[T], BeforeValidator(_as_list), _OrOne()]


class Options(BaseModel):
    """A mapping of params that refuses unknown keys."""

    model_config = ConfigDict(
        frozen=True,
        coerce_numbers_to_str=True,
        defer_build=True,
        json_schema_extra={"additionalProperties": False},
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                hint = COMMA_HINT if given[key] is None and not str(key).isidentifier() else ""
                raise ValueError(f"unknown key {key!r}. {hint or suggest(key, cls.model_fields)}")
        return given


class Section(Options):
    """A top-level section of params.yaml."""

    key: ClassVar[str]


def option(default: Any, comment: str, **limits: Any) -> Any:
    """Declare a param with its default and the comment that params.yaml shows above it."""
    return Field(default, description=comment, **limits)


def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.DOTALL)
    except re.error as error:
        raise ValueError(f"this is no regular expression: {error}.") from error


S = TypeVar("S", bound=Section)


@cache
def _parse(text: bytes) -> dict[str, Any]:
    try:
        document = yaml12.parse(text)
    except yaml.YAMLError as error:
        raise StudyError(f"params.yaml is not valid YAML: {error}") from error
    if not isinstance(document, dict):
        raise StudyError("params.yaml must hold sections such as `ingest:` and `target:`.")
    return document


def load_document(folder: Path = Path()) -> dict[str, Any]:
    return _parse((folder / PARAMS_FILE).read_bytes())


def parse_section(model: type[S], document: Mapping[str, Any]) -> S:
    try:
        return model.model_validate(document.get(model.key) or {})
    except ValidationError as error:
        fault, *others = error.errors()
        # A union gives a fault for each member. A word was meant as one of its choices, if any.
        for other in others if isinstance(fault["input"], str) else ():
            if other["type"] == "literal_error" and _place(other) == _place(fault):
                fault = other | {"msg": other["msg"].replace(" be ", " be a number, ", 1)}
        problem = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "missing":
            problem = "this key is required."
        elif fault["type"].startswith("union_tag"):
            kinds = re.findall(r"\w+", fault["ctx"].get("expected_tags", ""))
            hint = f" {suggest(fault['ctx']['tag'], kinds)}" if kinds else ""
            problem = f"each names its kind, as in {{step: keep, where: age >= 18}}.{hint}"
        elif fault["type"] != "value_error":
            problem = f"{problem[0].lower()}{problem[1:]}; got {yaml12.inline(fault['input'])}."
        raise params_error(".".join([model.key, *_place(fault)]), problem) from error


def _place(fault: Mapping[str, Any]) -> list[str]:
    """pydantic adds the member of a union that it tried, such as "list[int]"."""
    return [str(part) for part in fault["loc"] if not UNION_MEMBER.search(str(part))]


def load_params(model: type[S]) -> S:
    return parse_section(model, load_document())


def parse_seed(document: Mapping[str, Any]) -> int:
    seed = document.get("seed")
    if type(seed) is not int or not 0 <= seed <= MOST_SEED:
        raise params_error("seed", f"must be a whole number from 0 to {MOST_SEED}; got {seed!r}.")
    return seed


def load_seed() -> int:
    return parse_seed(load_document())

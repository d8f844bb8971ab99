"""Write params.schema.json and docs/params.md from the params models: `make docs`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from tabstudy.cleaning.params import Step
from tabstudy.core import yaml12
from tabstudy.project.json_schema import params_schema, schema_text
from tabstudy.project.params_file import SCHEMA_FILE

Node = dict[str, Any]
SCHEMA = params_schema()
STEPS = [step.__name__ for step in get_args(get_args(Step)[0])]
PARTS = {"ModelSpec": "model", "Range": "range", "Component": "estimator", "Rule": "rule"}
WORDS = {"integer": "whole number", "boolean": "true or false", "object": "mapping"}
BOUNDS = {
    "minimum": "from",
    "exclusiveMinimum": "above",
    "maximum": "up to",
    "exclusiveMaximum": "below",
}
OPENING = """\
<!-- Written by `make docs` from the params models. Edit those, not this. -->
# Params

`params.yaml` holds every key below. Its first line points to `params.schema.json`, so an editor
with the YAML language server, such as VS Code with its YAML extension, completes and checks it.
The `check` stage checks it again, against your table, before the long work starts.

A list of names may be written as one bare value. Other sections are allowed, for your own stages.

**`params.yaml` names code to import, so trust it as you would code.**
"""


def kind(node: Node) -> str:
    if "$ref" in node:
        name = node["$ref"].rpartition("/")[2]
        return f"[{PARTS[name]}](#{PARTS[name]})" if name in PARTS else "[step](#cleaning-steps)"
    if "anyOf" in node:
        first = node["anyOf"][0]
        options = [first] if first.get("type") == "array" else node["anyOf"]
        return " or ".join(dict.fromkeys(map(kind, options)))
    if "enum" in node or "const" in node:
        values = node.get("enum", [node.get("const")])
        return ", ".join(f"`{yaml12.inline(value)}`" for value in values)
    if node.get("type") == "array":
        return f"list of {kind(node['items'])}" if node["items"] else "list"
    if isinstance(values := node.get("additionalProperties"), dict):
        return f"mapping to {kind(values)}"
    name = "text" if isinstance(node["type"], list) else WORDS.get(node["type"], node["type"])
    return " ".join([name, *(f"{BOUNDS[key]} {node[key]}" for key in BOUNDS if key in node)])


def rows(model: Node, prefix: str) -> Iterator[str]:
    for name, node in model["properties"].items():
        inner = node.get("$ref", "").rpartition("/")[2]
        if inner and inner not in PARTS:
            yield from rows(SCHEMA["$defs"][inner], f"{prefix}{name}.")
        elif name not in ("step", "why"):
            default = f"`{yaml12.inline(node['default'])}`" if "default" in node else "required"
            # The examples that follow a comment are for params.yaml.
            about = " ".join(node["description"].partition("\n  - ")[0].split())
            about = about.rpartition(". ")[0] + "." if about.endswith(":") else about
            yield f"| `{prefix}{name}` | {kind(node)} | {default} | {about} |"


def table(heading: str, name: str, prefix: str = "") -> str:
    model = SCHEMA["$defs"][name]
    head = ["| Key | Takes | Default | Meaning |", "|---|---|---|---|"]
    return "\n".join([heading, "", model["description"], "", *head, *rows(model, prefix), ""])


def reference() -> str:
    sections = dict(SCHEMA["properties"])
    seed = sections.pop("seed")
    parts = [OPENING, f"## seed\n\n{seed['description']} A {kind(seed)}.\n"]
    for key, node in sections.items():
        parts.append(table(f"## {key}", node["$ref"].rpartition("/")[2], f"{key}."))
    parts.append(
        "## Cleaning steps\n\nEach names its kind in `step`, and may give a reason in `why`.\n"
    )
    for name in STEPS:
        parts.append(table(f"### {SCHEMA['$defs'][name]['properties']['step']['const']}", name))
    parts.append("## Parts\n")
    return "\n".join(parts + [table(f"### {title}", name) for name, title in PARTS.items()])


def generated() -> dict[str, str]:
    return {SCHEMA_FILE: schema_text(), "docs/params.md": reference()}


if __name__ == "__main__":
    for path, text in generated().items():
        Path(path).write_text(text, encoding="utf-8", newline="\n")

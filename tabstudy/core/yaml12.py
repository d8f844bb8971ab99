"""PyYAML with the scalar rules of YAML 1.2, which DVC reads.

Under PyYAML's own rules `Yes` is true and `1e-3` is a string, so a stage and DVC would disagree
about the same params file.
"""

import re
from typing import Any

import yaml

TAG = "tag:yaml.org,2002:"
SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(?:[0-9][0-9_]*|0b[01_]+|0o[0-7_]+|0x[0-9a-fA-F_]+)",
    "float": r"[-+]?(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]+)?"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)",
}


class Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 - PyYAML's own registry


class Dumper(yaml.SafeDumper):
    """Quotes every string that either version of YAML would read as something else."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _integer(loader: Loader, node: yaml.ScalarNode) -> int:
    digits = node.value.replace("_", "")
    return int(digits) if digits.lstrip("+-").isdigit() else int(digits, 0)


for _name, _pattern in SCALARS.items():
    for _side in (Loader, Dumper):
        _side.add_implicit_resolver(TAG + _name, re.compile(f"(?:{_pattern})$"), None)
Loader.add_constructor(TAG + "int", _integer)


def parse(text: str | bytes) -> Any:
    return yaml.load(text, Loader)


def inline(value: Any) -> str:
    """Write a value on one line."""
    text = yaml.dump(
        [value],
        Dumper=Dumper,
        default_flow_style=True,
        allow_unicode=True,
        sort_keys=False,
        width=2**30,
    )
    return text.strip()[1:-1]

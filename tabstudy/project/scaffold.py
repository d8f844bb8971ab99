"""The files that every project gets from tabstudy: the pipeline, its scripts and its pins."""

import re
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import tabstudy
from tabstudy.core.files import prepared
from tabstudy.core.pin import installed_pin
from tabstudy.project.json_schema import schema_text
from tabstudy.project.params_file import SCHEMA_FILE

COPIED = [
    "dvc.yaml",
    "stages/*.py",
    "custom/__init__.py",
    ".dvcignore",
    ".gitattributes",
    ".dvc/config",
    "data/.gitignore",
    "models/.gitignore",
    "reports/.gitignore",
]
# The scaffold as it was written, against which an upgrade finds the user's edits.
RECORD = Path(".tabstudy/scaffold.json")
LIBRARY_DEP = re.compile(r"^ +- tabstudy/.*\n", re.MULTILINE)


def template_root() -> Path:
    """A wheel carries a copy of the checkout's own files."""
    library = Path(tabstudy.__path__[0])
    return library / "template" if (library / "template").is_dir() else library.parent


def scaffold() -> dict[str, str]:
    """Each file's text by its path. The library's files give way to the pin in requirements.txt."""
    root = template_root()
    files = {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
        for pattern in COPIED
        for path in sorted(root.glob(pattern))
    }
    files["dvc.yaml"] = LIBRARY_DEP.sub("", files["dvc.yaml"])
    return files | {SCHEMA_FILE: schema_text()}


def pinned_requirements() -> dict[str, str]:
    """A line for tabstudy and for each package that it needs, as installed, by name."""
    lines: dict[str, str] = {}
    waiting, seen = [Requirement("tabstudy")], set()
    while waiting:
        wanted = waiting.pop(0)
        name = canonicalize_name(wanted.name)
        if (name, *sorted(wanted.extras)) in seen:
            continue
        seen.add((name, *sorted(wanted.extras)))
        try:
            installed = distribution(name)
        except PackageNotFoundError:
            continue
        # A package for one platform keeps its condition, so that the file installs on others.
        marker = str(wanted.marker or "")
        condition = f" ; {marker}" if marker and "extra" not in marker else ""
        lines.setdefault(name, f"{name}=={installed.version}{condition}")
        for needed in map(Requirement, installed.requires or []):
            if not needed.marker or any(
                needed.marker.evaluate({"extra": e}) for e in ["", *wanted.extras]
            ):
                waiting.append(needed)
    del lines["tabstudy"]
    pin = installed_pin()
    note = "" if " @ " in pin else "  # not on PyPI: first install it from a clone or a wheel"
    return {"tabstudy": pin + note} | dict(sorted(lines.items()))


def write_files(files: Mapping[str, str]) -> None:
    for name, text in files.items():
        prepared(name).write_text(text, encoding="utf-8", newline="\n")

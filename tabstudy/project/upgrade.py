"""Move a project to the installed tabstudy, keeping the user's edits."""

import io
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name
from ruamel.yaml import YAML

from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError
from tabstudy.core.files import read_json, write_json
from tabstudy.core.params import PARAMS_FILE, Options, load_document
from tabstudy.core.pin import REQUIREMENTS_FILE
from tabstudy.core.text import listing
from tabstudy.project.params_file import SCHEMA_LINE, SECTIONS
from tabstudy.project.scaffold import RECORD, pinned_requirements, scaffold, write_files


def upgrade() -> list[str]:
    """Give a line for each change."""
    if not RECORD.exists():
        raise StudyError(f"There is no {RECORD}, so this project was not made by `tabstudy init`.")
    before, after = read_json(RECORD), scaffold()
    files, clashes = {}, []
    for name, new in after.items():
        own = Path(name).read_text(encoding="utf-8") if Path(name).exists() else None
        merged = new if own is None else _merged(own, before.get(name, ""), new)
        if merged is None:
            clashes.append(name)
            files[f"{name}.new"] = new
        elif merged != own:
            files[name] = merged
    for path, text in ((REQUIREMENTS_FILE, _requirements()), (PARAMS_FILE, _params())):
        if text != path.read_text(encoding="utf-8"):
            files[path.name] = text
    write_files(files)
    write_json(RECORD, after)
    lines = [f"Wrote {name}." for name in files]
    if clashes:
        lines.append(
            f"Your edits to {listing(clashes)} clash with the new version, so those files are as "
            "you left them. Carry the changes over from the .new file beside each."
        )
    return lines


def _merged(own: str, before: str, after: str) -> str | None:
    """git's three-way merge, or None if both sides changed the same lines."""
    if before == after:
        return own
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("own", "before", "after")]
        for path, text in zip(paths, (own, before, after), strict=True):
            path.write_text(text, encoding="utf-8", newline="\n")
        done = subprocess.run(["git", "merge-file", "-p", *paths], capture_output=True)
    return None if done.returncode else done.stdout.decode()


def _requirements() -> str:
    """The installed pins, then the lines that the user added."""
    pins = pinned_requirements()
    old = REQUIREMENTS_FILE.read_text(encoding="utf-8").splitlines()
    own = [line for line in old if canonicalize_name(re.split(r"[^\w.-]", line)[0]) not in pins]
    return "".join(f"{line}\n" for line in [*pins.values(), *own])


def _params() -> str:
    """Add the keys that the new version has, with their defaults and comments."""
    text = PARAMS_FILE.read_text(encoding="utf-8")
    text = text if "yaml-language-server" in text else SCHEMA_LINE + text
    load_document()  # refuses a file that is not YAML
    editor = YAML()
    editor.preserve_quotes, editor.width = True, 2**20
    editor.indent(mapping=2, sequence=4, offset=2)
    document = editor.load(text)
    for section in SECTIONS:
        _add_missing(section, document.setdefault(section.key, editor.map()), editor, 2)
    written = io.StringIO()
    editor.dump(document, written)
    return text if yaml12.parse(written.getvalue()) == yaml12.parse(text) else written.getvalue()


def _add_missing(model: type[Options], mapping: Any, editor: YAML, indent: int) -> None:
    for name, field in model.model_fields.items():
        nested = isinstance(field.default, Options)
        if name not in mapping and not field.is_required():
            mapping[name] = editor.map() if nested else editor.load(yaml12.inline(field.default))
            mapping.yaml_set_comment_before_after_key(name, field.description, indent)
        if nested:
            _add_missing(type(field.default), mapping[name], editor, indent + 2)

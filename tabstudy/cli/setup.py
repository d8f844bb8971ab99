"""`tabstudy init`: make the project, and say what was found, what was decided and what is next."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from tabstudy.core.errors import StudyError
from tabstudy.project.init import init_from_data, init_from_study

MOST_LINES = 15
# There is no params.yaml to mend yet, so messages name the command's own options.
OPTIONS = {
    "params.yaml: target.column": "--target",
    "params.yaml: target.task": "--task",
    "params.yaml: ingest.test_source": "--test-data",
    "params.yaml: ": "",
    "ingest.encoding": "ingest.encoding (--encoding)",
    "ingest.sheet": "ingest.sheet (--sheet)",
    "data/raw/": "",
}


def start_project(
    folder: Path,
    data: Path,
    test_data: Path | None,
    target: str | None,
    task: str,
    reading: dict[str, Any],
) -> None:
    try:
        plan = init_from_data(folder, data, test_data, target, task, reading)
    except StudyError as error:
        message = str(error)
        for key, option in OPTIONS.items():
            message = message.replace(key, option)
        raise StudyError(message) from error
    _print_list("Found:", plan.found)
    _print_list("Decided (undo any of it in params.yaml):", plan.decided)
    _print_list("Kept, but please check:", plan.doubts)
    _print_next(folder)


def start_study(folder: Path, name: str) -> None:
    init_from_study(folder, name)
    _print_next(folder)


def _print_list(title: str, lines: list[str]) -> None:
    if len(lines) > MOST_LINES + 1:
        lines = [*lines[:MOST_LINES], f"... and {len(lines) - MOST_LINES} more."]
    if lines:
        print(title, *lines, sep="\n  ", end="\n\n")


def _print_next(folder: Path) -> None:
    steps = [f"cd {_quoted(folder)}", "dvc repro"]
    scripts = Path(sysconfig.get_path("scripts"))
    found = shutil.which("python")
    if sys.prefix != sys.base_prefix and not (found and Path(found).parent.samefile(scripts)):
        # DVC runs the stages with the first `python` on the PATH.
        steps.insert(0, ("" if os.name == "nt" else "source ") + _quoted(scripts / "activate"))
    print("Next:", *steps, sep="\n  ")


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))

"""Make a standalone DVC project for a user's table or a ready-made study."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tabstudy.core.errors import StudyError
from tabstudy.core.files import prepared, write_json
from tabstudy.core.text import listing
from tabstudy.project.params_file import render_params
from tabstudy.project.planning import Plan, plan_study
from tabstudy.project.scaffold import RECORD, pinned_requirements, scaffold, write_files
from tabstudy.project.studies import study_params
from tabstudy.project.tools import dvc, git, require_identity
from tabstudy.reading.sources import RAW

OWN_NAMES = [
    ".git",
    ".gitignore",
    "README.md",
    "params.yaml",
    "requirements.txt",
    "metrics",
    "plots",
]
GITIGNORE = ".venv/\n__pycache__/\n.DS_Store\ndvc_plots/\n"
README = """\
# {title}

A [DVC](https://dvc.org) project made by tabstudy. `params.yaml` holds every decision.

    dvc repro                         # run what changed, then open reports/report.html
    git add -A                        # keep the results: dvc.lock, metrics/ and plots/
    git commit -m "Run the study"
    dvc metrics show metrics/tune.json
    dvc exp run --temp -n more -S tune.effort=3
    tabstudy compare workspace more   # is the difference real?
    dvc exp apply more                # if you want it; this replaces uncommitted edits
    tabstudy predict NEW.csv --out predictions.csv

The data and the models are not in git. To share them, add a remote once, commit, and push:

    dvc remote add -d storage /a/shared/folder
    git commit -am "Add the remote"
    dvc push

In a new clone, use a fresh virtual environment. tabstudy is not on PyPI.

    pip install path/to/tabstudy      # unless requirements.txt has a git URL for it
    pip install -r requirements.txt   # the versions that made these results
    dvc pull

Your files go in `data/raw/` (then `dvc add` them) and your code in `custom/`. Stages overwrite
the rest of `data/`, and `models/`, `metrics/`, `plots/` and `reports/`.
"""


def init_from_data(
    folder: Path,
    data: Path,
    test_data: Path | None,
    target: str | None,
    task: str,
    reading: dict[str, Any],
) -> Plan:
    files = {"source": data, "test_source": test_data}
    given = {key: path.absolute() for key, path in files.items() if path}
    for path in given.values():
        if not path.is_file():
            raise StudyError(f"There is no file {path}.")
    if test_data and test_data.resolve() == data.resolve():
        raise StudyError("--test-data is the same file as --data. Leave it out to split that file.")
    with _new_project(folder):
        sources = {}
        for key, path in given.items():
            copy = RAW / (f"test_{path.name}" if (RAW / path.name).exists() else path.name)
            sources[key] = shutil.copyfile(path, prepared(copy)).as_posix()
        plan = plan_study(reading | sources, target, task)
        title = f"A study of {data.name}"
        _finish(render_params(plan.params, plan.reasons), title, list(sources.values()))
    return plan


def init_from_study(folder: Path, name: str) -> None:
    params = study_params(name)
    with _new_project(folder):
        _finish(params, f"The {name} study", [])


@contextlib.contextmanager
def _new_project(folder: Path) -> Iterator[None]:
    """Work in a scratch folder, whose contents move to `folder` only once all has gone well."""
    folder = folder.absolute()
    if folder.exists() and not folder.is_dir():
        raise StudyError(f"{folder} is a file. Name a new folder.")
    if (folder / RECORD).exists():
        raise StudyError(f"{folder} is a study already. Name a new folder, or delete that one.")
    names = {Path(name).parts[0] for name in [*scaffold(), *OWN_NAMES, str(RECORD)]}
    if taken := sorted(name for name in names if (folder / name).exists()):
        raise StudyError(f"{folder} already has {listing(taken, 4)}. Name a new folder.")
    home = next(parent for parent in [folder, *folder.parents] if parent.exists())
    with tempfile.TemporaryDirectory(prefix=".tabstudy-", dir=home) as scratch:
        with contextlib.chdir(scratch):
            git("init", "--quiet")
            require_identity()
            yield
        folder.mkdir(parents=True, exist_ok=True)
        for entry in Path(scratch).iterdir():
            entry.rename(folder / entry.name)


def _finish(params: str, title: str, data_files: list[str]) -> None:
    dvc("init", "--quiet")
    files = scaffold()
    write_json(RECORD, files)
    write_files(
        files
        | {
            "params.yaml": params,
            "README.md": README.format(title=title),
            "requirements.txt": "".join(f"{line}\n" for line in pinned_requirements().values()),
            ".gitignore": GITIGNORE,
            (RAW / ".gitkeep").as_posix(): "",
        }
    )
    if data_files:
        dvc("add", "--quiet", *data_files)
    git("add", "--all")
    git("commit", "--quiet", "--message", "Start the study")

"""The ready-made studies."""

from pathlib import Path

from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError, suggest
from tabstudy.core.params import PARAMS_FILE
from tabstudy.project.params_file import render_params
from tabstudy.project.scaffold import template_root
from tabstudy.project.tools import git


def study_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((template_root() / "studies").glob("*.yaml"))}


def study_params(name: str) -> str:
    """The study's whole params.yaml, under the comment that opens its file."""
    files = study_files()
    if name not in files:
        raise StudyError(f"There is no study {name!r}. {suggest(name, files)}")
    text = files[name].read_text(encoding="utf-8")
    return render_params(yaml12.parse(text), about=text.partition("\n\n")[0] + "\n#\n")


def use_study(name: str) -> None:
    """Params that are committed, or are a study's own, can be had again and so may be replaced."""
    wanted = study_params(name)
    edited = PARAMS_FILE.exists() and git("status", "--porcelain", "--ignored", str(PARAMS_FILE))
    if edited and PARAMS_FILE.read_text(encoding="utf-8") not in map(study_params, study_files()):
        raise StudyError(
            "params.yaml has edits that are not committed. Commit them, or discard them with "
            "`git checkout HEAD params.yaml`, and try again."
        )
    PARAMS_FILE.write_text(wanted, encoding="utf-8", newline="\n")

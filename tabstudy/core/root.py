"""Find the study that a command is meant for."""

from pathlib import Path

from tabstudy.core.errors import StudyError
from tabstudy.core.text import listing


def project_root(remedy: str = "") -> Path:
    """The working folder, or the nearest one above it, that holds a dvc.yaml."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "dvc.yaml").exists():
            return folder
    below = sorted(path.parent.name for path in Path().glob("*/dvc.yaml"))
    such = f", such as {listing(below, 6)}" if below else ""
    raise StudyError(f"This folder is not in a study. Go to the study's folder{such}{remedy}.")

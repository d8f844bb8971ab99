"""The model that `predict` and `evaluate` use: the one named, or else the study's latest."""

import hashlib
import sys
from pathlib import Path

from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError
from tabstudy.core.lock import LOCK_FILE, Lock
from tabstudy.core.params import PARAMS_FILE, load_document
from tabstudy.core.root import project_root
from tabstudy.core.text import listing

MODEL, STAGE = "models/model.joblib", "finalize"
REMEDY = f"Run `dvc repro`, or pass `--model {MODEL}` to use it as it is."


def model_path(given: Path | None) -> Path:
    if given:
        return given
    root = Path() if Path(MODEL).exists() else project_root(", or name a model with --model")
    if all((root / name).is_file() for name in (MODEL, LOCK_FILE, PARAMS_FILE)):
        _check_is_latest(root)
    return root / MODEL


def _check_is_latest(root: Path) -> None:
    """git restores the lock without the model, and a run that stops early leaves the old one."""
    lock = Lock(yaml12.parse((root / LOCK_FILE).read_bytes()) or {})
    with (root / MODEL).open("rb") as file:
        found = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    if lock.hashes.get(MODEL, found) != found:
        raise StudyError(f"{MODEL} is left from another run or experiment. {REMEDY}")
    if MODEL in lock.hashes and not lock.is_current(STAGE):
        raise StudyError(f"The last run stopped before it made a new {MODEL}. {REMEDY}")
    if edited := lock.edited(load_document(root), STAGE):
        print(
            f"Warning: the model was made before you changed {listing(edited, 3)} in params.yaml. "
            "`dvc repro` makes it anew.",
            file=sys.stderr,
        )

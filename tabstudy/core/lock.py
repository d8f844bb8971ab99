"""What dvc.lock says of a study's outputs."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError


def _outputs(lock: Mapping[str, Any]) -> dict[str, str]:
    stages = lock.get("stages", {}).values()
    return {out["path"]: out.get("md5") for stage in stages for out in stage.get("outs", [])}


def is_current(lock: Mapping[str, Any], stage: str) -> bool:
    """Whether a stage ran on the latest outputs of those before it."""
    made, entry = _outputs(lock), lock["stages"].get(stage)
    return bool(entry) and all(
        made.get(dep["path"], dep["md5"]) == dep["md5"] for dep in entry["deps"]
    )


def recorded_output(root: Path, name: str) -> Path:
    """Refuse a file that another run left behind, as happens when git restores only the lock."""
    path, lock = root / name, root / "dvc.lock"
    if path.is_file() and lock.is_file():
        with path.open("rb") as file:
            found = hashlib.file_digest(
                file, lambda: hashlib.md5(usedforsecurity=False)
            ).hexdigest()
        if _outputs(yaml12.parse(lock.read_bytes()) or {}).get(name, found) != found:
            raise StudyError(
                f"{name} is not the one that dvc.lock records, but is left from another run or "
                "experiment. Run `dvc repro` to bring it back, or name it with --model to use it."
            )
    return path

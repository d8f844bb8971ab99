"""Read what a run left behind, from a commit, an experiment or the workspace."""

import io
from collections.abc import Iterator
from typing import Any

import pandas as pd
from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException

from tabstudy.columns.target import Target
from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError

WORKSPACE, LOCK = "workspace", "dvc.lock"
READ_EVERY_SECTION = ("check", "report")


class Run:
    def __init__(self, name: str) -> None:
        self.name = name
        try:
            self._files = DVCFileSystem(".", rev=None if name == WORKSPACE else name)
            self._files.ls("/")
        except DvcException as error:
            raise StudyError(
                f"{name!r} is no commit or experiment here. `dvc exp show` and `git log` list them."
            ) from error

    def _read(self, path: str) -> io.BytesIO:
        try:
            return io.BytesIO(self._files.read_bytes(path))
        except (OSError, DvcException) as error:
            raise StudyError(self._lacking(path)) from error

    def _lacking(self, path: str) -> str:
        if self.name == WORKSPACE:
            return f"There is no {path}. Run `dvc repro`, or in a new clone `dvc pull`."
        if self._files.exists(LOCK):
            return f"{self.name} has no {path} here. If it ran that far, `dvc pull -A` fetches it."
        return (
            f"{self.name} was committed before any run. If an experiment is in the workspace, set "
            "it aside with `git stash`. Then run `dvc repro`, `git add -A` and `git commit`."
        )

    def document(self, path: str) -> Any:
        """A YAML or a JSON file."""
        return yaml12.parse(self._read(path).read().decode())

    def table(self, path: str) -> pd.DataFrame:
        return (pd.read_csv if path.endswith(".csv") else pd.read_parquet)(self._read(path))

    def target(self) -> Target:
        return Target(**self.document("data/target.json"))

    def used_params(self) -> dict[str, Any]:
        """The params that the results came from. params.yaml may have been edited since."""
        used: dict[str, Any] = {}
        # After a run up to some stage, those beyond it still hold older params.
        for name, stage in self.document(LOCK)["stages"].items():
            if name not in READ_EVERY_SECTION:
                used = stage.get("params", {}).get("params.yaml", {}) | used
        return used

    def params(self) -> dict[str, str]:
        """Those, as text by dotted key."""
        return dict(_flattened(self.used_params(), ""))

    def is_stale(self) -> bool:
        written = dict(_flattened(self.document("params.yaml"), ""))
        return any(written.get(key) != value for key, value in self.params().items())


def _flattened(mapping: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in mapping.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", yaml12.inline(_sorted(value))


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value, key=str)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value

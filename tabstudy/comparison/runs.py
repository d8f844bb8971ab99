"""Read what a run left behind, from a commit, an experiment or the workspace."""

import io
from functools import cached_property
from typing import Any

import pandas as pd
from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException

from tabstudy.columns.target import Target
from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError
from tabstudy.core.lock import LOCK_FILE, Lock

WORKSPACE = "workspace"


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
        if self._files.exists(LOCK_FILE):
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

    @cached_property
    def lock(self) -> Lock:
        return Lock(self.document(LOCK_FILE))

"""Fits kept on disk under a hash of everything that they depend on."""

import hashlib
import os
import pickle
import platform
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import diskcache
import pandas as pd

from tabstudy.fitting.fits import FoldFit
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.objects.imports import USER_PACKAGE

LIBRARY = Path(__file__).parents[1]
MOST_BYTES = 2 * 2**30
FITTING_CODE = ["columns", "core", "features", "fitting", "learners", "objects", "scoring"]


def digest(*parts: object) -> str:
    found = hashlib.sha256()
    for part in parts:
        found.update(
            hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()).digest()
        )
    return found.hexdigest()[:32]


def library_code() -> list[str]:
    files = [file for folder in FITTING_CODE for file in sorted((LIBRARY / folder).glob("*.py"))]
    return [file.read_text(encoding="utf-8") for file in files]


def user_code() -> dict[str, bytes]:
    files = [file for file in sorted(Path(USER_PACKAGE).rglob("*")) if file.suffix != ".pyc"]
    return {file.as_posix(): file.read_bytes() for file in files if file.is_file()}


def _installed() -> list[str]:
    """An estimator can come from any package. These folders' names hold the versions."""
    return sorted({found.name for entry in sys.path for found in Path(entry).glob("*.*-info")})


class FitKeys:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.common = digest(
            pd.util.hash_pandas_object(problem.features, index=False).to_numpy().tobytes(),
            [(name, str(dtype)) for name, dtype in problem.features.dtypes.items()],
            problem.y.tobytes(),
            problem.target,
            problem.metric,
            problem.seed,
            library_code(),
            user_code(),
            _installed(),
            (sys.version, platform.machine()),
        )
        self._known: dict[int | Candidate, str] = {}

    def __call__(self, candidate: Candidate, fold: int) -> str:
        if fold not in self._known:
            train, valid, _ = self.problem.folds[fold]
            self._known[fold] = digest(self.common, train.tobytes(), valid.tobytes())
        if candidate not in self._known:
            # repr tells 1 from 1.0 and true, as estimators do.
            params = sorted(candidate.params.items())
            self._known[candidate] = digest(
                candidate.estimator, params, candidate.recipe, candidate.watched, candidate.kept
            )
        return self._known[fold] + self._known[candidate]


def cache_folder() -> Path | None:
    """Queued experiments run in a copy of the project, and DVC_ROOT names the real one."""
    setting = os.environ.get("TABSTUDY_CACHE")
    if setting == "off":
        return None
    return Path(setting or Path(os.environ.get("DVC_ROOT", "."), ".dvc", "tmp", "fits"))


class FitCache:
    """Drops its oldest entries when full. An entry that is damaged counts as absent."""

    def __init__(self, folder: Path | None) -> None:
        self.folder, self.store = folder, None
        with self._optional():
            self.store = diskcache.Cache(folder, size_limit=MOST_BYTES) if folder else None

    def load(self, keys: Iterable[str]) -> dict[str, FoldFit]:
        found = {}
        if self.store is not None:
            # Closing matters: a connection must not be open when workers are forked.
            with self._optional(), self.store as store:
                for key in keys:
                    entry = store.get(key, b"", retry=True)
                    if entry[4:] and entry[:4] == _checksum(entry[4:]):
                        found[key] = pickle.loads(entry[4:])
        return found

    def save(self, fits: Iterable[tuple[str, FoldFit]]) -> None:
        if self.store is not None:
            with self._optional(), self.store.transact(retry=True):
                for key, fit in fits:
                    if not fit.error:  # a lack of memory, say, may not recur
                        content = pickle.dumps(fit)
                        self.store[key] = _checksum(content) + content

    def close(self) -> None:
        if self.store is not None:
            self.store.close()

    @contextmanager
    def _optional(self) -> Iterator[None]:
        """The cache only saves time, so a run goes on without one that fails."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self.store = None
            print(f"Going on without the fit cache ({error}). {self.folder} can be deleted.")


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)

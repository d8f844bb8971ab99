"""What runs on a cluster's worker: a check that it would give the same bytes, then the task."""

import importlib
import pickle
import platform
import sys
import threading
from collections.abc import Collection
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tabstudy.core.errors import StudyError
from tabstudy.core.files import prepared
from tabstudy.core.workers import use_one_thread
from tabstudy.fitting.cache import digest, library_code
from tabstudy.fitting.problem import Problem
from tabstudy.objects.imports import USER_PACKAGE, resolve

LIBRARIES = {"numpy", "pandas", "pyarrow", "scipy", "sklearn"}

# Fits share NumPy's global seed, the warning filters and the fold's matrices.
_one_at_a_time = threading.Lock()
_unpacked: list[tuple[dict[str, bytes], TemporaryDirectory[str]]] = []


def versions_here(estimators: Collection[str]) -> dict[str, str]:
    """What the fits of these estimators depend on, besides their data, params and custom/."""
    packages = LIBRARIES | {path.partition(".")[0] for path in estimators}
    packages |= {"lightgbm"} if any(".boosting." in path for path in estimators) else set()
    names = ["Python", "processor", "tabstudy", *sorted(packages - {"tabstudy", USER_PACKAGE})]
    return {name: _version(name) for name in names}


@cache
def _version(name: str) -> str:
    """As it was when first loaded, though the files may since have been upgraded."""
    match name:
        case "Python":
            return ".".join(platform.python_version_tuple()[:2])
        case "processor":
            return f"{platform.machine()} under {platform.system()}"
        case "tabstudy":
            return f"code {digest(library_code())[:8]}"
    try:
        return str(getattr(importlib.import_module(name), "__version__", "installed"))
    except ImportError:
        return "not installed"


def check_versions(versions: dict[str, str]) -> None:
    gaps = [
        f"\n  {name}: {found} there, {wanted} here"
        for name, wanted in versions.items()
        if (found := _version(name)) != wanted
    ]
    if gaps:
        raise StudyError(
            f"A worker on {platform.node()} would give other results than this machine:"
            f"{''.join(gaps)}\nRun `pip install -r requirements.txt` for it, and start it again."
        )


def _use_code(files: dict[str, bytes]) -> None:
    """Make `files` the custom/ that is imported. The last task may have been another project's."""
    if _unpacked and _unpacked[0][0] == files:
        return
    for _, old in _unpacked:
        sys.path.remove(old.name)
        old.cleanup()
    folder = TemporaryDirectory()
    for name, content in files.items():
        prepared(Path(folder.name, name)).write_bytes(content)
    _unpacked[:] = [(files, folder)]
    sys.path.insert(0, folder.name)
    for name in [name for name in sys.modules if name.partition(".")[0] == USER_PACKAGE]:
        del sys.modules[name]
    resolve.cache_clear()


def run_task(shared: tuple[Problem, dict[str, bytes]], pickled: bytes) -> Any:
    (problem, code), (function, task, versions) = shared, pickle.loads(pickled)
    with _one_at_a_time:
        check_versions(versions)  # this worker may have joined late
        _use_code(code)
        use_one_thread()
        return function(problem, task)

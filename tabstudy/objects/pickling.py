"""Save fitted objects with bytes that depend on their values alone."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

from tabstudy.core.files import prepared

IMMUTABLE = (str, bytes, tuple, np.dtype, np.generic)


class _StablePickler(pickle._Pickler):
    """A plain pickle records which equal strings are one object, and the order of each set.

    Both vary with the process that made the object. Only the pickler written in Python lets a
    subclass change them.
    """

    def memoize(self, obj: Any) -> None:
        if not isinstance(obj, IMMUTABLE):
            super().memoize(obj)  # type: ignore[misc]

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) in (set, frozenset):
            return type(obj), (sorted(obj, key=repr),)
        return NotImplemented


def save_object(path: str | Path, content: Any) -> None:
    """Write a file that both `load_object` and `joblib.load` open."""
    with prepared(path).open("wb") as file:
        _StablePickler(file, protocol=4).dump(content)


def load_object(path: str | Path) -> Any:
    with Path(path).open("rb") as file:
        return pickle.load(file)

"""What is predicted: the column, the task and the classes."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import as_numbers, is_whole, kind_of
from tabstudy.core.errors import StudyError, require_columns
from tabstudy.core.text import listing

MOST_NUMBERED_LEVELS = 100
Task = Literal["binary", "multiclass", "regression", "none"]


@dataclass
class Target:
    """Models see classes as their positions in `classes`. The positive one of two is the last."""

    column: str
    task: Task
    classes: list[Any]
    # The time column by which features look back on the target, if any do.
    history_time: str | None = None

    @property
    def exists(self) -> bool:
        return self.task != "none"

    @property
    def names(self) -> list[str]:
        return [str(label) for label in self.classes]

    def encode(self, table: pd.DataFrame) -> np.ndarray:
        if not self.exists:
            return np.zeros(len(table))
        values = table[self.column]
        if not self.classes:
            return values.to_numpy(dtype=np.float64)
        codes = pd.Index(self.classes, dtype=object).get_indexer(pd.Index(values, dtype=object))
        if (codes < 0).any():
            raise StudyError(
                f"Column {self.column!r} holds {listing(values[codes < 0].unique())}, "
                f"but the study's classes are {listing(self.classes)}."
            )
        return codes

    def goals(self, y: np.ndarray) -> np.ndarray:
        """Columns whose means are the class shares, or the target's mean."""
        return y[:, None] == np.arange(len(self.classes)) if self.classes else y[:, None]

    def decode(self, codes: np.ndarray) -> np.ndarray:
        if not self.classes:
            return codes
        text = isinstance(self.classes[0], str)
        return np.asarray(self.classes, dtype=object if text else None)[codes]


def colouring(
    table: pd.DataFrame, target: Target, chosen: str | None, key: str
) -> tuple[Target, np.ndarray]:
    """The target or, in its place, any column that a figure's rows are to be seen against."""
    if chosen is None or chosen == target.column:
        return target, target.encode(table)
    require_columns(key, [chosen], table.columns)
    column = table[chosen]
    is_code = is_whole(column) and column.nunique() <= MOST_NUMBERED_LEVELS
    if kind_of(column) in ("number", "date") and not is_code:
        values = as_numbers(column)
        return Target(chosen, "regression", []), np.nan_to_num(values, nan=np.nanmedian(values))
    labels = (column.astype("Int64") if is_code else column).astype("str").fillna("(missing)")
    classes = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    return Target(chosen, "multiclass", classes.tolist()), classes.get_indexer(pd.Index(labels))

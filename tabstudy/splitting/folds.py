"""Cross-validation folds that respect the split's units."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

from tabstudy.core.errors import StudyError


class Fold(NamedTuple):
    """Positions among the training rows."""

    train: np.ndarray
    valid: np.ndarray
    repeat: int = 0


def most_trained(folds: Iterable[Fold]) -> int:
    return max(len(fold.train) for fold in folds)


class Units(NamedTuple):
    """Each row's unit. Under a split by time, units are moments, numbered in order."""

    numbers: np.ndarray
    by_time: bool = False

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> "Units":
        """The table's one column is named for the split's method."""
        return cls(table.iloc[:, 0].to_numpy(), table.columns[0] == "time")

    def folds(self, labels: np.ndarray | None, count: int, repeats: int, seed: int) -> list[Fold]:
        if self.by_time:
            return forward_folds(self.numbers, count)
        return shuffled_folds(self.numbers, labels, count, repeats, seed)


def shuffled_folds(
    units: np.ndarray, labels: np.ndarray | None, count: int, repeats: int, seed: int
) -> list[Fold]:
    """Where each row is its own unit, these are scikit-learn's shuffled (stratified) folds.

    There are fewer than `count` where a fold would be empty or would lack one of two classes.
    """
    first_rows = np.sort(np.unique(units, return_index=True)[1])
    if len(first_rows) < 2:
        raise StudyError("The training rows form one group, so no fold can be held out.")
    count = min(count, max(2, len(first_rows) // 2))
    strata = None
    if labels is not None:
        sizes = np.bincount(labels[first_rows])
        count = max(2, min(count, sizes.min() if len(sizes) == 2 else sizes.max()))
        strata = labels[first_rows] if sizes.max() >= count else None
    kind = RepeatedKFold if strata is None else RepeatedStratifiedKFold
    splitter = kind(n_splits=int(count), n_repeats=repeats, random_state=seed)
    folds = []
    for position, (_, held) in enumerate(splitter.split(first_rows, strata)):
        valid = np.isin(units, units[first_rows[held]])
        folds.append(Fold(np.flatnonzero(~valid), np.flatnonzero(valid), position // int(count)))
    return folds


def forward_folds(moments: np.ndarray, count: int) -> list[Fold]:
    """Each fold trains on all that came strictly before it. The oldest rows only train."""
    ordered = np.sort(moments)
    starts = np.unique(ordered[len(ordered) * np.arange(1, count + 1) // (count + 1)])
    starts = starts[starts > ordered[0]]
    if len(starts) < 2:
        raise StudyError("split.time has too few distinct times to make two folds.")
    ends = [*starts[1:], ordered[-1] + 1]
    return [
        Fold(np.flatnonzero(moments < start), np.flatnonzero((moments >= start) & (moments < end)))
        for start, end in zip(starts, ends, strict=True)
    ]

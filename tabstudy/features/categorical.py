"""Categories: a column for each common level, and target means where the levels are many."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder

from tabstudy.columns.target import Task

MISSING = "(missing)"


def _levels(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    codes, found = pd.factorize(column, use_na_sentinel=False)
    return codes, pd.Index(found).astype("str").fillna(MISSING)


class CategoryEncoder:
    """A rare or unseen level is 0 in every column, and has the overall target mean."""

    def __init__(self, column: pd.Series, max_levels: int, *, reference: bool) -> None:
        codes, found = _levels(column)
        counts = pd.Series(np.bincount(codes), found).groupby(level=0).sum()
        ranked = counts.sort_values(ascending=False, kind="stable")
        self.many = len(ranked) > max_levels
        if len(ranked) <= 2:
            shown = counts.index[1:]  # the other level says nothing more
        else:
            shown = ranked[ranked > 1].index[int(reference) : max_levels].sort_values()
        self.shown = len(shown)
        self.levels = [*shown, *ranked.index.difference(shown)]
        self.counts = counts[self.levels].to_numpy()
        self.means: TargetEncoder | None = None

    def codes(self, column: pd.Series) -> np.ndarray:
        codes, found = _levels(column)
        return pd.Index(self.levels).get_indexer(found)[codes]

    def indicators(self, codes: np.ndarray) -> np.ndarray:
        return codes[:, None] == np.arange(self.shown)

    def fit_summaries(
        self, codes: np.ndarray, y: np.ndarray | None, task: Task | None, seed: int
    ) -> np.ndarray:
        """Each training row's mean comes from other rows, so that its own label stays hidden."""
        if not self.many or y is None:
            return self.summaries(codes)
        kind = "multiclass" if task == "multiclass" and len(np.unique(y)) > 2 else "continuous"
        self.means = TargetEncoder(target_type=kind, cv=KFold(5, shuffle=True, random_state=seed))
        means = self.means.fit_transform(codes[:, None], y)
        return np.column_stack([self._frequency(codes), means])

    def summaries(self, codes: np.ndarray) -> np.ndarray:
        """The level's frequency, then its target means."""
        if self.means is None:
            return np.empty((len(codes), 0))
        return np.column_stack([self._frequency(codes), self.means.transform(codes[:, None])])

    def summary_names(self, classes: Sequence[str]) -> list[str]:
        if self.means is None:
            return []
        if self.means.classes_ is None:
            return ["frequency", "target mean"]
        return ["frequency", *(f"share of {classes[code]}" for code in self.means.classes_)]

    def _frequency(self, codes: np.ndarray) -> np.ndarray:
        return np.log(np.append(self.counts, 1)[codes])

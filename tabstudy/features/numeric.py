"""Numbers and dates: impute, mark what was missing, and scale."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri
from sklearn.preprocessing import StandardScaler

from tabstudy.columns.kinds import as_numbers
from tabstudy.features.params import Scale

DATE_PARTS = ["days", "month", "day", "weekday", "hour"]
KNOTS = np.linspace(0, 1, 101)
# Medians and quantiles need sorting, and so many rows give them closely enough.
SORTED_ROWS = 50_000


def calendar_parts(column: pd.Series) -> np.ndarray:
    dates = column.dt
    parts = [column, dates.month, dates.day, dates.day_of_week, dates.hour + dates.minute / 60]
    return np.column_stack([as_numbers(part) for part in parts])


def _thinned(values: np.ndarray) -> np.ndarray:
    return values[:: max(len(values) // SORTED_ROWS, 1)]


def _quantiles(values: np.ndarray, shares: ArrayLike) -> Any:
    """Of each column. Sorting them first is several times faster than NumPy's own selection."""
    ordered = np.sort(np.ascontiguousarray(_thinned(values).T))
    return np.quantile(ordered, np.asarray(shares), axis=-1, overwrite_input=True)


class Imputer:
    """Fills with the training median. `marked` columns had missing cells in training."""

    def __init__(self, values: np.ndarray) -> None:
        missing = np.isnan(values)
        empty = missing.all(axis=0)
        self.marked = np.flatnonzero(missing.any(axis=0) & ~empty)
        self.medians = _quantiles(values, 0.5)
        for position in self.marked:
            self.medians[position] = _quantiles(values[~missing[:, position], position], 0.5)
        self.medians[empty] = 0

    def transform(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fills `values` in place."""
        missing = np.isnan(values)
        np.copyto(values, self.medians, where=missing)
        return values, missing[:, self.marked]

    def keep(self, columns: np.ndarray) -> None:
        self.medians = self.medians[columns]
        self.marked = np.flatnonzero(np.isin(np.flatnonzero(columns), self.marked))


class Scaler:
    """`robust` and `quantile` also tame outliers, as networks need. The others are affine."""

    def __init__(self, values: np.ndarray, scale: Scale) -> None:
        self.scale = scale
        self.centre, self.spread = np.zeros(values.shape[1]), np.ones(values.shape[1])
        if scale == "none" or not values.size:
            self.scale = "none"
            return
        if scale == "quantile":
            values = _thinned(values)
            self.knots = list(map(_knots, _quantiles(values, KNOTS).T))
            values = self._ranked(values)
        if scale == "shared":
            self.spread *= np.abs(values).max() or 1
            return
        if scale == "minmax":
            self.centre, span = values.min(axis=0), np.ptp(values, axis=0)
            self.spread = np.where(span > 0, span, 1)
            return
        standard = StandardScaler().fit(values)
        self.centre, self.spread = standard.mean_, standard.scale_
        if scale == "robust":
            low, self.centre, high = _quantiles(values, [0.25, 0.5, 0.75])
            self.spread = np.where(high > low, np.minimum(high - low, 2 * self.spread), self.spread)

    @property
    def is_affine(self) -> bool:
        return self.scale in ("none", "standard", "minmax", "shared")

    def transform(self, values: np.ndarray) -> np.ndarray:
        if self.scale == "none":
            return values
        if self.scale == "quantile":
            values = self._ranked(values)
        scaled = (values - self.centre) / self.spread
        return scaled / np.hypot(1, scaled / 3) if self.scale == "robust" else scaled

    def keep(self, columns: np.ndarray) -> None:
        self.centre, self.spread = self.centre[columns], self.spread[columns]
        if self.scale == "quantile":
            self.knots = list(compress(self.knots, columns))

    def _ranked(self, values: np.ndarray) -> np.ndarray:
        ranked = np.empty_like(values)
        for position, (points, scores) in enumerate(self.knots):
            ranked[:, position] = np.interp(values[:, position], points, scores)
        return ranked


def _knots(quantiles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Quantiles and their normal scores. Tied values share their middle rank."""
    points, tie = np.unique(quantiles, return_inverse=True)
    ranks = np.bincount(tie, KNOTS) / np.bincount(tie)
    return points, ndtri(0.002 + 0.996 * ranks)

"""Numbers and dates: impute, mark what was missing, and scale."""

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.preprocessing import StandardScaler

from tabstudy.columns.kinds import as_numbers
from tabstudy.features.params import Scale

DATE_PARTS = ["days", "month", "day", "weekday", "hour"]
KNOTS = np.linspace(0, 1, 101)


def calendar_parts(column: pd.Series) -> np.ndarray:
    dates = column.dt
    parts = [column, dates.month, dates.day, dates.day_of_week, dates.hour + dates.minute / 60]
    return np.column_stack([as_numbers(part) for part in parts])


class Imputer:
    """Fills with the training median. `marked` columns had missing cells in training."""

    def __init__(self, values: np.ndarray) -> None:
        missing = np.isnan(values)
        empty = missing.all(axis=0)
        self.marked = np.flatnonzero(missing.any(axis=0) & ~empty)
        self.medians = np.median(values, axis=0)
        self.medians[self.marked] = np.nanmedian(values[:, self.marked], axis=0)
        self.medians[empty] = 0

    def transform(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        missing = np.isnan(values)
        return np.where(missing, self.medians, values), missing[:, self.marked]


class Scaler:
    """`robust` and `quantile` also tame outliers, as networks need. The others are affine."""

    def __init__(self, values: np.ndarray, scale: Scale) -> None:
        self.scale = scale
        self.centre, self.spread = np.zeros(values.shape[1]), np.ones(values.shape[1])
        if scale == "none" or not values.size:
            self.scale = "none"
            return
        if scale == "quantile":
            self.knots = [_knots(column) for column in values.T]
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
            low, self.centre, high = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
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

    def _ranked(self, values: np.ndarray) -> np.ndarray:
        ranked = np.empty_like(values)
        for position, (points, scores) in enumerate(self.knots):
            ranked[:, position] = np.interp(values[:, position], points, scores)
        return ranked


def _knots(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Quantiles and their normal scores. Tied values share their middle rank."""
    points, tie = np.unique(np.quantile(column, KNOTS), return_inverse=True)
    ranks = np.bincount(tie, KNOTS) / np.bincount(tie)
    return points, ndtri(0.002 + 0.996 * ranks)

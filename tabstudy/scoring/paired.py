"""Whether two models' scores on the same folds really differ."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit


class Difference(NamedTuple):
    """A difference and its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


def fold_difference(first: np.ndarray, second: np.ndarray, held_ratio: float) -> Difference:
    """`second` less `first`, by Nadeau and Bengio's corrected t interval.

    Folds share training rows, so their scores vary less than independent ones would.
    `held_ratio`, validation rows over training rows, widens the interval to allow for that.
    """
    gaps = (second - first)[~np.isnan(second - first)]
    if len(gaps) < 2:
        return Difference(gaps.mean() if len(gaps) else np.nan, np.nan, np.nan)
    error = np.sqrt(gaps.var(ddof=1) * (1 / len(gaps) + held_ratio))
    reach = stdtrit(len(gaps) - 1, 0.975) * error
    return Difference(gaps.mean(), gaps.mean() - reach, gaps.mean() + reach)

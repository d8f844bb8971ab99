"""95% bootstrap intervals. Rows that belong together are resampled together."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from tabstudy.scoring.metrics import Metric
from tabstudy.scoring.predictions import Prediction

Z = 1.959964
MOST_RESAMPLES, FEWEST_RESAMPLES, ROWS_RESAMPLED = 1000, 200, 5_000_000


def resamples(units: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(seed)
    codes, distinct = pd.factorize(units)
    rows = np.arange(len(units))
    for _ in range(np.clip(ROWS_RESAMPLED // len(rows), FEWEST_RESAMPLES, MOST_RESAMPLES)):
        drawn = np.bincount(
            rng.integers(len(distinct), size=len(distinct)), minlength=len(distinct)
        )
        yield np.repeat(rows, drawn[codes])


def bootstrap(
    metrics: Sequence[Metric], y: np.ndarray, found: Prediction, units: np.ndarray, seed: int
) -> np.ndarray:
    """A row for each resample and a column for each metric. A seed always draws the same rows."""
    scores = []
    for rows in resamples(units, seed):
        truth, drawn = y[rows], found.take(rows)
        scores.append([metric(truth, drawn) for metric in metrics])
    return np.array(scores)


def middle_95(scores: np.ndarray) -> tuple[float, float]:
    defined = scores[~np.isnan(scores)]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def _wilson(share: float, count: int) -> tuple[float, float]:
    reach = Z * np.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2))
    centre, scale = share + Z**2 / (2 * count), 1 + Z**2 / count
    # Rounding would put the end at a share of 0 or 1 a hair to one side.
    return (centre - reach) / scale if share else 0, (centre + reach) / scale if share < 1 else 1


def score_table(
    metrics: Sequence[Metric], y: np.ndarray, found: Prediction, units: np.ndarray, seed: int
) -> pd.DataFrame:
    counted = {
        "accuracy": y == y,
        "recall": y == 1,
        "specificity": y == 0,
        "precision": found.point == 1,
    }
    rows = []
    for metric, scores in zip(metrics, bootstrap(metrics, y, found, units, seed).T, strict=True):
        score, (low, high) = metric(y, found), middle_95(scores)
        count = len(np.unique(units[counted[metric.name]])) if metric.name in counted else 0
        if metric.name == "roc_auc" and score == 1:
            count = min(len(np.unique(units[y == code])) for code in np.unique(y))
        # A bootstrap cannot draw a mistake that did not happen, so with few of them it is too sure.
        if count and count * min(score, 1 - score) < 10:
            low, high = _wilson(score, count)
        elif metric.name in counted and not count:  # the precision of a model that never says yes
            low = high = np.nan
        rows.append((metric.name, score, low, high))
    return pd.DataFrame(rows, columns=["metric", "score", "low", "high"])

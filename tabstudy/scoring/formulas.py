"""The common metrics in NumPy.

scikit-learn's own spend most of a millisecond checking their input, and a search or a bootstrap
calls them thousands of times. A metric that is undefined on the given rows is NaN.
"""

import numpy as np

from tabstudy.scoring.predictions import Prediction

TINY = np.finfo(np.float64).eps


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else np.nan


def accuracy(y: np.ndarray, found: Prediction) -> float:
    return float(np.mean(y == found.point))


def error_rate(y: np.ndarray, found: Prediction) -> float:
    return float(np.mean(y != found.point))


def balanced_accuracy(y: np.ndarray, found: Prediction) -> float:
    rows = np.bincount(y)
    return float(np.mean(np.bincount(y, y == found.point)[rows > 0] / rows[rows > 0]))


def recall(y: np.ndarray, found: Prediction) -> float:
    return _share(y @ found.point, y.sum())


def specificity(y: np.ndarray, found: Prediction) -> float:
    return _share((1 - y) @ (1 - found.point), (1 - y).sum())


def precision(y: np.ndarray, found: Prediction) -> float:
    """0 where nothing is predicted positive, as in scikit-learn."""
    return float(y @ found.point / max(found.point.sum(), 1))


def f1(y: np.ndarray, found: Prediction) -> float:
    return float(2 * (y @ found.point) / max(y.sum() + found.point.sum(), 1))


def log_loss(y: np.ndarray, found: Prediction) -> float:
    return float(-np.log(found.outputs[np.arange(len(y)), y].clip(TINY, 1 - TINY)).mean())


def _area(positive: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive row outranks a negative one, with ties as a half."""
    negatives, positives = np.sort(scores[~positive]), np.sort(scores[positive])
    below = sum(np.searchsorted(negatives, positives, side).sum() for side in ("left", "right"))
    return _share(below / 2, len(positives) * len(negatives))


def roc_auc(y: np.ndarray, found: Prediction) -> float:
    """With more than two classes, the mean of each present class against the rest."""
    if found.outputs.shape[1] == 2:
        return _area(y == 1, found.outputs[:, 1])
    return float(np.mean([_area(y == code, found.outputs[:, code]) for code in np.unique(y)]))


def mse(y: np.ndarray, found: Prediction) -> float:
    return float(np.mean((y - found.point) ** 2))


def rmse(y: np.ndarray, found: Prediction) -> float:
    return mse(y, found) ** 0.5


def mae(y: np.ndarray, found: Prediction) -> float:
    return float(np.abs(y - found.point).mean())


def r2(y: np.ndarray, found: Prediction) -> float:
    return 1 - _share(mse(y, found), y.var())


def correlation(y: np.ndarray, found: Prediction) -> float:
    if np.ptp(y) == 0 or np.ptp(found.point) == 0:
        return np.nan
    return float(np.corrcoef(y, found.point)[0, 1])

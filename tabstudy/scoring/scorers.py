"""scikit-learn's scorers, applied to stored predictions."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from tabstudy.scoring.predictions import Prediction


def scorer_names() -> dict[str, str]:
    """Each scorer by its name without `neg_`."""
    return {name.removeprefix("neg_"): name for name in get_scorer_names()}


def score_by(scorer: str, y: np.ndarray, found: Prediction) -> float:
    replay = _Values(found) if found.proba is None else _Classes(found)
    try:
        return float(get_scorer(scorer)(replay, found.point[:, None], y))
    except (ValueError, AttributeError):  # a fold lacks a class, or the task is another
        return np.nan


def suits(scorer: str, classes: int) -> bool:
    if not classes:
        values = np.array([1.5, 2.25, 3.5])
        return not np.isnan(score_by(scorer, values, Prediction(values)))
    codes = np.tile(np.arange(classes), 2)
    for_values = "_regression" in get_scorer(scorer)._score_func.__module__
    perfect = Prediction(codes, np.eye(classes)[codes])
    return not (for_values or np.isnan(score_by(scorer, codes, perfect)))


class _Replay(BaseEstimator):
    """Hands stored predictions to a scorer, which expects an estimator."""

    def __init__(self, found: Prediction) -> None:
        self.found = found

    def predict(self, _: Any) -> np.ndarray:
        return self.found.point


class _Values(RegressorMixin, _Replay):
    pass


class _Classes(ClassifierMixin, _Replay):
    @property
    def classes_(self) -> np.ndarray:
        return np.arange(self.found.outputs.shape[1])

    def predict_proba(self, _: Any) -> np.ndarray:
        return self.found.outputs

"""Metrics by name, each in its natural sign: an RMSE is positive, and lower is better."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from tabstudy.columns.target import Task
from tabstudy.core.errors import params_error, suggest
from tabstudy.scoring import formulas
from tabstudy.scoring.predictions import Prediction

# What a study reports for each task. The first is the default to tune by.
REPORTED: dict[Task, list[str]] = {
    "binary": ["roc_auc", "accuracy", "log_loss", "recall", "specificity", "precision", "f1"],
    "multiclass": ["log_loss", "accuracy", "balanced_accuracy", "roc_auc"],
    "regression": ["rmse", "mae", "r2", "correlation"],
}
SHORT_NAMES = {
    "root_mean_squared_error": "rmse",
    "mean_absolute_error": "mae",
    "mean_squared_error": "mse",
}
LABELS = {
    "roc_auc": "ROC AUC",
    "rmse": "RMSE",
    "mae": "MAE",
    "mse": "MSE",
    "r2": "R²",
    "f1": "F1",
}


@dataclass(frozen=True)
class Metric:
    name: str
    # 1 where higher is better, -1 where lower is.
    sign: int
    # scikit-learn's scorer, for a metric that has no formula here.
    scorer: str | None = None

    @property
    def label(self) -> str:
        return LABELS.get(self.name, self.name.replace("_", " "))

    def __call__(self, y: np.ndarray, found: Prediction) -> float:
        if self.scorer is None:
            return float(getattr(formulas, self.name)(y, found))
        replay = _Values(found) if found.proba is None else _Classes(found)
        try:
            return self.sign * float(get_scorer(self.scorer)(replay, found.point[:, None], y))
        except (ValueError, AttributeError):  # a fold lacks a class, or the task is another
            return np.nan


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


def find_metric(name: str, task: Task, key: str = "tune.metric") -> Metric:
    """Take any scikit-learn scorer, with or without its `neg_`."""
    own = REPORTED[task]
    plain = own[0] if name == "auto" else name.removeprefix("neg_")
    plain = SHORT_NAMES.get(plain, plain)
    if plain in [*own, *(["mse"] if task == "regression" else ["balanced_accuracy", "error_rate"])]:
        return Metric(
            plain, -1 if plain in ("log_loss", "error_rate", *SHORT_NAMES.values()) else 1
        )
    scorers = {found.removeprefix("neg_"): found for found in get_scorer_names()}
    if plain in scorers:
        metric = Metric(plain, -1 if scorers[plain].startswith("neg_") else 1, scorers[plain])
        if _suits(metric, {"regression": 0, "binary": 2, "multiclass": 3}[task]):
            return metric
    elif not hasattr(formulas, plain):
        raise params_error(key, f"no metric {name!r}. {suggest(plain, [*own, *scorers])}")
    raise params_error(key, f"{name} does not suit a {task} target. Try one of {', '.join(own)}.")


def _suits(metric: Metric, classes: int) -> bool:
    if not classes:
        values = np.array([1.5, 2.25, 3.5])
        return not np.isnan(metric(values, Prediction(values)))
    codes = np.tile(np.arange(classes), 2)
    for_values = "_regression" in get_scorer(metric.scorer)._score_func.__module__
    return not (for_values or np.isnan(metric(codes, Prediction(codes, np.eye(classes)[codes]))))


def reported_metrics(task: Task, tuned_by: str = "auto") -> list[Metric]:
    """The tuned metric first, then the task's usual ones."""
    names = [tuned_by, *REPORTED[task]]
    return list(dict.fromkeys(find_metric(name, task) for name in names))

"""Metrics by name, each in its natural sign: an RMSE is positive, and lower is better."""

from dataclasses import dataclass

import numpy as np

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
        from tabstudy.scoring.scorers import score_by  # most studies need not wait for this import

        return self.sign * score_by(self.scorer, y, found)


def find_metric(name: str, task: Task, key: str = "tune.metric") -> Metric:
    """Take any scikit-learn scorer, with or without its `neg_`."""
    own = REPORTED[task]
    plain = own[0] if name == "auto" else name.removeprefix("neg_")
    plain = SHORT_NAMES.get(plain, plain)
    if plain in [*own, *(["mse"] if task == "regression" else ["balanced_accuracy", "error_rate"])]:
        return Metric(
            plain, -1 if plain in ("log_loss", "error_rate", *SHORT_NAMES.values()) else 1
        )
    from tabstudy.scoring.scorers import scorer_names, suits

    if plain in (scorers := scorer_names()):
        if suits(scorers[plain], {"regression": 0, "binary": 2, "multiclass": 3}[task]):
            return Metric(plain, -1 if scorers[plain].startswith("neg_") else 1, scorers[plain])
    elif not hasattr(formulas, plain):
        raise params_error(key, f"no metric {name!r}. {suggest(plain, [*own, *scorers])}")
    raise params_error(key, f"{name} does not suit a {task} target. Try one of {', '.join(own)}.")


def reported_metrics(task: Task, tuned_by: str = "auto") -> list[Metric]:
    """The tuned metric first, then the task's usual ones."""
    names = [tuned_by, *REPORTED[task]]
    return list(dict.fromkeys(find_metric(name, task) for name in names))

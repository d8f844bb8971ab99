"""Fitted models that predict from cleaned feature columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tabstudy.features.preprocessor import Preprocessor
from tabstudy.learners.base import RoundLearner
from tabstudy.scoring.predictions import (
    Prediction,
    average,
    concatenate,
    from_outputs,
    over_all_classes,
    predict,
    stack,
)

# Bounds the memory of the matrices.
BATCH_ROWS = 10_000


@dataclass
class Fitted:
    """A model's best candidate: one refit, or the models of its folds, which are averaged."""

    pipelines: list[tuple[Preprocessor, Any]]
    point: dict[str, Any]
    rounds: int

    def predict(self, features: pd.DataFrame, classes: int) -> Prediction:
        found = []
        for preprocessor, estimator in self.pipelines:
            X = preprocessor.transform(features)
            if classes and isinstance(estimator, RoundLearner):  # its class is its likeliest
                proba = over_all_classes(estimator.predict_proba(X), estimator.classes_, classes)
                found.append(from_outputs(proba))
            else:
                found.append(predict(estimator, X, classes))
        return average(found)


@dataclass
class Predictor:
    """The winner: one model, or a weighted stack of them."""

    name: str
    members: dict[str, Fitted]
    weights: dict[str, float]
    centre: float
    features: list[str]
    # The number of classes, or 0 for regression.
    classes: int

    def predict(self, table: pd.DataFrame) -> Prediction:
        if not len(table):  # estimators refuse an empty matrix
            return from_outputs(np.empty((0, self.classes) if self.classes else 0))
        starts = range(0, len(table), BATCH_ROWS)
        features = table[self.features]
        return concatenate([self._batch(features.iloc[at : at + BATCH_ROWS]) for at in starts])

    def _batch(self, features: pd.DataFrame) -> Prediction:
        found = [self.members[name].predict(features, self.classes) for name in self.weights]
        return stack(found, list(self.weights.values()), self.centre)


@dataclass
class Tuned:
    """What `tune` hands on. `models` includes the baseline."""

    winner: Predictor
    models: dict[str, Fitted]
    metric: str

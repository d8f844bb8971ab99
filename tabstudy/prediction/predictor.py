"""Fitted models that predict from cleaned feature columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tabstudy.core.workers import parallel_map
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
        features = table[self.features]
        return concatenate([self._batch(features, start) for start in _starts(table)])

    def predict_in_parallel(self, table: pd.DataFrame) -> Prediction:
        shared = (self, table[self.features])
        return concatenate(parallel_map(_predict_batch, shared, _starts(table), "predict"))

    def _batch(self, table: pd.DataFrame, start: int) -> Prediction:
        if not len(table):  # estimators refuse an empty matrix
            return from_outputs(np.empty((0, self.classes) if self.classes else 0))
        features = table.iloc[start : start + BATCH_ROWS]
        found = [self.members[name].predict(features, self.classes) for name in self.weights]
        return stack(found, list(self.weights.values()), self.centre)


def _starts(table: pd.DataFrame) -> range:
    return range(0, max(len(table), 1), BATCH_ROWS)


def _predict_batch(shared: tuple[Predictor, pd.DataFrame], start: int) -> Prediction:
    return shared[0]._batch(shared[1], start)


@dataclass
class Tuned:
    """What `tune` hands on. `models` includes the baseline."""

    winner: Predictor
    models: dict[str, Fitted]
    metric: str

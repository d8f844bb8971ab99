"""What a model says about some rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from tabstudy.columns.target import Target

# No model's zero can veto a class in a stack.
FLOOR = 1e-4


class Prediction(NamedTuple):
    """Values or class codes and, for classes, a column of probabilities for each."""

    point: np.ndarray
    proba: np.ndarray | None = None

    @property
    def outputs(self) -> np.ndarray:
        """The part that can be averaged."""
        return self.point if self.proba is None else self.proba

    def take(self, rows: np.ndarray | slice) -> "Prediction":
        return Prediction(self.point[rows], None if self.proba is None else self.proba[rows])

    def decided(self, threshold: float) -> "Prediction":
        """Of two classes, the second above `threshold`. At 0.5 the model's own choice stands."""
        if threshold == 0.5:
            return self
        return Prediction((self.outputs[:, 1] > threshold).astype(np.int64), self.proba)


def from_outputs(outputs: np.ndarray) -> Prediction:
    return Prediction(outputs) if outputs.ndim == 1 else Prediction(outputs.argmax(axis=1), outputs)


def over_all_classes(outputs: np.ndarray, present: np.ndarray, classes: int) -> np.ndarray:
    """A class that the training rows lacked gets probability 0."""
    if not classes or outputs.shape[1] == classes:
        return outputs.astype(np.float64, copy=False)
    full = np.zeros((len(outputs), classes))
    full[:, present] = outputs
    return full


def predict(estimator: Any, X: Any, classes: int) -> Prediction:
    """`classes` is their number, or 0 for regression."""
    point = np.ravel(estimator.predict(X))
    if not classes:
        return Prediction(point.astype(np.float64))
    if hasattr(estimator, "predict_proba"):
        proba = estimator.predict_proba(X)
    elif hasattr(estimator, "decision_function"):
        margins = estimator.decision_function(X)
        proba = expit(np.c_[-margins, margins]) if margins.ndim == 1 else softmax(margins, axis=1)
    else:
        proba = point[:, None] == estimator.classes_
    return Prediction(point.astype(np.int64), over_all_classes(proba, estimator.classes_, classes))


def average(predictions: Sequence[Prediction]) -> Prediction:
    if len(predictions) == 1:
        return predictions[0]
    return from_outputs(np.mean([found.outputs for found in predictions], axis=0))


def stackable(found: Prediction, centre: float) -> np.ndarray:
    """What a stack weighs: log probabilities, or values less the target's mean."""
    return found.point - centre if found.proba is None else np.log(found.proba + FLOOR)


def stack(predictions: Sequence[Prediction], weights: Sequence[float], centre: float) -> Prediction:
    """A weight on one model alone changes how sure it is, but never its class."""
    if list(weights) == [1]:
        return predictions[0]
    total = sum(
        weight * stackable(found, centre)
        for found, weight in zip(predictions, weights, strict=True)
    )
    if predictions[0].proba is None:
        return Prediction(np.add(total, centre))
    made = from_outputs(softmax(total, axis=1))
    return made if len(predictions) > 1 else made._replace(point=predictions[0].point)


def concatenate(predictions: Sequence[Prediction]) -> Prediction:
    points = np.concatenate([found.point for found in predictions])
    probas = [found.proba for found in predictions if found.proba is not None]
    return Prediction(points, np.concatenate(probas) if probas else None)


def to_table(prediction: Prediction, target: Target) -> pd.DataFrame:
    columns = {"prediction": target.decode(prediction.point)}
    if prediction.proba is not None:
        columns |= dict(zip(_probability_names(target), prediction.proba.T, strict=True))
    return pd.DataFrame(columns)


def to_scored_table(y: np.ndarray, prediction: Prediction, target: Target) -> pd.DataFrame:
    table = to_table(prediction, target)
    table.insert(0, "truth", target.decode(y))
    return table


def from_scored_table(table: pd.DataFrame, target: Target) -> tuple[np.ndarray, Prediction]:
    y, point = (
        target.encode(table[name].to_frame(target.column)) for name in ("truth", "prediction")
    )
    proba = table[_probability_names(target)].to_numpy() if target.classes else None
    return y, Prediction(point, proba)


def _probability_names(target: Target) -> list[str]:
    return [f"probability_{name}" for name in target.names]

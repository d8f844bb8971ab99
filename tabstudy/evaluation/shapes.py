"""What a model of one or two number columns predicts across their range."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import as_floats, columns_of
from tabstudy.prediction.model import Model
from tabstudy.prediction.predictor import Tuned
from tabstudy.scoring.names import BASELINE
from tabstudy.scoring.predictions import Prediction, from_outputs
from tabstudy.textbook.descent import Descent

POINTS = {1: 400, 2: 120}
MOST_MODELS = 6


@dataclass
class Shapes:
    """`grid` has a column for each feature. With two, the first varies fastest."""

    grid: pd.DataFrame
    # The winner's predictions, after its threshold, and those of the models beside it.
    winner: Prediction
    others: dict[str, Prediction]
    # The first model that learns by descent, at its start, after one epoch and at its end.
    epochs: dict[str, Prediction]
    # Each side's features and encoded target.
    sides: dict[str, tuple[np.ndarray, np.ndarray]]


def find_shapes(
    model: Model, tuned: Tuned, train: pd.DataFrame, test: pd.DataFrame
) -> Shapes | None:
    names, classes = model.predictor.features, len(model.target.classes)
    if len(names) not in POINTS or columns_of(train[names], "number") != names:
        return None
    sides = {
        side: (as_floats(rows[names]), model.target.encode(rows))
        for side, rows in (("training", train), ("test", test))
        if len(rows)
    }
    values = np.concatenate([X for X, _ in sides.values()])
    low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    if not (high > low).all():
        return None
    axes = np.linspace(low - (high - low) / 25, high + (high - low) / 25, POINTS[len(names)]).T
    grid = pd.DataFrame(
        np.column_stack([mesh.ravel() for mesh in np.meshgrid(*axes)]), columns=names
    )
    rivals = [name for name in tuned.models if name not in (model.predictor.name, BASELINE)]
    return Shapes(
        grid,
        model.decide(model.predictor.predict(grid)),
        {name: tuned.models[name].predict(grid, classes) for name in rivals[: MOST_MODELS - 1]},
        _epochs(tuned, grid, classes),
        sides,
    )


def _epochs(tuned: Tuned, grid: pd.DataFrame, classes: int) -> dict[str, Prediction]:
    for name, fitted in tuned.models.items():
        preprocessor, learner = fitted.pipelines[0]
        if isinstance(learner, Descent) and (last := len(learner.loss_curve_) - 1):
            outputs = learner.predict_proba if classes else learner.predict
            moments = {
                f"{name} at the start": 0,
                "after one epoch": 1,
                f"after {last:,} epochs": last,
            }
            X = preprocessor.transform(grid)
            return {label: from_outputs(outputs(X, epoch)) for label, epoch in moments.items()}
    return {}

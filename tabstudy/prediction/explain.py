"""The columns that moved each prediction most."""

import numpy as np
import pandas as pd

from tabstudy.prediction.model import Model
from tabstudy.scoring.predictions import Prediction

REASONS = 3


def explain(model: Model, table: pd.DataFrame, found: Prediction) -> pd.DataFrame:
    """A column's effect is how far the prediction falls when the column takes its typical value.

    For classes, the prediction is the probability of the predicted class.
    """
    rows = np.arange(len(table))

    def strength(made: Prediction) -> np.ndarray:
        return made.point if made.proba is None else made.proba[rows, found.point]

    names = np.array(model.predictor.features, dtype=object)
    effects = np.empty((len(table), len(names)))
    for at, name in enumerate(names):
        typical = model.profiles[name].typical
        plain = table.copy(deep=False)
        plain[name] = table[name].where(rows < 0) if typical is None else typical
        effects[:, at] = strength(found) - strength(model.predictor.predict(plain))
    order = np.argsort(-np.abs(effects), axis=1, kind="stable")
    columns = {}
    for rank, chosen in enumerate(order.T[:REASONS], 1):
        effect = effects[rows, chosen]
        columns[f"reason_{rank}"] = np.where(effect != 0, names[chosen], "")
        columns[f"effect_{rank}"] = effect
    return pd.DataFrame(columns)

"""Weights and calibration for a blend of models, learned from out-of-fold predictions."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar

from tabstudy.scoring.formulas import TINY, log_loss
from tabstudy.scoring.predictions import Prediction, sharpen

STEPS = 20


def greedy_weights(y: np.ndarray, members: Sequence[Prediction]) -> np.ndarray:
    """Caruana's selection: add, time after time, the member that most lowers the loss.

    The loss is log loss or squared error whatever the tuned metric, since those use every row's
    full prediction, where a rank or a count would fit noise.
    """
    classes = members[0].proba is not None
    if classes:
        parts = np.array([found.outputs[np.arange(len(y)), y] for found in members]) + TINY
    else:
        parts = np.array([found.point - y for found in members])
    counts, total = np.zeros(len(members)), np.zeros(len(y))
    for _ in range(STEPS):
        tried = total + parts
        chosen = (-np.log(tried) if classes else tried**2).sum(axis=1).argmin()
        counts[chosen] += 1
        total = tried[chosen]
    return counts / STEPS


def best_power(y: np.ndarray, found: Prediction) -> float:
    """The temperature scaling with the lowest log loss, held towards 1 on few rows."""
    if found.proba is None:
        return 1.0

    def loss(log_power: float) -> float:
        return len(y) * log_loss(y, sharpen(found, np.exp(log_power))) + 2 * log_power**2

    best = minimize_scalar(loss, bounds=(-2, 2), method="bounded", options={"xatol": 0.01})
    return round(float(np.exp(best.x)), 2)

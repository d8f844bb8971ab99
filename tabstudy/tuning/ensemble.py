"""The weights of an ensemble, learned from out-of-fold predictions.

The loss is log loss or squared error whatever the tuned metric, since those use every row's full
prediction, where a rank or a count would fit noise.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from tabstudy.scoring.predictions import FLOOR, Prediction, stackable

GREEDY_STEPS = 20
# How hard the stack's weights are held to their start, in units of summed log loss.
PULL = 10.0
MOST_CELLS = 200_000


def greedy_weights(y: np.ndarray, members: Sequence[Prediction]) -> np.ndarray:
    """Caruana's selection: add, time after time, the member that most helps the average."""
    classes = members[0].proba is not None
    if classes:
        parts = np.array([found.outputs[np.arange(len(y)), y] for found in members]) + FLOOR
    else:
        parts = np.array([found.point - y for found in members])
    counts, total = np.zeros(len(members)), np.zeros(len(y))
    for _ in range(GREEDY_STEPS):
        tried = total + parts
        chosen = (-np.log(tried) if classes else tried**2).sum(axis=1).argmin()
        counts[chosen] += 1
        total = tried[chosen]
    return counts / GREEDY_STEPS


def stack_weights(y: np.ndarray, members: Sequence[Prediction], centre: float) -> np.ndarray:
    """Start halfway between the greedy weights and equal ones, then follow the evidence.

    The weights need not be positive or sum to 1, so the stack also calibrates itself, and can
    use a weak model to cancel a strong one's bias. Few rows move them little.
    """
    rows = slice(None, None, members[0].outputs.size // MOST_CELLS + 1)
    y, members = y[rows], [found.take(rows) for found in members]
    start = (greedy_weights(y, members) + 1 / len(members)) / 2
    inputs = np.array([stackable(found, centre) for found in members])
    if members[0].proba is not None:
        return _fit_classes(inputs, y, start)
    noise = max(((inputs + centre - y) ** 2).mean(axis=1).min(), 1e-9 * y.var(), 1e-300)
    system = inputs @ inputs.T / noise + 2 * PULL * np.eye(len(start))
    return np.linalg.solve(system, inputs @ (y - centre) / noise + 2 * PULL * start)


def _fit_classes(logs: np.ndarray, y: np.ndarray, start: np.ndarray) -> np.ndarray:
    """`logs` goes by member, row and class."""
    rows = np.arange(len(y))
    observed = logs[:, rows, y].sum(axis=1)
    logs = np.ascontiguousarray(logs.mT)  # sums over a short last axis are slow
    # One model's weight is only its temperature, which needs little holding.
    pull = PULL if len(start) > 1 else 1.0

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        found, moved = log_softmax(np.tensordot(weights, logs, 1), axis=0), weights - start
        loss = pull * moved @ moved - found[y, rows].sum()
        return loss, np.tensordot(logs, np.exp(found), 2) - observed + 2 * pull * moved

    bounds = [(0.05, None)] if len(start) == 1 else None
    return minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7).x

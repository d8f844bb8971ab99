"""Ridge and logistic regression along a path of ever weaker penalties."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.base import is_classifier
from sklearn.utils import Tags

from tabstudy.learners.base import RoundClassifier, RoundLearner, RoundRegressor, residuals

# Each round divides the L2 penalty on the summed loss by this.
EASING = 10**0.5
MOST_SOLVED_EXACTLY = 3000
# Smaller probabilities would be subnormal numbers in single precision, which are very slow.
LONGEST_ODDS = 40


class PenaltyPath(RoundLearner):
    """`path_` holds the weights and the bias of each round."""

    strongest = 1000.0
    path_: list[tuple[np.ndarray, np.ndarray]]

    def _solutions(self, X: Any, targets: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        problem = _Problem(X, targets, classes=is_classifier(self))
        return (problem.solve(self.strongest / EASING**step) for step in range(self.rounds))

    def stop_at(self, rounds: int) -> None:
        self.path_ = self.path_[:rounds][-1:]

    def _margins(self, X: Any) -> np.ndarray:
        weights, bias = self.path_[-1]
        return X @ weights + bias


class _Problem:
    """Penalised regression on centred columns, each solution starting from the last.

    Narrow data is turned to its principal axes. That solves least squares outright, and makes the
    log loss so well conditioned that L-BFGS needs few steps.
    """

    def __init__(self, X: Any, targets: np.ndarray, *, classes: bool) -> None:
        self.targets, self.classes = targets, classes
        self.centre = np.asarray(X.mean(axis=0)).ravel()
        self.axes = None
        if sparse.issparse(X):
            self.centre = np.zeros_like(self.centre)
            self.X, self.energy = X, np.asarray(X.multiply(X).sum(axis=0)).ravel()
        elif X.shape[1] > MOST_SOLVED_EXACTLY:
            self.X = X - self.centre
            self.energy = (self.X**2).sum(axis=0)
        else:
            centred = X - self.centre
            energy, axes = np.linalg.eigh(centred.T @ centred)
            self.energy, self.axes = np.maximum(energy, 0).astype(np.float64), axes
            self.X = centred @ axes
        self.solution = np.zeros((X.shape[1] + 1, targets.shape[1]))

    def solve(self, penalty: float) -> tuple[np.ndarray, np.ndarray]:
        if self.classes or self.axes is None:
            self._descend(penalty)
        else:
            moments = self.X.T @ self.targets.astype(self.X.dtype)
            self.solution[:-1] = moments / (self.energy[:, None] + penalty)
        weights = self.solution[:-1].copy() if self.axes is None else self.axes @ self.solution[:-1]
        return weights, self.solution[-1] - self.centre @ weights

    def _descend(self, penalty: float) -> None:
        X, targets, shape = self.X, self.targets, self.solution.shape
        curvature = 0.1 if self.classes else 1.0
        step = (
            np.append(curvature * self.energy + penalty, curvature * len(targets))[:, None] ** -0.5
        )

        def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
            solution = flat.reshape(shape) * step
            weights = solution[:-1]
            margins = X @ weights.astype(X.dtype) + solution[-1]
            loss, errors = _loss(margins, targets, classes=self.classes)
            slope = np.vstack(
                [X.T @ errors.astype(X.dtype) + penalty * weights, errors.sum(axis=0)]
            )
            return loss + penalty * (weights**2).sum() / 2, (slope * step).ravel()

        options = {"maxiter": 100, "ftol": 1e-5}
        start = (self.solution / step).ravel()
        found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
        self.solution = found.x.reshape(shape) * step


def _loss(margins: np.ndarray, targets: np.ndarray, *, classes: bool) -> tuple[float, np.ndarray]:
    """The summed loss, and its gradient with respect to the margins, which are overwritten."""
    if not classes or margins.shape[1] == 1:
        errors = residuals(margins, targets, classes=classes)
        if not classes:
            return (errors**2).sum() / 2, errors
        return np.logaddexp(0, margins).sum() - (margins * targets).sum(), errors
    # With many classes this is most of a fit, so one exponential serves both.
    margins -= margins.max(axis=1, keepdims=True)
    observed = np.vdot(margins, targets)
    odds = np.exp(np.maximum(margins, -LONGEST_ODDS, out=margins), out=margins)
    totals = odds.sum(axis=1, keepdims=True)
    odds /= totals
    odds -= targets
    return np.log(totals).sum() - observed, odds


class _Linear(PenaltyPath):
    def __init__(self, rounds: int = 13) -> None:
        self.rounds = rounds

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _train(self, X: Any, targets: np.ndarray, watched: Any) -> Iterator[tuple[int, Any]]:
        self.path_ = []
        for rounds, solution in enumerate(self._solutions(X, targets), 1):
            self.path_.append(solution)
            yield rounds, None if watched is None else self._margins(watched)

    @property
    def coef_(self) -> np.ndarray:
        return self.path_[-1][0].T * getattr(self, "spread_", 1)

    @property
    def intercept_(self) -> np.ndarray:
        return self.path_[-1][1] * getattr(self, "spread_", 1) + getattr(self, "centre_", 0)


class LinearClassifier(RoundClassifier, _Linear):
    """Logistic regression. Each round weakens the penalty."""


class LinearRegressor(RoundRegressor, _Linear):
    """Ridge regression. Each round weakens the penalty."""

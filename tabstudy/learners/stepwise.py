"""Stepwise selection by Akaike's information criterion, as a step before a linear model."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import validate_data

NEWTON_STEPS = 25


class StepwiseAIC(SelectorMixin, BaseEstimator):
    """Add or drop one column at a time, whichever lowers the AIC most, until neither does.

    The model is logistic regression for two classes, and least squares for a quantity.
    """

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        values = np.unique(y)
        if y.dtype.kind != "f" and len(values) > 2:
            raise ValueError("Stepwise selection takes two classes or a quantity.")
        fit = _logistic if len(values) == 2 else _least_squares
        y = 1.0 * (y == values[1]) if len(values) == 2 else y
        X = np.column_stack([np.ones(len(X)), X])

        def assess(chosen: np.ndarray, start: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
            weights = np.zeros_like(start)
            deviance, weights[chosen] = fit(X[:, chosen], y, start[chosen])
            return deviance + 2 * chosen.sum(), chosen, weights

        toggles = np.eye(X.shape[1], dtype=bool)
        aic, chosen, weights = assess(toggles[0], np.zeros(X.shape[1]))
        while True:
            moves = [assess(chosen ^ toggle, weights) for toggle in toggles[1:]]
            best = min(moves, key=lambda move: round(move[0], 6))
            # A model needs one column, even where none is worth its place.
            if chosen[1:].any() and (best[0] > aic - 1e-6 or not best[1][1:].any()):
                break
            aic, chosen, weights = best
        self.aic_, self.support_ = aic, chosen[1:]
        return self

    def _get_support_mask(self) -> np.ndarray:
        return self.support_


def _least_squares(X: np.ndarray, y: np.ndarray, _: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus twice the log likelihood, and the weights."""
    weights = np.linalg.lstsq(X, y)[0]
    variance = max(np.mean((y - X @ weights) ** 2), 1e-20 * y.var(), 1e-300)
    return len(y) * (np.log(2 * np.pi * variance) + 1), weights


def _logistic(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Newton's method, halving any step that overshoots."""

    def deviance(at: np.ndarray) -> float:
        return float(2 * np.logaddexp(0, (1 - 2 * y) * (X @ at)).sum())

    current = deviance(weights)
    for _ in range(NEWTON_STEPS):
        p = expit(X @ weights)
        step = np.linalg.lstsq(X.T * (p * (1 - p)) @ X, X.T @ (y - p), rcond=1e-12)[0]
        while (tried := deviance(weights + step)) > current + 1e-9:
            step /= 2
        weights, gain, current = weights + step, current - tried, tried
        if gain < 1e-3:
            break
    return current, weights

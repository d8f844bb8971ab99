"""What the linear learners share: start somewhere, and step downhill until the slope is flat."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data


def with_ones(X: np.ndarray) -> np.ndarray:
    """A first column of ones makes the intercept one more weight."""
    return np.column_stack([np.ones(len(X)), X])


class Descent(BaseEstimator, ABC):
    """`weights_by_epoch_` and `loss_curve_` begin with the state before the first step."""

    max_epochs: int
    tol: float
    initial: float

    @abstractmethod
    def _loss_and_gradient(
        self, W: np.ndarray, X: np.ndarray, Y: np.ndarray
    ) -> tuple[float, np.ndarray]: ...

    @abstractmethod
    def _step(self, W: np.ndarray, X: np.ndarray, gradient: np.ndarray) -> np.ndarray: ...

    def _descend(self, X: np.ndarray, Y: np.ndarray, columns: int) -> None:
        W = np.full((X.shape[1], columns), float(self.initial))
        path, self.loss_curve_ = [], []
        for _ in range(self.max_epochs + 1):
            loss, gradient = self._loss_and_gradient(W, X, Y)
            if not np.isfinite(loss):
                raise ValueError("The loss grew without bound. Lower learning_rate.")
            path.append(W)
            self.loss_curve_.append(float(loss))
            if np.abs(gradient).max() < self.tol:
                break
            W = W - self._step(W, X, gradient)
        self.weights_by_epoch_ = np.array(path)
        self.intercept_, self.coef_ = path[-1][0], path[-1][1:].T

    def _scores(self, X: Any, epoch: int) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return with_ones(X) @ self.weights_by_epoch_[epoch]


def safe_rate(X: np.ndarray, curvature: float, penalty: float = 0.0) -> float:
    """One over the loss's greatest curvature: a step of this size never overshoots."""
    return float(1 / (curvature * np.linalg.norm(X, 2) ** 2 / len(X) + penalty))

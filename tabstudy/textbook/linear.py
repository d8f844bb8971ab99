"""Least squares by gradient descent."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import validate_data

from tabstudy.textbook.descent import Descent, safe_rate, with_ones


class LinearDescent(RegressorMixin, Descent):
    """Minimises mean((Xw - y)^2) / 2. Without a `learning_rate` it takes a safe one."""

    def __init__(
        self,
        learning_rate: float | None = None,
        max_epochs: int = 1000,
        tol: float = 1e-6,
        initial: float = 0.0,
    ) -> None:
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.tol = tol
        self.initial = initial

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        X = with_ones(X)
        self.rate_ = self.learning_rate or safe_rate(X, curvature=1)
        self._descend(X, y[:, None], columns=1)
        return self

    def _loss_and_gradient(
        self, W: np.ndarray, X: np.ndarray, Y: np.ndarray
    ) -> tuple[float, np.ndarray]:
        errors = X @ W - Y
        return (errors**2).mean() / 2, X.T @ errors / len(X)

    def _step(self, W: np.ndarray, X: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        return self.rate_ * gradient

    def predict(self, X: Any, epoch: int = -1) -> np.ndarray:
        return self._scores(X, epoch)[:, 0]

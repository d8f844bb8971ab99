"""Logistic and softmax regression, by gradient descent or by Newton's method."""

from typing import Any, Self

import numpy as np
from scipy.special import log_softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from tabstudy.textbook.descent import Descent, safe_rate, with_ones


def _log_probabilities(scores: np.ndarray) -> np.ndarray:
    """Two classes need one column of scores: the first class's is fixed at 0."""
    if scores.shape[1] == 1:
        scores = np.column_stack([np.zeros(len(scores)), scores])
    return log_softmax(scores, axis=1)


class LogisticDescent(ClassifierMixin, Descent):
    """Minimises the mean log loss plus |w|^2 / (2 C n), as scikit-learn does.

    With `C=None` there is no penalty. Without a `learning_rate` it takes a safe one.
    """

    def __init__(
        self,
        C: float | None = 1.0,
        learning_rate: float | None = None,
        max_epochs: int = 1000,
        tol: float = 1e-6,
        initial: float = 0.0,
    ) -> None:
        self.C = C
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.tol = tol
        self.initial = initial

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        X, self.classes_ = with_ones(X), np.unique(y)
        if len(self.classes_) < 2:
            raise ValueError("The training rows hold only one class.")
        columns = 1 if len(self.classes_) == 2 else len(self.classes_)
        self.penalty_ = np.full((X.shape[1], 1), 0 if self.C is None else 1 / (self.C * len(X)))
        self.penalty_[0] = 0  # the intercept goes free
        curvature = 1 / 4 if columns == 1 else 1 / 2
        self.rate_ = self.learning_rate or safe_rate(X, curvature, self.penalty_.max())
        self._descend(X, y[:, None] == self.classes_, columns)
        return self

    def _loss_and_gradient(
        self, W: np.ndarray, X: np.ndarray, Y: np.ndarray
    ) -> tuple[float, np.ndarray]:
        logs = _log_probabilities(X @ W)
        errors = (np.exp(logs) - Y)[:, -W.shape[1] :]
        loss = -logs[Y].mean() + (self.penalty_ * W**2).sum() / 2
        return loss, X.T @ errors / len(X) + self.penalty_ * W

    def _step(self, W: np.ndarray, X: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        return self.rate_ * gradient

    def predict_proba(self, X: Any, epoch: int = -1) -> np.ndarray:
        return np.exp(_log_probabilities(self._scores(X, epoch)))

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class LogisticNewton(LogisticDescent):
    """Each step divides the gradient by the curvature. `learning_rate` shortens the step."""

    def _step(self, W: np.ndarray, X: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        P = np.exp(_log_probabilities(X @ W))[:, -W.shape[1] :]
        classes = range(W.shape[1])
        # The block for classes a and b is X' diag(p_a (1[a = b] - p_b)) X / n.
        blocks = [
            [X.T * P[:, a] * ((a == b) - P[:, b]) @ X / len(X) for b in classes] for a in classes
        ]
        hessian = np.block(blocks) + np.diag(np.tile(self.penalty_[:, 0], len(classes)))
        step = np.linalg.lstsq(hessian, gradient.T.ravel(), rcond=1e-12)[0]
        return (self.learning_rate or 1) * step.reshape(W.T.shape).T

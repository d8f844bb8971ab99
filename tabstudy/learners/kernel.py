"""A smooth non-linear model: penalised regression on radial basis functions (Nystroem's method)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from tabstudy.learners.base import RoundClassifier, RoundRegressor
from tabstudy.learners.linear import PenaltyPath

# It holds a matrix of rows by landmarks, and more rows than this add little to so few weights.
MOST_ROWS = 50_000


class _Kernel(PenaltyPath):
    strongest = 10.0

    def __init__(
        self, rounds: int = 12, gamma: float = 0.12, landmarks: int = 600, random_state: int = 0
    ) -> None:
        self.rounds = rounds
        self.gamma = gamma
        self.landmarks = landmarks
        self.random_state = random_state

    def _train(self, X: Any, targets: np.ndarray, watched: Any) -> Iterator[tuple[int, Any]]:
        shuffled = np.random.default_rng(self.random_state).permutation(len(X))
        chosen, rows = shuffled[: self.landmarks], np.sort(shuffled[:MOST_ROWS])
        self.points_ = X[chosen]
        self.gamma_ = self.gamma / (X.var(axis=0).sum() or 1)
        gram = self._expand(self.points_) + 1e-6 * np.eye(len(chosen))
        basis = solve_triangular(np.linalg.cholesky(gram), np.eye(len(chosen)), lower=True).T
        features = (self._expand(X[rows]) @ basis).astype(np.float32)
        seen = None if watched is None else self._expand(watched)
        self.path_ = []
        for rounds, (weights, bias) in enumerate(self._solutions(features, targets[rows]), 1):
            self.path_.append((basis @ weights, bias))
            yield rounds, None if seen is None else super()._margins(seen)

    def _margins(self, X: Any) -> np.ndarray:
        return super()._margins(self._expand(X))

    def _expand(self, X: np.ndarray) -> np.ndarray:
        exponent = X @ (2 * self.gamma_ * self.points_.T)
        exponent -= self.gamma_ * (X**2).sum(axis=1)[:, None]
        exponent -= self.gamma_ * (self.points_**2).sum(axis=1)
        return np.exp(exponent, out=exponent)


class KernelClassifier(RoundClassifier, _Kernel):
    """`gamma` is relative to the features' total variance. Each round weakens the penalty."""


class KernelRegressor(RoundRegressor, _Kernel):
    """`gamma` is relative to the features' total variance. Each round weakens the penalty."""

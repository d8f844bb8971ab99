"""A small neural network, trained by AdamW, that predicts with a running average of its weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from tabstudy.learners.base import (
    RoundClassifier,
    RoundLearner,
    RoundRegressor,
    checkpoints,
    residuals,
)
from tabstudy.learners.layers import Layout, Pass

MOST_WAVED = 64
ROWS_AT_ONCE = 1024


class _Network(RoundLearner):
    patience = 3

    def __init__(
        self,
        rounds: int = 200,
        width: int = 128,
        depth: int = 2,
        members: int = 1,
        learning_rate: float = 0.003,
        weight_decay: float = 0.01,
        dropout: float = 0.0,
        frequency: float = 0.0,
        batch_size: int | None = None,
        random_state: int = 0,
        act: str = "silu",
        gain_lr: float = 1.0,
        wave_lr: float = 1.0,
        memory: float = 0.2,
    ) -> None:
        self.rounds = rounds
        self.width = width
        self.depth = depth
        self.members = members
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.dropout = dropout
        self.frequency = frequency
        self.batch_size = batch_size
        self.random_state = random_state
        self.act, self.gain_lr, self.wave_lr, self.memory = act, gain_lr, wave_lr, memory

    def _train(self, X: Any, targets: np.ndarray, watched: Any) -> Iterator[tuple[int, Any]]:
        rng = np.random.default_rng(self.random_state)
        X, targets = X.astype(np.float32), targets.astype(np.float32)
        rows, inputs = X.shape
        graded = np.flatnonzero(((X != X.min(axis=0)) & (X != X.max(axis=0))).any(axis=0))
        waved = graded[: MOST_WAVED if self.frequency else 0]
        self.layout_ = layout = Layout(
            self.members, inputs, [self.width] * self.depth, targets.shape[1], waved
        )
        flat = layout.initial(rng, self.frequency)
        slope, rates = np.zeros_like(flat), np.full_like(flat, self.learning_rate)
        weights, gradient = layout.views(flat), layout.views(slope)
        layout.views(rates)["gain"] *= self.gain_lr
        layout.views(rates)["wave"] *= self.wave_lr
        optimiser = _AdamW(flat, rates, self.weight_decay, self.memory)
        size = min(rows, self.batch_size or int(np.clip(2 ** round(np.log2(rows / 20)), 32, 256)))
        # Drawing dropout masks afresh would cost more than the rest of a step.
        pool = rng.random((self.members, size + 1024, self.width)) >= self.dropout
        pool = pool.astype(np.float32) / np.float32(1 - self.dropout)
        self.path_: dict[int, np.ndarray] = {}
        stops = checkpoints(self.rounds)
        for epoch in range(1, self.rounds + 1):
            order = rng.permuted(np.tile(np.arange(rows), (self.members, 1)), axis=1)
            offsets = rng.integers(1024, size=(rows // size, self.depth if self.dropout else 0))
            for step, starts in enumerate(offsets):
                batch = order[:, step * size : (step + 1) * size]
                masks = [pool[:, start : start + size] for start in starts]
                forward = Pass(layout, weights, X[batch], masks, self.act)
                errors = residuals(forward.margins, targets[batch], classes=is_classifier(self))
                forward.backward(errors, gradient)
                optimiser.step(slope)
            if epoch in stops:
                self.path_[epoch] = optimiser.average.copy()
                yield epoch, None if watched is None else self._margins(watched, np.float32)

    def stop_at(self, rounds: int) -> None:
        last = min(rounds, max(self.path_))
        self.path_ = {last: self.path_[last]}

    def _margins(self, X: Any, precision: type = np.float64) -> np.ndarray:
        """In double precision, a row's result does not visibly depend on the rows beside it."""
        weights = self.layout_.views(self.path_[max(self.path_)].astype(precision))
        batches = np.array_split(X.astype(precision), len(X) // ROWS_AT_ONCE + 1)
        found = [
            Pass(self.layout_, weights, batch[None], None, self.act).margins for batch in batches
        ]
        return np.concatenate(found, axis=1)


class _AdamW:
    """Updates `weights` in place, and keeps their average over the latest steps."""

    def __init__(self, weights: np.ndarray, rates: np.ndarray, decay: float, memory) -> None:
        self.weights, self.rates, self.shrink = weights, rates, 1 - rates.min() * decay
        self.mean, self.square, self.work = np.zeros((3, len(weights)), np.float32)
        self.average = weights.copy()
        self.steps = 0
        self.memory = memory

    def step(self, gradient: np.ndarray) -> None:
        self.steps += 1
        mean, square, work = self.mean, self.square, self.work
        gradient += 1e-12  # keeps idle weights' moments from decaying to slow, subnormal numbers
        mean *= 0.9
        mean += gradient
        square *= 0.99
        square += np.square(gradient, out=work)
        np.sqrt(square, out=work)
        work += 1e-6
        np.divide(mean, work, out=work)
        work *= self.rates
        work *= (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        self.weights *= self.shrink
        self.weights -= work
        if self.steps % 4 == 1:
            np.subtract(self.weights, self.average, out=work)
            work *= 4 / (4 + self.memory * self.steps)
            self.average += work


class NetworkClassifier(RoundClassifier, _Network):
    """A round is an epoch. `frequency` above 0 adds learned waves of each numeric input."""


class NetworkRegressor(RoundRegressor, _Network):
    """A round is an epoch. `frequency` above 0 adds learned waves of each numeric input."""

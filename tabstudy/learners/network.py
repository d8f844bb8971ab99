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
from tabstudy.learners.training import AdamW, batches

MOST_WAVED, MOST_MEMBERS = 64, 6
# The input gains and the waves learn this many times faster than the layers.
INPUT_SPEED = 4
MASK_OFFSETS = ROWS_AT_ONCE = 512


class _Network(RoundLearner):
    patience = 3

    def __init__(
        self,
        rounds: int = 40,
        width: int = 128,
        depth: int = 3,
        frequency: float = 2.0,
        learning_rate: float = 0.003,
        weight_decay: float = 0.3,
        dropout: float = 0.1,
        committee_rows: int = 2500,
        random_state: int = 0,
    ) -> None:
        self.rounds = rounds
        self.width = width
        self.depth = depth
        self.frequency = frequency
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.dropout = dropout
        self.committee_rows = committee_rows
        self.random_state = random_state

    def _lay_out(self, X: np.ndarray, outputs: int) -> Layout:
        graded = np.flatnonzero(((X.min(axis=0) != X) & (X.max(axis=0) != X)).any(axis=0))
        waved = graded[: MOST_WAVED if self.frequency else 0]
        members = int(np.clip(self.committee_rows // len(X), 1, MOST_MEMBERS))
        return Layout(members, X.shape[1], [self.width] * self.depth, outputs, waved)

    def _train(self, X: Any, targets: np.ndarray, watched: Any) -> Iterator[tuple[int, Any]]:
        rng = np.random.default_rng(self.random_state)
        X, targets = X.astype(np.float32), targets.astype(np.float32)
        self.layout_ = layout = self._lay_out(X, targets.shape[1])
        flat = layout.initial(rng, self.frequency)
        slope, speeds = np.zeros_like(flat), np.ones_like(flat)
        weights, gradient = layout.views(flat), layout.views(slope)
        layout.views(speeds)["gain"] *= INPUT_SPEED
        layout.views(speeds)["wave"] *= max(INPUT_SPEED, 2 * self.frequency)
        optimiser = AdamW(flat, self.learning_rate, speeds, self.weight_decay)
        size = min(len(X), int(np.clip(2 ** round(np.log2(len(X) / 20)), 32, 256)))
        # Drawing dropout masks afresh would cost more than the rest of a step, so each is a
        # window on one pool.
        kept = rng.random((layout.members, size + MASK_OFFSETS, self.width)) >= self.dropout
        pool = kept / np.float32(1 - self.dropout)
        classes, stops = is_classifier(self), checkpoints(self.rounds)
        self.path_: dict[int, np.ndarray] = {}
        for epoch in range(1, self.rounds + 1):
            for batch in batches(rng, len(X), size, layout.members):
                starts = rng.integers(MASK_OFFSETS, size=self.depth if self.dropout else 0)
                masks = [pool[:, start : start + size] for start in starts]
                forward = Pass(layout, weights, X[batch], masks)
                forward.backward(
                    residuals(forward.margins, targets[batch], classes=classes), gradient
                )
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
        parts = np.array_split(X.astype(precision), len(X) // ROWS_AT_ONCE + 1)
        return np.concatenate(
            [Pass(self.layout_, weights, rows[None]).margins for rows in parts], axis=1
        )


class NetworkClassifier(RoundClassifier, _Network):
    """A higher `frequency` follows sharper changes; 0 turns the waves off.

    A table with fewer rows than `committee_rows` gets several networks, which are averaged.
    """


class NetworkRegressor(RoundRegressor, _Network):
    """As NetworkClassifier, for a quantity."""

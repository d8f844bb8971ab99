"""A denoising autoencoder: two small networks, back to back."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from tabstudy.learners.layers import Layout, Pass
from tabstudy.learners.training import AdamW, batches

BATCH_ROWS, LEARNING_RATE, WEIGHT_DECAY = 128, 0.002, 0.05


class Autoencoder(TransformerMixin, BaseEstimator):
    """A network learns to give back its input through a narrow middle layer, which is the code.

    In training, the share `noise` of the input's cells is blanked; 0 gives a plain autoencoder.
    """

    def __init__(
        self,
        n_components: int = 2,
        width: int = 256,
        noise: float = 0.2,
        epochs: int = 25,
        random_state: int = 0,
    ) -> None:
        self.n_components = n_components
        self.width = width
        self.noise = noise
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        self.mean_, self.spread_ = X.mean(axis=0), X.var(axis=0).mean() ** 0.5 or 1.0
        clean = ((X - self.mean_) / self.spread_).astype(np.float32)
        rng, ends = np.random.default_rng(self.random_state), (X.shape[1], self.n_components)
        self.layouts_ = [
            Layout(1, first, [self.width], last, np.arange(0)) for first, last in (ends, ends[::-1])
        ]
        flat = np.concatenate([layout.initial(rng, 0) for layout in self.layouts_])
        slope = np.zeros_like(flat)
        weights, gradient = self._halves(flat), self._halves(slope)
        optimiser = AdamW(flat, LEARNING_RATE, np.ones_like(flat), WEIGHT_DECAY)
        for _ in range(self.epochs):
            for batch in batches(rng, len(X), min(BATCH_ROWS, len(X)), 1):
                kept = rng.random(clean[batch].shape, np.float32) >= self.noise
                encoding = Pass(
                    self.layouts_[0], weights[0], clean[batch] * kept / (1 - self.noise)
                )
                decoding = Pass(self.layouts_[1], weights[1], encoding.margins)
                errors = decoding.backward(decoding.margins - clean[batch], gradient[1])
                encoding.backward(errors * weights[1]["gain"], gradient[0])
                optimiser.step(slope)
        self.weights_ = optimiser.average
        return self

    def _halves(self, flat: np.ndarray) -> list[dict[str, np.ndarray]]:
        """The encoder's weights, then the decoder's."""
        parts = np.split(flat, [self.layouts_[0].size])
        return [layout.views(part) for layout, part in zip(self.layouts_, parts, strict=True)]

    def _through(self, half: int, signal: np.ndarray) -> np.ndarray:
        return Pass(self.layouts_[half], self._halves(self.weights_)[half], signal[None]).margins[0]

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return self._through(0, (X - self.mean_) / self.spread_)

    def inverse_transform(self, codes: np.ndarray) -> np.ndarray:
        return self._through(1, codes) * self.spread_ + self.mean_

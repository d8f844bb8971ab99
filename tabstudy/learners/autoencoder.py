"""A denoising autoencoder, on scikit-learn's multilayer perceptron."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.neural_network import MLPRegressor
from sklearn.utils.validation import check_is_fitted, validate_data

BATCH_ROWS, FEWEST_STEPS = 128, 500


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
        self.mean_, self.spread_ = X.mean(axis=0), 2 * X.var(axis=0).mean() ** 0.5 or 1.0
        clean = ((X - self.mean_) / self.spread_).astype(np.float32)
        rng = np.random.RandomState(self.random_state)
        self.network_ = MLPRegressor(
            hidden_layer_sizes=(self.width, self.n_components, self.width),
            activation="tanh",
            batch_size=min(BATCH_ROWS, len(X)),
            random_state=rng,
        )
        for _ in range(max(self.epochs, FEWEST_STEPS // (len(X) // BATCH_ROWS + 1))):
            kept = rng.random(clean.shape) >= self.noise
            self.network_.partial_fit(clean * kept / np.float32(1 - self.noise), clean)
        return self

    def _through(self, signal: np.ndarray, layers: slice) -> np.ndarray:
        """The last of the layers is left linear."""
        pairs = zip(self.network_.coefs_[layers], self.network_.intercepts_[layers], strict=True)
        (first, first_bias), (second, second_bias) = pairs
        return np.tanh(signal @ first + first_bias) @ second + second_bias

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return np.tanh(self._through((X - self.mean_) / self.spread_, slice(2)))

    def inverse_transform(self, codes: np.ndarray) -> np.ndarray:
        return self._through(codes, slice(2, 4)) * self.spread_ + self.mean_

"""Learners that pass through a series of models in one fit, from simple to flexible.

`tune` watches the whole series on each fold and chooses one stopping round for all the folds.
Every round's predictions are kept, so that `cv.corrected` can allow for that choice too.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


def checkpoints(last: int, growth: float = 1.3) -> list[int]:
    """Rounds that rise geometrically, ending at `last`."""
    rounds = [1]
    while rounds[-1] < last:
        rounds.append(min(max(rounds[-1] + 1, round(rounds[-1] * growth)), last))
    return rounds


def probabilities(margins: np.ndarray) -> np.ndarray:
    """Two classes have one margin, the log odds of the second."""
    if margins.shape[-1] > 1:
        return softmax(margins, axis=-1)
    return np.concatenate([expit(-margins), expit(margins)], axis=-1)


def residuals(margins: np.ndarray, targets: np.ndarray, *, classes: bool) -> np.ndarray:
    """The gradient of log loss, or of half the squared error, with respect to the margins."""
    if not classes:
        return margins - targets
    return (expit(margins) if margins.shape[-1] == 1 else softmax(margins, axis=-1)) - targets


class RoundLearner(BaseEstimator, ABC):
    """Subclasses work on margins: one column for a standardised target or two classes."""

    rounds: int
    # A watched fit stops after this many checkpoints without a lower validation loss.
    patience = 2

    @abstractmethod
    def _train(self, X: Any, targets: np.ndarray, watched: Any) -> Iterator[tuple[int, Any]]:
        """Yield each checkpoint's round and, if `watched` is a matrix, its margins."""

    @abstractmethod
    def stop_at(self, rounds: int) -> None:
        """Become the model of that checkpoint, or of the last one if the fit ended sooner."""

    @abstractmethod
    def _margins(self, X: Any) -> np.ndarray: ...

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, **self._accepted())
        for _ in self._train(X, self._targets(y), None):
            pass
        self.stop_at(self.rounds)
        return self

    def fit_watching(self, X: Any, y: Any, valid_X: Any, valid_y: Any) -> dict[int, np.ndarray]:
        """Give the validation rows' probabilities or values at each checkpoint."""
        self.n_features_in_ = X.shape[1]
        outputs, losses = {}, []
        for rounds, margins in self._train(X, self._targets(y), valid_X):
            outputs[rounds] = found = self._outputs(margins)
            if is_classifier(self):
                right = found[valid_y[:, None] == self.classes_]
                losses.append(-np.log(np.maximum(right, 1e-15)).sum())
            else:
                losses.append(((found - valid_y) ** 2).sum())
            if len(losses) - 1 - np.argmin(losses) >= self.patience:
                break
        return outputs

    def _targets(self, y: np.ndarray) -> np.ndarray:
        if is_classifier(self):
            check_classification_targets(y)
            self.classes_ = np.unique(y)
            if len(self.classes_) < 2:
                raise ValueError("The training rows hold only one class.")
            indicators = (y[:, None] == self.classes_).astype(np.float64)
            return indicators[:, 1:] if len(self.classes_) == 2 else indicators
        y = y.astype(np.float64)
        self.centre_, self.spread_ = y.mean(), y.std() or 1.0
        return ((y - self.centre_) / self.spread_)[:, None]

    def _outputs(self, margins: np.ndarray) -> np.ndarray:
        """A third axis, in front, holds the members of a committee."""
        margins = margins.astype(np.float64).reshape(-1, *margins.shape[-2:])
        if is_classifier(self):
            return probabilities(margins).mean(axis=0)
        return margins.mean(axis=0)[:, 0] * self.spread_ + self.centre_

    def _predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._outputs(self._margins(validate_data(self, X, reset=False, **self._accepted())))

    def _accepted(self) -> dict[str, Any]:
        tags = self.__sklearn_tags__().input_tags
        return {
            "accept_sparse": "csr" if tags.sparse else False,
            "ensure_all_finite": not tags.allow_nan,
            "dtype": np.float64,
        }


class RoundClassifier(ClassifierMixin, RoundLearner):
    def predict_proba(self, X: Any) -> np.ndarray:
        return self._predict(X)

    def predict(self, X: Any) -> np.ndarray:
        best = self._predict(X).argmax(axis=1)
        return self.classes_[best]


class RoundRegressor(RegressorMixin, RoundLearner):
    def predict(self, X: Any) -> np.ndarray:
        return self._predict(X)

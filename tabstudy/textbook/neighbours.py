"""k nearest neighbours, by measuring every distance."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


class NearestNeighbours(ClassifierMixin, BaseEstimator):
    """A row's probabilities are the class shares among its nearest training rows."""

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        self.rows_, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        if self.n_neighbors < 1:
            raise ValueError(f"n_neighbors must be at least 1; got {self.n_neighbors}.")
        self.classes_ = np.unique(y)
        self.votes_ = y[:, None] == self.classes_
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        shares = []
        for row in validate_data(self, X, reset=False, dtype=np.float64):
            squared_distances = ((self.rows_ - row) ** 2).sum(axis=1)
            nearest = np.argsort(squared_distances, kind="stable")[: self.n_neighbors]
            shares.append(self.votes_[nearest].mean(axis=0))
        return np.array(shares)

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

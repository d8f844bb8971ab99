"""Run any scikit-learn clusterer at a given number of clusters."""

from typing import Any

import numpy as np
import pandas as pd

from tabstudy.core.errors import first_line, params_error
from tabstudy.objects.imports import build, parameters, resolve

KEY = "cluster.estimator"
RESTARTS = 10
# Past these sizes one start of k-means is steady enough, and ten would be slow.
RESTARTED_ROWS, RESTARTED_CELLS = 20_000, 5_000_000


def size_param(estimator: str) -> str | None:
    """The name of the param that sets the number of clusters, if there is one."""
    accepted = parameters(resolve(estimator, KEY))
    return next((name for name in ("n_clusters", "n_components") if name in accepted), None)


def build_clusterer(estimator: str, settings: dict[str, Any], k: int, seed: int) -> Any:
    name = size_param(estimator)
    model = build(estimator, settings | ({name: k} if name else {}), seed, KEY)
    if not hasattr(model, "fit_predict"):
        raise params_error(KEY, f"{estimator} is no clusterer: it has no fit_predict.")
    return model


class Clusterer:
    """`labels` numbers the clusters from 1, largest first. Rows in no cluster get 0."""

    def __init__(
        self, X: np.ndarray, estimator: str, given: dict[str, Any], k: int, seed: int
    ) -> None:
        if estimator.endswith(".KMeans") and len(X) <= RESTARTED_ROWS and X.size <= RESTARTED_CELLS:
            given = {"n_init": RESTARTS} | given
        self.model = build_clusterer(estimator, given, k, seed)
        try:
            labels = self.model.fit_predict(X)
        except Exception as error:  # any estimator can fail in any way
            problem = f"{estimator} failed. {first_line(error)}"
            raise params_error("cluster.params", problem) from error
        self.by_size = pd.Series(labels[labels >= 0]).value_counts().index
        self.labels: np.ndarray = self.by_size.get_indexer(labels) + 1

    @property
    def places_new_rows(self) -> bool:
        return hasattr(self.model, "predict")

    def place(self, X: np.ndarray) -> np.ndarray:
        return self.by_size.get_indexer(self.model.predict(X)) + 1


def centres_of(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A row for each cluster from 1."""
    means = [X[labels == label].mean(axis=0) for label in range(1, labels.max() + 1)]
    return np.reshape(means, (-1, X.shape[1]))

"""Run any scikit-learn clusterer at a given number of clusters."""

from typing import Any

import numpy as np
import pandas as pd

from tabstudy.core.errors import first_line, params_error
from tabstudy.objects.imports import build, parameters, resolve

KEY = "cluster.estimator"
RESTARTS = 10
# Past this many rows one start of k-means is steady enough, and ten would be slow.
MOST_RESTARTED = 20_000


def size_param(estimator: str) -> str | None:
    """The name of the param that sets the number of clusters, if there is one."""
    accepted = parameters(resolve(estimator, KEY))
    return next((name for name in ("n_clusters", "n_components") if name in accepted), None)


def find_clusters(
    X: np.ndarray, estimator: str, given: dict[str, Any], k: int, seed: int
) -> np.ndarray:
    """Number the clusters from 1, largest first. Rows in no cluster get 0."""
    settings: dict[str, Any] = {}
    if estimator.endswith(".KMeans") and len(X) <= MOST_RESTARTED:
        settings["n_init"] = RESTARTS
    settings |= given
    if name := size_param(estimator):
        settings[name] = k
    model = build(estimator, settings, seed, KEY)
    if not hasattr(model, "fit_predict"):
        raise params_error(KEY, f"{estimator} is no clusterer: it has no fit_predict.")
    try:
        labels = model.fit_predict(X)
    except Exception as error:  # any estimator can fail in any way
        raise params_error("cluster.params", f"{estimator} failed. {first_line(error)}") from error
    by_size = pd.Series(labels[labels >= 0]).value_counts().index
    return by_size.get_indexer(labels) + 1


def centres_of(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A row for each cluster from 1."""
    means = [X[labels == label].mean(axis=0) for label in range(1, labels.max() + 1)]
    return np.reshape(means, (-1, X.shape[1]))

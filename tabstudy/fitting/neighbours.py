"""One query for the most neighbours serves every smaller number of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tabstudy.fitting.problem import Matrices


def share_neighbours(models: Sequence[Any], data: Matrices) -> list[np.ndarray]:
    settings = [(model.n_neighbors, model.weights) for model in models]
    most = max(k for k, _ in settings)
    if 2 * (most + 1) >= len(data.y):
        raise ValueError("scikit-learn picks another search algorithm for so many neighbours.")
    model = models[0].fit(data.X, data.y)
    distances, rows = model.kneighbors(data.valid_X, most + 1)
    means = {
        weighting: _running_means(data.y[rows], _weights(distances, weighting), model)
        for weighting in {weighting for _, weighting in settings}
    }
    ties = np.diff(distances) <= 1e-9 * distances[:, 1:]
    results = []
    for k, weighting in settings:
        outputs = means[weighting][k - 1].copy()
        # Which of two equally distant rows is the k-th depends on k, so ask again for those.
        if (tied := ties[:, k - 1]).any():
            model.set_params(n_neighbors=k, weights=weighting)
            outputs[tied] = (model.predict_proba if data.classes else model.predict)(
                data.valid_X[tied]
            )
        results.append(outputs)
    return results


def _weights(distances: np.ndarray, weighting: str) -> np.ndarray:
    """By distance, neighbours that match exactly take all the weight."""
    if weighting == "uniform":
        return np.ones_like(distances)
    with np.errstate(divide="ignore"):
        return np.where(distances[:, :1] == 0, distances == 0, 1 / distances)


def _running_means(labels: np.ndarray, weights: np.ndarray, model: Any) -> np.ndarray:
    """The outputs for 1, 2, 3 and more neighbours, along the first axis."""
    labels, weights = labels.T, weights.T
    if not hasattr(model, "classes_"):
        return (labels * weights).cumsum(axis=0) / weights.cumsum(axis=0)
    votes = ((labels[:, :, None] == model.classes_) * weights[:, :, None]).cumsum(axis=0)
    return votes / votes.sum(axis=2, keepdims=True)

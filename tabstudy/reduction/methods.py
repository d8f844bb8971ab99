"""Fit one way of reducing a matrix."""

from typing import Any

import numpy as np
from sklearn.decomposition import PCA, TruncatedSVD

from tabstudy.core.samples import sampled_rows
from tabstudy.objects.imports import build

# The cost of these grows with the square of the rows, so they are fitted on a sample.
MOST_MANIFOLD_ROWS, NEIGHBOURS = 2000, 10
MOST_PLACED_ROWS = 5000
RANDOM = {"gaussian": "GaussianRandomProjection", "sparse": "SparseRandomProjection"}


def is_nested(method: str) -> bool:
    """Whether the first few dimensions of a wide fit are a narrow fit."""
    return method != "autoencoder"


def fit_reducer(method: str, X: np.ndarray, dimensions: int, noise: float, seed: int) -> Any:
    if method == "pca" or X.shape[1] == 1:
        return PCA(dimensions, random_state=seed).fit(X)
    if method == "svd":
        return TruncatedSVD(dimensions, random_state=seed).fit(X)
    params: dict[str, Any] = {"n_components": dimensions}
    if method == "isomap":
        X = X[sampled_rows(len(X), MOST_MANIFOLD_ROWS, seed)]
        path = "sklearn.manifold.Isomap"
        params |= {"n_neighbors": min(NEIGHBOURS, len(X) - 1), "eigen_solver": "dense"}
    elif method == "autoencoder":
        path, params["noise"] = "tabstudy.learners.autoencoder.Autoencoder", noise
    else:
        path = f"sklearn.random_projection.{RANDOM[method]}"
    return build(path, params, seed, "pca.methods").fit(X)


def first_dimensions(method: str, codes: np.ndarray, count: int) -> np.ndarray:
    """A random projection shares the length of a row among its dimensions, so fewer are longer."""
    return codes[:, :count] * (np.sqrt(codes.shape[1] / count) if method in RANDOM else 1)


def draw_plane(
    method: str, X: np.ndarray, pca: Any, noise: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are placed, and their two coordinates. `pca` is already fitted to X."""
    most = MOST_MANIFOLD_ROWS if method in ("isomap", "tsne") else MOST_PLACED_ROWS
    rows = sampled_rows(len(X), most, seed)
    if method == "pca" or X.shape[1] == 1:
        points = pca.transform(X[rows])
    elif method == "tsne":
        params = {"perplexity": min(30, (len(rows) - 1) / 3)}
        points = build("sklearn.manifold.TSNE", params, seed, "pca.plane").fit_transform(X[rows])
    else:
        points = fit_reducer(method, X, 2, noise, seed).transform(X[rows])
    return rows, np.column_stack([points, np.zeros(len(rows))])[:, :2]

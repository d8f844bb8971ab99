"""How far a random projection bends distances, beside Johnson and Lindenstrauss's bound."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import euclidean_distances
from sklearn.random_projection import johnson_lindenstrauss_min_dim

from tabstudy.core.samples import sampled_rows
from tabstudy.reduction.methods import RANDOM, first_dimensions, fit_reducer

MOST_PAIRED_ROWS = 4000
TOLERANCES = np.arange(5, 100, 5) / 100


def bound_table(rows: int) -> pd.DataFrame:
    """The dimensions at which some projection keeps every squared distance within `distortion`."""
    needed = johnson_lindenstrauss_min_dim(rows, eps=TOLERANCES)
    return pd.DataFrame({"rows": rows, "distortion": TOLERANCES, "dimensions": needed})


def measure_distortion(
    X: np.ndarray, methods: Sequence[str], dimensions: Sequence[int], seed: int
) -> pd.DataFrame:
    """The relative change in squared distance, over all pairs of rows."""
    X = X[sampled_rows(len(X), MOST_PAIRED_ROWS, seed)]
    before = euclidean_distances(X, squared=True)
    pairs = np.triu(before > 1e-9 * before.max(), 1)
    before = before[pairs]
    rows = []
    for method in [method for method in methods if method in RANDOM and len(before)]:
        codes = fit_reducer(method, X, max(dimensions), 0, seed).transform(X)
        for count in dimensions:
            after = euclidean_distances(first_dimensions(method, codes, count), squared=True)
            change = np.abs(after[pairs] / before - 1)
            rows.append((method, count, np.median(change), change.max()))
    return pd.DataFrame(rows, columns=["method", "dimensions", "median", "worst"])

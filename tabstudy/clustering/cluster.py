"""Cluster the training rows at several sizes, and describe the chosen one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, silhouette_score

from tabstudy.clustering.algorithms import Clusterer, centres_of, size_param
from tabstudy.clustering.params import ClusterParams
from tabstudy.columns.kinds import as_floats, beside, columns_of
from tabstudy.columns.target import Target, colouring
from tabstudy.core.errors import first_line, params_error
from tabstudy.core.samples import sampled_rows
from tabstudy.core.workers import parallel_map
from tabstudy.features.params import FeatureParams
from tabstudy.features.preprocessor import Preprocessor
from tabstudy.features.recipes import plain_recipe

MOST_ROWS, SILHOUETTE_ROWS = 50_000, 3000


@dataclass
class Clustering:
    # The rows that were clustered.
    features: pd.DataFrame
    # Each row's place in two dimensions, and its cluster at each k that is drawn.
    plane: pd.DataFrame
    labels: dict[int, np.ndarray]
    k: int
    # Each cluster's centre, in standard deviations from the mean.
    profile: pd.DataFrame
    # The column that the clusters are set beside, and its counts in each.
    beside: tuple[Target, np.ndarray]
    agreement: pd.DataFrame | None
    tables: dict[str, pd.DataFrame]
    metrics: dict[str, Any]


def cluster(
    train: pd.DataFrame,
    names: list[str],
    target: Target,
    features: FeatureParams,
    params: ClusterParams,
    seed: int,
) -> Clustering:
    """A big table's clusters are found and described on a sample. Its other rows are placed."""
    everyone, train = train, train.iloc[sampled_rows(len(train), MOST_ROWS, seed)]
    target, y = colouring(train, target, params.compare_with, "cluster.compare_with")
    preprocessor = Preprocessor(plain_recipe(features, params.scale, params.steps), None, seed)
    try:
        X = preprocessor.fit_transform(train[names])
    except (ValueError, TypeError) as error:
        raise params_error("cluster.steps", f"a step failed. {first_line(error)}") from error
    if params.k > len(X):
        raise params_error("cluster.k", f"{params.k} is more than the {len(X)} training rows.")
    drawn = sorted({params.k, *(k for k in params.compare if k < len(X))})
    tried = sorted({*drawn, *range(2, min(params.max_k + 1, len(X)))}, reverse=True)
    if not size_param(params.estimator):
        drawn = tried = [params.k]
    results = dict(zip(tried, parallel_map(_fit, (X, params, seed), tried, "cluster"), strict=True))
    chosen, scores = results[params.k]
    labels = chosen.labels
    if len(train) < len(everyone):
        scores = scores | {"sampled_rows": len(train)}
    whole = [{"k": 1, "inertia": X.var(axis=0).sum() * len(X)}] if len(tried) > 1 else []
    curve = pd.DataFrame(whole + [results[k][1] for k in reversed(tried)]).drop_duplicates("k")

    agreement = None
    if target.classes:
        agreement = pd.crosstab(labels, y).rename(columns=dict(enumerate(target.names)))
        scores = scores | {
            "ari": adjusted_rand_score(y, labels),
            "nmi": normalized_mutual_info_score(y, labels),
        }
    centres = centres_of(X, labels)
    spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    tables = {
        "elbow": curve,
        "centroids": _centroids(train[names], labels, preprocessor),
        "examples": _examples(train, X, labels, centres, params.examples),
        "assignments": _assignments(everyone[names], train.index, chosen, preprocessor),
    }
    if agreement is not None:
        tables["agreement"] = agreement.add_prefix("class ").reset_index(names="cluster")
    return Clustering(
        train[names],
        _plane(train[[] if params.steps else names], X, seed),
        {k: results[k][0].labels for k in drawn},
        params.k,
        pd.DataFrame(
            (centres - X.mean(axis=0)) / spread, range(1, len(centres) + 1), preprocessor.names_
        ),
        (target, y),
        agreement,
        tables,
        {name: value for name, value in scores.items() if name != "inertia"},
    )


def _fit(shared: tuple[np.ndarray, ClusterParams, int], k: int) -> tuple[Clusterer, dict[str, Any]]:
    X, params, seed = shared
    found = Clusterer(X, params.estimator, params.params, k, seed)
    labels = found.labels
    rows = np.flatnonzero(labels)
    inertia = ((X[rows] - centres_of(X, labels)[labels[rows] - 1]) ** 2).sum()
    rows = rows[sampled_rows(len(rows), SILHOUETTE_ROWS, seed)]
    defined = 1 < len(np.unique(labels[rows])) < len(rows)
    silhouette = silhouette_score(X[rows], labels[rows]) if defined else np.nan
    return found, {"k": labels.max(), "inertia": inertia, "silhouette": silhouette}


def _assignments(
    table: pd.DataFrame, clustered: pd.Index, found: Clusterer, preprocessor: Preprocessor
) -> pd.DataFrame:
    rows, labels = clustered, found.labels
    if len(rows) < len(table) and found.places_new_rows:
        parts = (table.iloc[at : at + MOST_ROWS] for at in range(0, len(table), MOST_ROWS))
        rows = table.index
        labels = np.concatenate([found.place(preprocessor.transform(part)) for part in parts])
    return pd.DataFrame({"row": rows + 1, "cluster": labels})


def _plane(table: pd.DataFrame, X: np.ndarray, seed: int) -> pd.DataFrame:
    """Two number columns are drawn as they are. More are drawn by their principal components."""
    if len(columns_of(table, "number")) == table.shape[1] == 2:
        return pd.DataFrame(as_floats(table), columns=table.columns)
    padded = X if X.shape[1] > 1 else np.column_stack([X, np.zeros(len(X))])
    points = PCA(2, random_state=seed).fit_transform(padded)
    return pd.DataFrame(points, columns=["Principal component 1", "Principal component 2"])


def _centroids(table: pd.DataFrame, labels: np.ndarray, preprocessor: Preprocessor) -> pd.DataFrame:
    """In the user's units: a number's mean, a category's mode, a text's telling words."""
    numbers = columns_of(table, "number")
    found = pd.DataFrame(as_floats(table[numbers]), columns=numbers).groupby(labels).mean()
    for name in columns_of(table, "category"):
        found[name] = pd.crosstab(labels, table[name].astype("str").fillna("").to_numpy()).idxmax(
            axis="columns"
        )
    for name, text in preprocessor.texts_.items():
        if text.names:
            weights = text.weights(table[name])
            usual = weights.mean(axis=0)
            gains = (weights[labels == label].mean(axis=0) - usual for label in found.index)
            telling = text.is_telling()
            tops = [text.top_words(np.maximum(np.ravel(gain), 0) * telling) for gain in gains]
            found[name] = [" ".join(words.index[words > 0]) for words in tops]
    sizes = pd.Series(labels).groupby(labels).agg(cluster="first", rows="size")
    return beside(sizes, found)


def _examples(
    train: pd.DataFrame, X: np.ndarray, labels: np.ndarray, centres: np.ndarray, count: int
) -> pd.DataFrame:
    nearest: list[int] = []
    for label, centre in enumerate(centres, 1):
        rows = np.flatnonzero(labels == label)
        nearest += list(
            rows[np.argsort(((X[rows] - centre) ** 2).sum(axis=1), kind="stable")[:count]]
        )
    places = pd.DataFrame({"cluster": labels, "row": train.index + 1}, train.index).iloc[nearest]
    return beside(places, train)

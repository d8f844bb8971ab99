"""The principal components of the training rows, and how other reductions compare."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tabstudy.clustering.algorithms import Clusterer
from tabstudy.columns.target import Target, colouring
from tabstudy.core.errors import params_error
from tabstudy.features.params import FeatureParams
from tabstudy.features.preprocessor import Preprocessor
from tabstudy.features.recipes import plain_recipe
from tabstudy.reduction import scores
from tabstudy.reduction.distortion import bound_table, measure_distortion
from tabstudy.reduction.methods import RANDOM, draw_plane, fit_reducer
from tabstudy.reduction.params import LABELS, PcaParams
from tabstudy.scoring.metrics import Metric
from tabstudy.splitting.folds import Units, most_trained


@dataclass
class Components:
    rows: int
    # The most rows that a fold has to train on, and the most that it uses.
    fold_rows: tuple[int, int]
    # A row for each feature and a column for each component.
    loadings: pd.DataFrame
    # The rows that the plane places, with their clusters and the column that colours them.
    plane: pd.DataFrame
    clusters: np.ndarray
    colours: tuple[Target, np.ndarray]
    # A few held-out rows as each method rebuilds them, by method and dimensions.
    rebuilt: dict[tuple[str, int], np.ndarray]
    metric: Metric | None
    tables: dict[str, pd.DataFrame]

    @property
    def metrics(self) -> dict[str, Any]:
        variance = self.tables["variance"]
        reached = variance.loc[variance["cumulative"] >= 0.99, "component"]
        return {"variance_top2": variance["variance"][:2].sum(), "components_99": reached.min()}


def find_components(
    train: pd.DataFrame,
    names: list[str],
    units: Units,
    target: Target,
    features: FeatureParams,
    params: PcaParams,
    seed: int,
) -> Components:
    shown, shades = colouring(train, target, params.colour_by, "pca.colour_by")
    metric = scores.reduction_metric(params, target)
    recipe = plain_recipe(features, params.scale)
    preprocessor = Preprocessor(recipe, None, seed)
    X = preprocessor.fit_transform(train[names])
    dimensions = sorted({*(params.dimensions or range(1, params.components + 1))})
    if not (dimensions := [count for count in dimensions if count <= X.shape[1]]):
        raise params_error("pca.dimensions", f"none is within the table's own {X.shape[1]}.")

    pca = fit_reducer("pca", X, min(params.components, *X.shape), 0, seed)
    shares = np.nan_to_num(pca.explained_variance_ratio_)
    numbers = np.arange(1, len(shares) + 1)
    loadings = pd.DataFrame(pca.components_.T, preprocessor.names_, [f"PC{at}" for at in numbers])
    rows, points = draw_plane(params.plane, X, pca, params.noise, seed)
    axes = [f"{LABELS[params.plane]} dimension {at}" for at in (1, 2)]
    if params.plane == "pca":
        axes = [
            f"Principal component {at} ({share:.1%})"
            for at, share in enumerate([*shares, 0][:2], 1)
        ]

    y = target.encode(train)
    folds = units.folds(y if target.classes else None, params.folds, 1, seed)
    sweep = scores.Sweep(train[names], y, target, recipe, metric, params, seed)
    results = scores.compare_methods(sweep, folds, dimensions)
    tables = {
        "variance": pd.DataFrame(
            {"component": numbers, "variance": shares, "cumulative": shares.cumsum()}
        ),
        "loadings": loadings.reset_index(names="feature"),
        "shares": (loadings.abs() / loadings.abs().sum()).reset_index(names="feature"),
        "scores": scores.score_table(results),
        "reconstruction": scores.reconstruction_table(results),
    }
    if set(params.methods) & set(RANDOM):
        tables["bound"] = bound_table(len(X))
        tables["distortion"] = measure_distortion(X, params.methods, dimensions, seed)
    if topics := {
        name: text.topics() for name, text in preprocessor.texts_.items() if text.axes is not None
    }:
        tables["topics"] = pd.concat(topics, names=["column"]).reset_index("column")
    last_fold = {(kept.method, kept.dimensions): kept.rebuilt for kept in results}
    found = Clusterer(points, "sklearn.cluster.KMeans", {}, min(params.k, len(rows)), seed)
    return Components(
        len(train),
        (most_trained(folds), sweep.most_rows),
        loadings,
        pd.DataFrame(points, columns=axes),
        found.labels,
        (shown, shades[rows]),
        last_fold,
        metric,
        tables,
    )

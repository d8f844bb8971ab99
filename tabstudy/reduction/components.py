"""The principal components of the training rows, and what they are good for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from tabstudy.clustering.algorithms import find_clusters
from tabstudy.columns.target import Target
from tabstudy.features.params import FeatureParams
from tabstudy.features.preprocessor import Preprocessor
from tabstudy.features.recipes import plain_recipe
from tabstudy.reduction.params import PcaParams
from tabstudy.reduction.scores import Sweep, scores_by_components
from tabstudy.scoring.metrics import Metric, find_metric
from tabstudy.splitting.folds import Units


@dataclass
class Components:
    variance: pd.DataFrame
    # A row for each feature. Squared, a column gives each feature's share of that component.
    loadings: pd.DataFrame
    plane: pd.DataFrame
    clusters: np.ndarray
    scores: pd.DataFrame
    metric: Metric
    model: str

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        loadings = self.loadings.reset_index(names="feature")
        return {"variance": self.variance, "loadings": loadings, "scores": self.scores}

    @property
    def metrics(self) -> dict[str, Any]:
        reached = self.variance.loc[self.variance["cumulative"] >= 0.99, "component"]
        return {
            "variance_top2": self.variance["variance"][:2].sum(),
            "components_99": reached.min(),
        }


def find_components(
    train: pd.DataFrame,
    names: list[str],
    units: Units,
    target: Target,
    features: FeatureParams,
    params: PcaParams,
    seed: int,
) -> Components:
    default = "accuracy" if target.classes and params.metric == "auto" else params.metric
    metric = find_metric(default, target.task, "pca.metric")
    recipe = plain_recipe(features, params.scale)
    preprocessor = Preprocessor(recipe, None, seed)
    X = preprocessor.fit_transform(train[names])
    pca = PCA(min(params.components, *X.shape), random_state=seed).fit(X)
    shares = np.nan_to_num(pca.explained_variance_ratio_)
    numbers = np.arange(1, len(shares) + 1)
    points = np.column_stack([pca.transform(X), np.zeros(len(X))])[:, :2]
    axes = [
        f"Principal component {at} ({share:.1%})" for at, share in enumerate([*shares, 0][:2], 1)
    ]
    y = target.encode(train)
    folds = units.folds(y if target.classes else None, params.folds, 1, seed)
    sweep = Sweep(train[names], y, target, recipe, metric, params, seed)
    return Components(
        pd.DataFrame({"component": numbers, "variance": shares, "cumulative": shares.cumsum()}),
        pd.DataFrame(pca.components_.T, preprocessor.names_, [f"PC{at}" for at in numbers]),
        pd.DataFrame(points, columns=axes),
        find_clusters(points, "sklearn.cluster.KMeans", {}, min(params.k, len(X)), seed),
        scores_by_components(sweep, folds),
        metric,
        sweep.estimator.rpartition(".")[2],
    )

"""How well a model does on the first few components, beside all the features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from tabstudy.columns.target import Target
from tabstudy.core.errors import first_line, params_error
from tabstudy.core.workers import parallel_map
from tabstudy.features.preprocessor import Preprocessor
from tabstudy.features.recipes import Recipe
from tabstudy.objects.imports import build
from tabstudy.reduction.params import PcaParams
from tabstudy.scoring.metrics import Metric
from tabstudy.scoring.predictions import predict
from tabstudy.splitting.folds import Fold

MOST_ROWS = 10_000
ALL_FEATURES = 0


@dataclass
class Sweep:
    table: pd.DataFrame
    y: np.ndarray
    target: Target
    recipe: Recipe
    metric: Metric
    params: PcaParams
    seed: int

    @property
    def estimator(self) -> str:
        usual = "LogisticRegression" if self.target.classes else "Ridge"
        return self.params.estimator or f"sklearn.linear_model.{usual}"


def scores_by_components(sweep: Sweep, folds: list[Fold]) -> pd.DataFrame:
    """`components` is 0 in the row for all the features, unreduced."""
    rows = [row for found in parallel_map(_score_fold, sweep, folds, "pca") for row in found]
    groups = pd.DataFrame(rows, columns=["components", "training", "validation"]).groupby(
        "components"
    )
    table = groups.mean().join(groups.std(), rsuffix="_spread")
    return table[groups.size() == groups.size().max()].reset_index()


def _score_fold(sweep: Sweep, fold: Fold) -> list[tuple[int, float, float]]:
    rng = np.random.default_rng(sweep.seed)
    train, valid = (np.sort(rng.permutation(rows)[:MOST_ROWS]) for rows in fold[:2])
    if sweep.target.classes and len(np.unique(sweep.y[train])) < 2:
        return []
    preprocessor = Preprocessor(sweep.recipe, None, sweep.seed)
    X = preprocessor.fit_transform(sweep.table.iloc[train])
    valid_X = preprocessor.transform(sweep.table.iloc[valid])
    # The components are nested, so one fit serves every number of them.
    pca = PCA(min(sweep.params.components, *X.shape), random_state=sweep.seed).fit(X)
    reduced = pca.transform(X), pca.transform(valid_X)
    inputs = {
        count: [side[:, :count] for side in reduced] for count in range(1, pca.n_components_ + 1)
    }
    truths = sweep.y[train], sweep.y[valid]
    return [
        (count, *_score(sweep, sides, truths))
        for count, sides in (inputs | {ALL_FEATURES: [X, valid_X]}).items()
    ]


def _score(
    sweep: Sweep, sides: list[np.ndarray], truths: tuple[np.ndarray, np.ndarray]
) -> tuple[float, float]:
    classes, path = len(sweep.target.classes), sweep.estimator
    model = build(path, sweep.params.params, sweep.seed, "pca.estimator")
    try:
        model.fit(sides[0], truths[0])
        on_train, on_valid = (predict(model, X, classes) for X in sides)
    except Exception as error:  # any estimator can fail in any way
        raise params_error("pca.estimator", f"{path} failed. {first_line(error)}") from error
    return sweep.metric(truths[0], on_train), sweep.metric(truths[1], on_valid)

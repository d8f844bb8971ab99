"""What each reduction keeps: how well rows can be rebuilt from it, and how well models score."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.errors import first_line, params_error
from tabstudy.core.workers import parallel_map
from tabstudy.features.params import Component
from tabstudy.features.preprocessor import Preprocessor
from tabstudy.features.recipes import Recipe
from tabstudy.objects.imports import build
from tabstudy.reduction.methods import first_dimensions, fit_reducer, is_nested
from tabstudy.reduction.params import PcaParams
from tabstudy.scoring.metrics import Metric, find_metric
from tabstudy.scoring.predictions import predict
from tabstudy.splitting.folds import Fold

MOST_ROWS, MOST_OUTPUTS, REBUILT_ROWS = 10_000, 400_000, 8
UNREDUCED = "none"


def reduction_metric(params: PcaParams, target: Target) -> Metric | None:
    name = "accuracy" if target.classes and params.metric == "auto" else params.metric
    return find_metric(name, target.task, "pca.metric") if target.exists else None


@dataclass
class Sweep:
    table: pd.DataFrame
    y: np.ndarray
    target: Target
    recipe: Recipe
    # None without a target.
    metric: Metric | None
    params: PcaParams
    seed: int

    @property
    def most_rows(self) -> int:
        """On each side of a fold. A model of many classes costs as much as one for each."""
        return min(MOST_ROWS, MOST_OUTPUTS // max(len(self.target.classes), 1))

    @property
    def models(self) -> dict[str, Component]:
        usual = "LogisticRegression" if self.target.classes else "Ridge"
        chosen = self.params.models or [Component(estimator=f"sklearn.linear_model.{usual}")]
        names = [model.estimator.rpartition(".")[2] for model in chosen]
        numbered = [
            f"{name} {at}" if names.count(name) > 1 else name for at, name in enumerate(names, 1)
        ]
        return dict(zip(numbered, chosen, strict=True))


class Kept(NamedTuple):
    """One reduction at one size, on one fold."""

    method: str
    dimensions: int
    # The held-out rows' squared error when rebuilt, as a share of their variance.
    error: float
    # A few held-out rows as rebuilt, in the user's units where the scaling allows.
    rebuilt: np.ndarray
    # Each model's training and validation score.
    scores: dict[str, tuple[float, float]]


def compare_methods(sweep: Sweep, folds: list[Fold], dimensions: list[int]) -> list[Kept]:
    sizes = [(UNREDUCED, dimensions)]
    for method in dict.fromkeys(sweep.params.methods):
        sizes += (
            [(method, dimensions)]
            if is_nested(method)
            else [(method, [count]) for count in dimensions]
        )
    tasks = [(fold, *size) for fold in folds for size in sizes]
    return [kept for found in parallel_map(_reduce, sweep, tasks, "reduce") for kept in found]


def _over_folds(rows: list[Any], keys: list[str], values: list[str]) -> pd.DataFrame:
    groups = pd.DataFrame(rows, columns=keys + values).groupby(keys, sort=False)
    return groups.mean().join(groups.std().add_suffix("_spread")).reset_index()


def score_table(results: list[Kept]) -> pd.DataFrame:
    rows = [
        (model, kept.method, kept.dimensions, *sides)
        for kept in results
        for model, sides in kept.scores.items()
    ]
    return _over_folds(rows, ["model", "method", "dimensions"], ["training", "validation"])


def reconstruction_table(results: list[Kept]) -> pd.DataFrame:
    rows = [kept[:3] for kept in results if kept.method != UNREDUCED]
    return _over_folds(rows, ["method", "dimensions"], ["error"])


def _reduce(sweep: Sweep, task: tuple[Fold, str, list[int]]) -> list[Kept]:
    fold, method, dimensions = task
    rng = np.random.default_rng(sweep.seed)
    rows = [rng.permutation(side)[: sweep.most_rows] for side in (fold.train, fold.valid)]
    preprocessor = Preprocessor(sweep.recipe, None, sweep.seed)
    X = preprocessor.fit_transform(sweep.table.iloc[rows[0]])
    valid = preprocessor.transform(sweep.table.iloc[rows[1]])
    centre, spread = preprocessor.original_units() or (0, 1)

    def kept(count: int, sides: list[np.ndarray], rebuilt: np.ndarray) -> Kept:
        error = ((valid - rebuilt) ** 2).sum() / (((valid - X.mean(axis=0)) ** 2).sum() or 1)
        shown = (rebuilt[:REBUILT_ROWS] * spread + centre)[:, : len(preprocessor.numbers_)]
        return Kept(
            method, count, error, shown, _scores(sweep, sides, [sweep.y[side] for side in rows])
        )

    if method == UNREDUCED:
        return [kept(0, [X, valid], valid)]
    dimensions = [count for count in dimensions if count <= min(X.shape[1], len(X) - 1)]
    if not dimensions:
        return []
    reducer = fit_reducer(method, X, max(dimensions), sweep.params.noise, sweep.seed)
    codes, results = [reducer.transform(X), reducer.transform(valid)], []
    for count in dimensions:
        sides = [first_dimensions(method, side, count) for side in codes]
        rebuilt = (
            _linear_rebuild(X, *sides) if is_nested(method) else reducer.inverse_transform(sides[1])
        )
        results.append(kept(count, sides, rebuilt))
    return results


def _linear_rebuild(X: np.ndarray, codes: np.ndarray, valid_codes: np.ndarray) -> np.ndarray:
    """The best linear way back, which for PCA is its own inverse."""
    middle = codes.mean(axis=0)
    return (valid_codes - middle) @ (np.linalg.pinv(codes - middle) @ X) + X.mean(axis=0)


def _scores(
    sweep: Sweep, sides: list[np.ndarray], truths: list[np.ndarray]
) -> dict[str, tuple[float, float]]:
    classes, scores = len(sweep.target.classes), {}
    if sweep.metric is None or (classes and len(np.unique(truths[0])) < 2):
        return {}
    for name, component in sweep.models.items():
        model = build(component.estimator, component.params, sweep.seed, "pca.models")
        try:
            model.fit(sides[0], truths[0])
            on_train, on_valid = (predict(model, X, classes) for X in sides)
        except Exception as error:  # any estimator can fail in any way
            raise params_error("pca.models", f"{name} failed. {first_line(error)}") from error
        scores[name] = sweep.metric(truths[0], on_train), sweep.metric(truths[1], on_valid)
    return scores

"""Expand the models of params.yaml into candidates."""

import math
import zlib
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor

from tabstudy.columns.target import Target
from tabstudy.core.errors import params_error, suggest
from tabstudy.features.params import FeatureParams
from tabstudy.features.recipes import recipe_for
from tabstudy.fitting.problem import Candidate
from tabstudy.objects.imports import build
from tabstudy.scoring.names import BASELINE
from tabstudy.tuning.params import ModelSpec, Range, TuneParams

MOST_POINTS = 100_000


def list_candidates(
    params: TuneParams, features: FeatureParams, target: Target, seed: int
) -> dict[str, list[Candidate]]:
    """Each model's candidates, and the baseline: the class shares, or the mean."""
    if not params.chosen:
        raise params_error("tune.models", "no model would run. Add one, or raise tune.effort.")
    dummy = "DummyClassifier" if target.classes else "DummyRegressor"
    specs = params.chosen | {BASELINE: ModelSpec(estimator=f"sklearn.dummy.{dummy}")}
    return {
        name: _candidates_at(name, spec, _points(name, spec, params, seed), features, target)
        for name, spec in specs.items()
    }


def _candidates_at(
    name: str,
    spec: ModelSpec,
    points: list[dict[str, Any]],
    features: FeatureParams,
    target: Target,
) -> list[Candidate]:
    key = f"tune.models.{name}"
    estimator = build(spec.estimator, spec.params | points[0], 0, key)
    _check_suits(estimator, target, key)
    recipe = recipe_for(estimator, features, spec.scale, tuple(spec.steps))
    for step in recipe.steps:
        build(
            step.estimator,
            step.params,
            0,
            f"{key}.steps" if step in spec.steps else "features.steps",
        )
    return [Candidate(name, spec.estimator, spec.params | point, recipe, point) for point in points]


def _check_suits(estimator: Any, target: Target, key: str) -> None:
    name = type(estimator).__name__
    if not all(hasattr(estimator, part) for part in ("fit", "predict", "__sklearn_tags__")):
        raise params_error(key, f"{name} is not a scikit-learn estimator with fit and predict.")
    if is_regressor(estimator) if target.classes else is_classifier(estimator):
        wrong, needed = ["Regressor", "Classifier"][:: 1 if target.classes else -1]
        remedy = (
            f"Replace each {wrong} in tune.models with {needed}"
            if name.endswith(wrong)
            else f"Name a {needed.lower()}"
        )
        raise params_error(
            key,
            f"{name} does not suit the {target.task} target {target.column!r}. {remedy}, or change "
            "target.task.",
        )
    weights = getattr(estimator, "class_weight", None)
    for label in weights if isinstance(weights, dict) else ():
        if str(label) not in target.names:
            hint = suggest(label, target.names)
            raise params_error(key, f"class_weight names no class {label!r}. {hint}")


def _points(name: str, spec: ModelSpec, params: TuneParams, seed: int) -> list[dict[str, Any]]:
    grid = dict(sorted(spec.grid.items()))
    lists = {key: values for key, values in grid.items() if isinstance(values, list)}
    size = math.prod(map(len, lists.values())) if lists == grid else math.inf
    key = f"tune.models.{name}.grid"
    if params.search == "grid" and lists != grid:
        raise params_error(key, "a range needs tune.search to be random or race.")
    drawn = size == math.inf or (params.search == "random" and size > params.trials)
    if (count := params.trials if drawn else size) > MOST_POINTS:
        raise params_error(
            key, f"{count:,} points are past the limit of {MOST_POINTS:,}. Try tune.search: random."
        )
    if not drawn:
        return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
    # Each model has its own stream, so adding a model or trials leaves earlier draws as they were.
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
    points: dict[str, dict[str, Any]] = {}
    for _ in range(50 * params.trials):
        point = {key: _draw(values, rng) for key, values in grid.items()}
        points[repr(point)] = point
        if len(points) == params.trials:
            break
    return list(points.values())


def _draw(values: Range | list[Any], rng: np.random.Generator) -> Any:
    if isinstance(values, list):
        return values[rng.integers(len(values))]
    if values.scale == "integer":
        return int(rng.integers(math.ceil(values.low), math.floor(values.high) + 1))
    if values.scale == "log":
        drawn = math.exp(rng.uniform(math.log(values.low), math.log(values.high)))
    else:
        drawn = rng.uniform(values.low, values.high)
    return min(max(float(f"{drawn:.4g}"), values.low), values.high)

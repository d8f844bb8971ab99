"""Score several candidates from one fit, with exactly the results of fitting each.

A shortcut takes estimators that differ only in its `varied` params, and gives each one's
probabilities or values on the validation rows.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tabstudy.fitting.neighbours import share_neighbours
from tabstudy.fitting.problem import Matrices
from tabstudy.fitting.trees import is_plain_tree, share_forests, share_trees


class Shortcut(NamedTuple):
    varied: tuple[str, ...]
    run: Callable[[Sequence[Any], Matrices], list[np.ndarray]]


def _largest(models: Sequence[Any], size: str, data: Matrices) -> tuple[Any, list[int]]:
    sizes = [getattr(model, size) for model in models]
    return models[int(np.argmax(sizes))].fit(data.X, data.y), sizes


def _share_stages(size: str, models: Sequence[Any], data: Matrices) -> list[np.ndarray]:
    """A model that stopped early by itself is also every larger model."""
    model, sizes = _largest(models, size, data)
    stages = model.staged_predict_proba if data.classes else model.staged_predict
    found = {}
    for count, outputs in enumerate(stages(data.valid_X), 1):
        if count in sizes:
            found[count] = outputs.copy()
    return [found.get(wanted, outputs) for wanted in sizes]


def _share_lightgbm(models: Sequence[Any], data: Matrices) -> list[np.ndarray]:
    model, sizes = _largest(models, "n_estimators", data)
    outputs = model.predict_proba if data.classes else model.predict
    return [outputs(data.valid_X, num_iteration=size) for size in sizes]


def _is_count(value: object, least: int = 1) -> bool:
    return type(value) is int and value >= least


def find_shortcut(estimator: Any) -> Shortcut | None:
    """Only the libraries' own classes qualify, since a subclass may fit in another way."""
    library = type(estimator).__module__.partition(".")[0]
    family = type(estimator).__name__.removesuffix("Classifier").removesuffix("Regressor")
    if not _is_count(getattr(estimator, "random_state", 0), 0):
        return None
    match library, family:
        case "sklearn", "RandomForest" | "ExtraTrees" if _is_count(estimator.n_estimators):
            return Shortcut(("n_estimators",), share_forests)
        case "sklearn", "GradientBoosting" if _is_count(estimator.n_estimators):
            return Shortcut(("n_estimators",), partial(_share_stages, "n_estimators"))
        case "sklearn", "HistGradientBoosting" if _is_count(estimator.max_iter):
            return Shortcut(("max_iter",), partial(_share_stages, "max_iter"))
        case "lightgbm", "LGBM" if _is_count(estimator.n_estimators) and _only_adds(estimator):
            return Shortcut(("n_estimators",), _share_lightgbm)
        case "sklearn", "KNeighbors" if _is_count(estimator.n_neighbors):
            known = estimator.weights in ("uniform", "distance")
            return Shortcut(("n_neighbors", "weights"), share_neighbours) if known else None
        case "sklearn", "DecisionTree" | "ExtraTree" if is_plain_tree(estimator) and _has_limits(
            estimator
        ):
            return Shortcut(("max_depth", "min_samples_split"), share_trees)
    return None


def _only_adds(model: Any) -> bool:
    """DART rescales earlier trees, and LightGBM has other names for it and for the rounds."""
    aliases = (
        "boost",
        "num_iter",
        "n_iter",
        "num_tree",
        "num_round",
        "num_boost",
        "nround",
        "max_iter",
    )
    given = model.get_params()
    return given.pop("boosting_type") == "gbdt" and not any(
        key.startswith(aliases) for key in given
    )


def _has_limits(tree: Any) -> bool:
    depth_is_sound = tree.max_depth is None or _is_count(tree.max_depth)
    return depth_is_sound and _is_count(tree.min_samples_split, 2)

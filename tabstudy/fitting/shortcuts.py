"""Score several candidates from one fit, with exactly the results of fitting each.

A shortcut takes estimators that differ only in its `varied` params, and gives each one's
probabilities or values on the validation rows.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tabstudy.fitting.problem import Matrices

Run = Callable[[Sequence[Any], Matrices], list[tuple[Any, np.ndarray]]]


class Shortcut(NamedTuple):
    """`run` gives, for each estimator, the fitted one that stood in for it and its outputs."""

    varied: tuple[str, ...]
    run: Run


def _outputs(estimator: Any, X: Any, data: Matrices, **options: Any) -> np.ndarray:
    return (estimator.predict_proba if data.classes else estimator.predict)(X, **options)


def _largest(estimators: Sequence[Any], size: str, data: Matrices) -> tuple[Any, list[int]]:
    sizes = [getattr(estimator, size) for estimator in estimators]
    return estimators[int(np.argmax(sizes))].fit(data.X, data.y), sizes


def _forests(estimators: Sequence[Any], data: Matrices) -> list[tuple[Any, np.ndarray]]:
    """Trees draw their seeds in turn, so a smaller forest is the start of a larger one."""
    forest, sizes = _largest(estimators, "n_estimators", data)
    valid = data.valid_X.astype(np.float32)
    total, means = 0, {}
    for count, tree in enumerate(forest.estimators_, 1):
        total = total + _outputs(tree, valid, data, check_input=False)
        if count in sizes:
            means[count] = total / count
    return [(forest, means[size]) for size in sizes]


def _staged(size: str) -> Shortcut:
    def run(estimators: Sequence[Any], data: Matrices) -> list[tuple[Any, np.ndarray]]:
        """A model that stopped early by itself is also every larger model."""
        model, sizes = _largest(estimators, size, data)
        stages = model.staged_predict_proba if data.classes else model.staged_predict
        found = {}
        for count, outputs in enumerate(stages(data.valid_X), 1):
            if count in sizes:
                found[count] = outputs.copy()
        return [(model, found.get(size, outputs)) for size in sizes]

    return Shortcut((size,), run)


def _lightgbm(estimators: Sequence[Any], data: Matrices) -> list[tuple[Any, np.ndarray]]:
    model, sizes = _largest(estimators, "n_estimators", data)
    return [(model, _outputs(model, data.valid_X, data, num_iteration=size)) for size in sizes]


def _neighbours(estimators: Sequence[Any], data: Matrices) -> list[tuple[Any, np.ndarray]]:
    """One query for the most neighbours serves every smaller number."""
    model = estimators[0].fit(data.X, data.y)
    most = max(estimator.n_neighbors for estimator in estimators)
    if 2 * (most + 1) >= len(data.y):
        raise ValueError("scikit-learn picks another search algorithm for so many neighbours.")
    distances, rows = model.kneighbors(data.valid_X, most + 1)
    if data.classes:
        votes = (data.y[rows][:, :, None] == model.classes_).astype(np.float64)
    else:
        votes = data.y[rows][:, :, None]
    settings = [(estimator.n_neighbors, estimator.weights) for estimator in estimators]
    results = []
    for k, weighting in settings:
        weights = np.ones_like(distances[:, :k])
        if weighting == "distance":
            exact = distances[:, :k] == 0
            weights = np.where(exact.any(axis=1, keepdims=True), exact, 1 / distances[:, :k])
        total = (votes[:, :k] * weights[:, :, None]).sum(axis=1)
        if data.classes:
            outputs = total / total.sum(axis=1, keepdims=True)
        else:
            outputs = total[:, 0] / weights.sum(axis=1)
        # Which of two equally distant rows is the k-th depends on k, so ask again for those.
        tied = np.flatnonzero(distances[:, k] - distances[:, k - 1] <= 1e-9 * distances[:, k])
        if len(tied):
            model.set_params(n_neighbors=k, weights=weighting)
            outputs[tied] = _outputs(model, data.valid_X[tied], data)
        results.append((model, outputs))
    return results


class _Grown(NamedTuple):
    """A tree, and the extremes among the nodes that it tried to split."""

    tree: Any
    outputs: np.ndarray
    deepest: float
    smallest: float

    def equals(self, other: Any) -> bool:
        """Stricter limits that stop no node leave every split and random draw as it was."""
        return bool(
            self.deepest < _depth_limit(other) <= _depth_limit(self.tree)
            and self.smallest >= other.min_samples_split >= self.tree.min_samples_split
        )


def _depth_limit(tree: Any) -> float:
    return tree.max_depth or np.inf


def _trees(estimators: Sequence[Any], data: Matrices) -> list[tuple[Any, np.ndarray]]:
    X, valid = data.X.astype(np.float32, order="F"), data.valid_X.astype(np.float32)
    grown: list[_Grown] = []
    results = {}
    for tree in sorted(estimators, key=lambda tree: (-_depth_limit(tree), tree.min_samples_split)):
        same = next((found for found in grown if found.equals(tree)), None)
        if same is None:
            nodes = tree.fit(X, data.y, check_input=False).tree_
            depths, sizes = nodes.compute_node_depths() - 1, nodes.n_node_samples
            tried = (depths < _depth_limit(tree)) & (sizes >= tree.min_samples_split)
            tried &= (nodes.impurity > 0) | (nodes.children_left > 0)
            outputs = _outputs(tree, valid, data, check_input=False)
            same = _Grown(
                tree, outputs, depths[tried].max(initial=0), sizes[tried].min(initial=len(X))
            )
            grown.append(same)
        results[id(tree)] = (same.tree, same.outputs)
    return [results[id(tree)] for tree in estimators]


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
            return Shortcut(("n_estimators",), _forests)
        case "sklearn", "GradientBoosting" if _is_count(estimator.n_estimators):
            return _staged("n_estimators")
        case "sklearn", "HistGradientBoosting" if _is_count(estimator.max_iter):
            return _staged("max_iter")
        case "lightgbm", "LGBM" if _is_count(estimator.n_estimators) and _only_adds(estimator):
            return Shortcut(("n_estimators",), _lightgbm)
        case "sklearn", "KNeighbors" if _is_count(estimator.n_neighbors):
            known = estimator.weights in ("uniform", "distance")
            return Shortcut(("n_neighbors", "weights"), _neighbours) if known else None
        case "sklearn", "DecisionTree" | "ExtraTree" if _grows_depth_first(estimator):
            return Shortcut(("max_depth", "min_samples_split"), _trees)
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


def _grows_depth_first(tree: Any) -> bool:
    """Pruning would hide nodes that were tried. Poisson's checks are among those skipped."""
    return (
        tree.max_leaf_nodes is None
        and tree.ccp_alpha == 0
        and tree.criterion != "poisson"
        and (tree.max_depth is None or _is_count(tree.max_depth))
        and _is_count(tree.min_samples_split, 2)
    )

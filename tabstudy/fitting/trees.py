"""Shared fits for decision trees and forests.

On a small table, half of a tree's `fit` is spent checking its input and its params. So the params
are checked once, by a fit on a few rows, and scikit-learn's own builder then grows the trees. That
builder is private: tests hold its results equal to the public ones, and the dependency is bounded.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from sklearn.tree._classes import CRITERIA_CLF, CRITERIA_REG, DENSE_SPLITTERS
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree
from sklearn.utils.class_weight import compute_sample_weight

from tabstudy.fitting.problem import Matrices

UNLIMITED = np.iinfo(np.int32).max


def is_plain_tree(estimator: Any) -> bool:
    """Whether a tree, or a forest's trees, use only what `_Grower` passes on."""
    return (
        estimator.max_leaf_nodes is estimator.monotonic_cst is None
        and estimator.ccp_alpha == estimator.min_weight_fraction_leaf == 0
        and estimator.criterion != "poisson"  # its targets must be checked
        and type(estimator.min_samples_split) is type(estimator.min_samples_leaf) is int
    )


class _Grower:
    def __init__(self, estimator: Any, data: Matrices) -> None:
        checked = copy(estimator)
        if hasattr(checked, "n_estimators"):
            checked.n_estimators = 1
        present, first_rows, codes = np.unique(data.y, return_index=True, return_inverse=True)
        few = first_rows if data.classes else slice(2)
        checked.fit(data.X[few], data.y[few])
        self.like = getattr(checked, "estimators_", [checked])[0]
        self.X = data.X.astype(np.float32, order="F")
        self.y = np.ascontiguousarray((codes if data.classes else data.y)[:, None], np.float64)
        self.outputs = np.array([len(present) if data.classes else 1], dtype=np.intp)
        self.classes = bool(data.classes)
        self.random = np.random.RandomState(0)

    def grow(self, limits: Any, seed: int, weights: np.ndarray | None) -> Any:
        like, leaf = self.like, self.like.min_samples_leaf
        if self.classes:
            criterion = CRITERIA_CLF[like.criterion](1, self.outputs)
        else:
            criterion = CRITERIA_REG[like.criterion](1, len(self.y))
        self.random.seed(seed)
        splitter = DENSE_SPLITTERS[like.splitter](
            criterion, like.max_features_, leaf, 0, self.random, None
        )
        smallest, depth = max(limits.min_samples_split, 2 * leaf), limits.max_depth or UNLIMITED
        builder = DepthFirstTreeBuilder(
            splitter, smallest, leaf, 0, depth, like.min_impurity_decrease
        )
        tree = Tree(self.X.shape[1], self.outputs, 1)
        builder.build(tree, self.X, self.y, weights, None)
        return tree


def _outputs(tree: Any, valid: np.ndarray, data: Matrices) -> np.ndarray:
    return tree.predict(valid) if data.classes else tree.predict(valid)[:, 0]


def _forest_trees(forest: Any, data: Matrices) -> Iterator[Any]:
    weighted = getattr(forest, "class_weight", None) or forest.max_samples
    if weighted or forest.oob_score or not is_plain_tree(forest):
        yield from (tree.tree_ for tree in forest.fit(data.X, data.y).estimators_)
        return
    grower, rows = _Grower(forest, data), len(data.y)
    seeds = np.random.RandomState(forest.random_state)
    for _ in range(forest.n_estimators):
        seed, weights = seeds.randint(UNLIMITED), None
        if forest.bootstrap:
            grower.random.seed(seed)
            weights = np.bincount(grower.random.randint(0, rows, rows), minlength=rows) * 1.0
        yield grower.grow(forest, seed, weights)


def share_forests(forests: Sequence[Any], data: Matrices) -> list[np.ndarray]:
    """Trees draw their seeds in turn, so a smaller forest is the start of a larger one."""
    sizes, valid = [forest.n_estimators for forest in forests], data.valid_X.astype(np.float32)
    total, means = np.zeros(()), {}
    for count, tree in enumerate(_forest_trees(forests[int(np.argmax(sizes))], data), 1):
        total = total + _outputs(tree, valid, data)
        if count in sizes:
            means[count] = total / count
    return [means[size] for size in sizes]


class _Grown(NamedTuple):
    """A tree's limits, and the extremes among the nodes that it tried to split."""

    limits: Any
    outputs: np.ndarray
    deepest: int
    smallest: int

    def equals(self, other: Any) -> bool:
        """Stricter limits that stop no node leave every split and random draw as it was."""
        return bool(
            self.deepest < _depth(other) <= _depth(self.limits)
            and self.smallest >= other.min_samples_split >= self.limits.min_samples_split
        )


def _depth(tree: Any) -> int:
    return tree.max_depth or UNLIMITED


def share_trees(trees: Sequence[Any], data: Matrices) -> list[np.ndarray]:
    grower, valid = _Grower(trees[0], data), data.valid_X.astype(np.float32)
    by_class = getattr(trees[0], "class_weight", None)
    weights = compute_sample_weight(by_class, data.y) if by_class else None
    grown: list[_Grown] = []
    for limits in sorted(trees, key=lambda tree: (-_depth(tree), tree.min_samples_split)):
        if not any(found.equals(limits) for found in grown):
            tree = grower.grow(limits, limits.random_state, weights)
            depths, sizes = tree.compute_node_depths() - 1, tree.n_node_samples
            tried = (depths < _depth(limits)) & (sizes >= limits.min_samples_split)
            tried &= (tree.impurity > 0) | (tree.children_left > 0)
            extremes = depths[tried].max(initial=0), sizes[tried].min(initial=UNLIMITED)
            grown.append(_Grown(limits, _outputs(tree, valid, data), *extremes))
    return [next(found.outputs for found in grown if found.equals(tree)) for tree in trees]

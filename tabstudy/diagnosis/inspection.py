"""What a fitted model holds: importances, coefficients, or a tree."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.text import rounded
from tabstudy.diagnosis.inference import inference
from tabstudy.fitting.problem import Problem
from tabstudy.prediction.predictor import Fitted

INTERCEPT = "(intercept)"


def importances(fitted: Fitted) -> pd.DataFrame | None:
    """A tree model's own importances, summed by the table's columns and averaged over folds."""
    if not hasattr(fitted.pipelines[0][1], "feature_importances_"):
        return None
    parts = [
        pd.Series(estimator.feature_importances_).groupby(np.array(preprocessor.sources_)).sum()
        for preprocessor, estimator in fitted.pipelines
    ]
    total = pd.concat(parts, axis="columns").sum(axis="columns")
    shares = (total / (total.sum() or 1)).sort_values(ascending=False, kind="stable")
    return shares.rename_axis("column").reset_index(name="importance")


def coefficients(fitted: Fitted, problem: Problem) -> pd.DataFrame | None:
    """`scaled` is as the model saw its inputs; `coefficient` is in the user's units."""
    if not hasattr(fitted.pipelines[0][1], "coef_"):
        return None
    parts, target = [], problem.target
    for preprocessor, estimator in fitted.pipelines:
        weights = estimator.coef_
        weights = np.atleast_2d(weights.toarray() if hasattr(weights, "toarray") else weights)
        labels = [target.names[code] for code in getattr(estimator, "classes_", [])] or [
            target.column
        ]
        labels = labels[-1:] if len(labels) == 2 else labels
        if len(labels) != len(weights) or (len(labels) > 1 and hasattr(estimator, "n_support_")):
            return None  # one row for each pair of classes
        intercepts = np.broadcast_to(getattr(estimator, "intercept_", 0.0), len(weights))
        centre, spread = preprocessor.original_units() or (np.nan, np.nan)
        for label, row, intercept in zip(labels, weights, intercepts, strict=True):
            table = {
                "predicts": label,
                "term": [INTERCEPT, *preprocessor.names_],
                "coefficient": [intercept - (row * centre / spread).sum(), *row / spread],
                "scaled": [intercept, *row],
            }
            parts.append(pd.DataFrame(table))
    summed = pd.concat(parts).groupby(["predicts", "term"], sort=False).sum(min_count=1)
    found = (summed / len(fitted.pipelines)).reset_index()
    if target.task == "binary" and hasattr(estimator, "predict_proba"):
        found["odds_ratio"] = np.exp(found["coefficient"].clip(upper=700))
    if len(parts) == 1:  # one refit, on all the training rows
        estimates = found["coefficient"].to_numpy()
        found = found.assign(
            **inference(preprocessor, estimator, problem.features, problem.y, estimates)
        )
    return found


class TreeNode(NamedTuple):
    """`question` is empty at a leaf. The first child answers yes."""

    question: str
    rows: int
    # The class shares, or the mean.
    value: np.ndarray
    children: list["TreeNode"]


def tree_nodes(fitted: Fitted, target: Target, depth: int) -> TreeNode | None:
    preprocessor, estimator = fitted.pipelines[0]
    tree: Any = getattr(estimator, "tree_", None)
    if tree is None:
        return None
    width = len(preprocessor.names_)
    centre, spread = preprocessor.original_units() or (np.zeros(width), np.ones(width))

    def node(at: int, level: int) -> TreeNode:
        value = tree.value[at][0]
        if target.classes:
            value = np.bincount(estimator.classes_, value, len(target.classes))
        if tree.children_left[at] < 0:
            return TreeNode("", tree.n_node_samples[at], value, [])
        column = tree.feature[at]
        name, source = preprocessor.names_[column], preprocessor.sources_[column]
        children = [tree.children_left[at], tree.children_right[at]]
        if name.startswith(f"{source} = ") or name.endswith(" is missing"):
            question, children = name, children[::-1]
        else:
            cut = tree.threshold[at] * spread[column] + centre[column]
            question = f"{name} ≤\u00a0{rounded(cut)}"
        below = [node(child, level + 1) for child in children] if level < depth else []
        return TreeNode(question, tree.n_node_samples[at], value, below)

    return node(0, 0)

"""The tables behind the figures of an evaluation."""

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_curve, roc_curve

from tabstudy.columns.target import Target
from tabstudy.scoring.predictions import Prediction

MOST_POINTS = 300
CALIBRATION_BINS = 10


def confusion(y: np.ndarray, predicted: np.ndarray, target: Target) -> pd.DataFrame:
    """Rows are true classes and columns predicted ones."""
    size = len(target.classes)
    counts = np.bincount(y * size + predicted, minlength=size**2).reshape(size, size)
    return pd.DataFrame(counts, target.names, target.names)


def per_class(counts: pd.DataFrame) -> pd.DataFrame:
    right = pd.Series(np.diag(counts), counts.index)
    rows, predicted = counts.sum(axis="columns"), counts.sum()
    others = rows.sum() - rows
    table = {
        "rows": rows,
        "precision": right / predicted,
        "recall": right / rows,
        "specificity": 1 - (predicted - right) / others,
    }
    return pd.DataFrame(table).rename_axis("class").reset_index()


def thinned(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[np.unique(np.linspace(0, len(table) - 1, MOST_POINTS).round().astype(int))]


def class_curves(y: np.ndarray, found: Prediction, target: Target) -> dict[str, pd.DataFrame]:
    """Each class against the rest; of two classes, the positive one. Empty for regression."""
    columns = {
        "roc": ["false_positive_rate", "true_positive_rate"],
        "precision_recall": ["recall", "precision"],
        "calibration": ["predicted", "observed"],
    }
    parts = {name: [pd.DataFrame(columns=[*pair, "class"])] for name, pair in columns.items()}
    for code, label in list(enumerate(target.names))[target.task == "binary" :]:
        positive, scores = y == code, found.outputs[:, code]
        if 0 < positive.sum() < len(y):
            precision, recall, _ = precision_recall_curve(positive, scores, drop_intermediate=True)
            curves = [roc_curve(positive, scores)[:2], (recall[::-1], precision[::-1])]
            for name, curve in zip(columns, [*curves, _calibration(positive, scores)], strict=True):
                table = pd.DataFrame(dict(zip(columns[name], curve, strict=True)))
                parts[name].append(thinned(table).assign(**{"class": label}))
    return {name: pd.concat(found[1:] or found, ignore_index=True) for name, found in parts.items()}


def mean_curve(curves: pd.DataFrame) -> pd.DataFrame:
    """One line for DVC to overlay: the positive class's, or the mean of the classes'."""
    x, y = curves.columns[:2]
    if "class" not in curves or curves["class"].nunique() <= 1:
        return curves[[x, y]]
    grid = np.linspace(0, 1, 101)
    lines = [np.interp(grid, curve[x], curve[y]) for _, curve in curves.groupby("class")]
    return pd.DataFrame({x: grid, y: np.mean(lines, axis=0)})


def _calibration(positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bins of equal numbers of rows, at least about 15 each."""
    count = int(np.clip(len(scores) // 15, 2, CALIBRATION_BINS))
    bins = np.searchsorted(np.quantile(scores, np.linspace(0, 1, count + 1)[1:-1]), scores)
    means = pd.DataFrame({"score": scores, "share": positive}).groupby(bins).mean()
    return means["score"].to_numpy(), means["share"].to_numpy()

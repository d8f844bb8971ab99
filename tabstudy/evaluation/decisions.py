"""The decision threshold and the prediction interval, from out-of-fold predictions."""

import math

import numpy as np
import pandas as pd

from tabstudy.evaluation.params import EvaluateParams


def threshold_table(y: np.ndarray, scores: np.ndarray, thresholds: np.ndarray) -> pd.DataFrame:
    """What follows from predicting the positive class above each threshold."""
    positives, negatives = np.sort(scores[y == 1]), np.sort(scores[y == 0])
    missed = np.searchsorted(positives, thresholds, side="right")
    cleared = np.searchsorted(negatives, thresholds, side="right")
    caught, alarms = len(positives) - missed, len(negatives) - cleared
    return pd.DataFrame(
        {
            "threshold": thresholds,
            "accuracy": (caught + cleared) / len(y),
            "recall": caught / max(len(positives), 1),
            "specificity": cleared / max(len(negatives), 1),
            "f1": 2 * caught / np.maximum(2 * caught + missed + alarms, 1),
            "false_positives": alarms,
            "false_negatives": missed,
        }
    )


def choose_threshold(y: np.ndarray, scores: np.ndarray, params: EvaluateParams) -> float:
    if not isinstance(params.threshold, str):
        return params.threshold
    # Halfway between neighbouring scores, and just outside them for "all" and "none".
    values = np.unique(scores)
    cuts = np.concatenate([[values[0] - 1e-9], (values[1:] + values[:-1]) / 2, [values[-1]]])
    table = threshold_table(y, scores, cuts)
    merit = {
        "roc": table["recall"] + table["specificity"],
        "f1": table["f1"],
        "recall": table["threshold"].where(table["recall"] >= params.recall, -np.inf),
        "cost": -params.false_positive_cost * table["false_positives"]
        - params.false_negative_cost * table["false_negatives"],
    }[params.threshold].to_numpy()
    best = cuts[merit == merit.max()]
    return float(best[np.abs(best - 0.5).argmin()])


def conformal_margin(y: np.ndarray, predicted: np.ndarray, coverage: float) -> float:
    """The error that a new row exceeds with probability 1 - coverage, or else the largest seen."""
    errors = np.sort(np.abs(y - predicted))
    return float(errors[min(math.ceil((len(errors) + 1) * coverage), len(errors)) - 1])

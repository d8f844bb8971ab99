"""Score predictions against the truth, beside the baseline."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.evaluation.breakdown import class_curves, confusion, per_class, thinned
from tabstudy.evaluation.decisions import threshold_table
from tabstudy.evaluation.intervals import score_table
from tabstudy.prediction.model import Model
from tabstudy.scoring.metrics import reported_metrics
from tabstudy.scoring.predictions import Prediction, from_scored_table, to_scored_table


@dataclass
class Evaluation:
    target: Target
    # "test" or "out-of-fold"
    scored_on: str
    # A row for each scored row, under its index: the truth, the prediction and its unit.
    predictions: pd.DataFrame
    scores: pd.DataFrame
    curves: dict[str, pd.DataFrame]
    # At the model's threshold and, if that is another, at 0.5.
    confusions: dict[float, pd.DataFrame]
    threshold: float
    # From out-of-fold predictions, on which the threshold was chosen.
    thresholds: pd.DataFrame | None
    # The share of true values inside a regression's prediction intervals.
    coverage: float | None

    @property
    def metrics(self) -> dict[str, Any]:
        scores = dict(zip(self.scores["metric"], self.scores["score"], strict=True))
        source = {} if self.scored_on == "test" else {"scored_on": self.scored_on}
        chosen = None if self.threshold == 0.5 else self.threshold
        return scores | {"threshold": chosen, "coverage": self.coverage} | source

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"scores": self.scores}
        for counts in list(self.confusions.values())[:1]:
            tables["classes"] = per_class(counts)
            labelled = counts.add_prefix("predicted ").rename_axis("true class")
            tables["confusion"] = labelled.reset_index()
        if self.thresholds is not None:
            tables["thresholds"] = self.thresholds
        return tables


def scores_beside_baseline(
    model: Model, y: np.ndarray, found: Prediction, units: np.ndarray, seed: int
) -> pd.DataFrame:
    metrics = reported_metrics(model.target.task, model.metric)
    baseline = model.baseline.take(np.zeros(len(y), dtype=int))
    table = score_table(metrics, y, found, units, seed)
    return table.assign(baseline=[metric(y, baseline) for metric in metrics])


def evaluate(
    model: Model, test: pd.DataFrame, out_of_fold: pd.DataFrame, units: pd.DataFrame, seed: int
) -> Evaluation:
    """Without test rows, the out-of-fold predictions are scored. `units` covers the scored rows."""
    target = model.target
    held_y, held = from_scored_table(out_of_fold, target)
    if len(test):
        y, found = target.encode(test), model.predictor.predict_in_parallel(test)
    else:
        y, found, units = held_y, held, units.loc[out_of_fold.index]
    decided = model.decide(found)
    # A moment is not an entity: resampling a few whole years would say little.
    groups = np.arange(len(y)) if "time" in units else units.iloc[:, 0].to_numpy()
    curves = class_curves(y, found, target)
    points = pd.DataFrame({"true": y, "predicted": found.point}).sort_values("true", kind="stable")
    curves["predicted"] = points[:0] if target.classes else thinned(points)
    cuts = {model.threshold: decided, 0.5: found} if target.classes else {}
    binary = target.task == "binary"
    return Evaluation(
        target,
        "test" if len(test) else "out-of-fold",
        to_scored_table(y, decided, target).set_axis(units.index).assign(unit=groups),
        scores_beside_baseline(model, y, decided, groups, seed),
        curves,
        {cut: confusion(y, made.point, target) for cut, made in cuts.items()},
        model.threshold,
        threshold_table(held_y, held.outputs[:, 1], np.linspace(0, 1, 101)) if binary else None,
        None if target.classes else model.coverage(y, found.point),
    )

"""Fold scores at a run's decision threshold, which `tune` knows nothing of."""

from collections.abc import Sequence

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.evaluation.decisions import choose_threshold
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.scoring.metrics import Metric
from tabstudy.scoring.predictions import from_scored_table


def scores_at_threshold(
    out_of_fold: pd.DataFrame, target: Target, params: EvaluateParams, metrics: Sequence[Metric]
) -> pd.DataFrame:
    """A row for each fold. A rule chooses each fold's threshold on the other folds."""
    y, found = from_scored_table(out_of_fold, target)
    rows = []
    for fold in sorted(out_of_fold["fold"].unique()):
        held = out_of_fold["fold"].to_numpy() == fold
        threshold = choose_threshold(y[~held], found.outputs[~held, 1], params)
        decided = found.take(held).decided(threshold)
        rows.append({"fold": fold} | {metric.name: metric(y[held], decided) for metric in metrics})
    return pd.DataFrame(rows)

"""The paired difference in each metric between two runs. Rows that differ are not paired."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.evaluation.intervals import bootstrap, middle_95
from tabstudy.scoring.metrics import Metric
from tabstudy.scoring.paired import Difference, fold_difference
from tabstudy.scoring.predictions import from_scored_table

SEED = 0


class Compared(NamedTuple):
    metric: Metric
    first: float
    second: float
    # The second less the first, or None where they were scored on different rows.
    difference: Difference | None


def compare_folds(
    first: pd.DataFrame, second: pd.DataFrame, metrics: Sequence[Metric]
) -> list[Compared]:
    """Each table has a row for each fold, as `tune` writes it."""
    paired, ratio = first["rows"].equals(second["rows"]), first["held_ratio"].mean()
    found = []
    for metric in metrics:
        if metric.name in first and metric.name in second:
            a, b = first[metric.name], second[metric.name]
            gap = fold_difference(a.to_numpy(), b.to_numpy(), ratio) if paired else None
            found.append(Compared(metric, a.mean(), b.mean(), gap))
    return found


def compare_rows(
    tables: Sequence[pd.DataFrame], targets: Sequence[Target], metrics: Sequence[Metric]
) -> list[Compared]:
    """Each table has a row for each scored row, as `evaluate` writes it."""
    first, second = (table.sort_index() for table in tables)
    (y, a), (other_y, b) = map(from_scored_table, (first, second), targets)
    scores = [(metric, metric(y, a), metric(other_y, b)) for metric in metrics]
    if targets[0] != targets[1] or not first["truth"].equals(second["truth"]):
        return [Compared(*entry, None) for entry in scores]
    units = min(first["unit"], second["unit"], key=pd.Series.nunique).to_numpy()
    gaps = bootstrap(metrics, y, b, units, SEED) - bootstrap(metrics, y, a, units, SEED)
    return [
        Compared(metric, before, after, Difference(after - before, *middle_95(drawn)))
        for (metric, before, after), drawn in zip(scores, gaps.T, strict=True)
    ]

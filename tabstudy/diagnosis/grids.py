"""Read the shape of a search from its table of trials."""

from typing import Any

import numpy as np
import pandas as pd

from tabstudy.core import yaml12

MOST_SWEPT, MOST_MAPPED = 12, 25


def _points(trials: pd.DataFrame) -> pd.DataFrame:
    """Each trial's params, as they are spelled in params.yaml."""
    parsed = map(yaml12.parse, trials["params"])
    spelled = [{name: yaml12.inline(value) for name, value in point.items()} for point in parsed]
    return pd.DataFrame(spelled, trials.index)


def _in_order(spellings: pd.Series) -> list[str]:
    """Numbers rise. Other values follow them, in the order of the grid."""

    def place(spelling: str) -> float:
        value = yaml12.parse(spelling)
        return value if type(value) in (int, float) else np.inf

    return sorted(spellings.unique(), key=place)


def swept_values(trials: pd.DataFrame, best: dict[str, Any]) -> dict[str, list[Any]]:
    """The values that one model's search tried for each param, thinned if they are many."""
    sweeps = {}
    for name, spellings in _points(trials).items():
        if len(values := _in_order(spellings)) > 1:
            kept = set(np.linspace(0, len(values) - 1, MOST_SWEPT).round().astype(int))
            kept.add(values.index(yaml12.inline(best[str(name)])))
            sweeps[str(name)] = [yaml12.parse(values[at]) for at in sorted(kept)]
    return sweeps


def heat_map(trials: pd.DataFrame, sign: int) -> pd.DataFrame | None:
    """The best score at each pair of values of two params: those with many values and effect."""
    trials = trials[trials["status"].str.startswith("complete")]
    points, merit = _points(trials), sign * trials["score"]
    names = [name for name in points if 1 < points[name].nunique() <= MOST_MAPPED]
    if len(names) < 2:
        return None
    names.sort(
        key=lambda name: (points[name].nunique() < 3, -merit.groupby(points[name]).mean().std())
    )
    down, across = names[:2]
    best = sign * merit.groupby([points[down], points[across]]).max().unstack()
    return best.reindex(index=_in_order(points[down]), columns=_in_order(points[across]))

"""Slice a column into a few groups, and rank columns by what their slices say of the target."""

from itertools import pairwise

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import as_numbers, kind_of
from tabstudy.columns.target import Target
from tabstudy.core.text import rounded

MOST_LEVELS, RANKED_ROWS = 30, 20_000
OTHER = "(other)"


def slices_of(column: pd.Series, bins: int) -> pd.Series:
    """Label each row with its level, or with the range or only value of its quantile bin."""
    kind = kind_of(column)
    if kind in ("category", "text"):
        codes, levels = pd.factorize(column, sort=True)
        common = np.sort(np.argsort(-np.bincount(codes + 1)[1:], kind="stable")[:MOST_LEVELS])
        places = np.full(len(levels) + 1, len(common))
        places[common], places[-1] = np.arange(len(common)), len(common) + 1
        codes, labels = places[codes], [*map(str, levels[common]), OTHER]
    else:
        values = as_numbers(column)
        codes, labels = _binned(values, bins, dates=kind == "date")
    return pd.Series(np.array([*labels, "(missing)"], dtype=object)[codes], column.index)


def _binned(values: np.ndarray, bins: int, *, dates: bool) -> tuple[np.ndarray, list[str]]:
    known = values[~np.isnan(values)]
    if not len(known):
        return np.zeros(len(values), dtype=int), []
    edges = np.unique(np.quantile(known, np.linspace(0, 1, bins + 1)[1:-1], method="lower"))
    names = [_name(edge, dates=dates) for edge in edges]
    labels = [
        f"up to {names[0]}",
        *(f"{low} to {high}" for low, high in pairwise(names)),
        f"over {names[-1]}",
    ]
    codes = np.where(np.isnan(values), len(labels), np.searchsorted(edges, values))
    for at in range(len(labels)):
        if len(inside := values[codes == at]) and not np.ptp(inside):
            labels[at] = _name(inside[0], dates=dates)
    return codes, labels


def _name(value: float, *, dates: bool) -> str:
    return f"{pd.Timestamp(value, unit='D'):%Y-%m-%d}" if dates else rounded(value, 5)


def rank_columns(table: pd.DataFrame, y: np.ndarray, target: Target) -> list[str]:
    return explained_shares(table, y, target).index.tolist()


def explained_shares(table: pd.DataFrame, y: np.ndarray, target: Target) -> pd.Series:
    """The adjusted share of the target's variance between each column's slices, largest first."""
    rows = np.random.default_rng(0).permutation(len(y))[:RANKED_ROWS]
    table, y = table.iloc[rows], y[rows]
    goals = 1.0 * (y[:, None] == np.argsort(-np.bincount(y))[:10]) if target.classes else y[:, None]
    goals = goals - goals.mean(axis=0)
    total = (goals**2).sum()

    def unexplained(name: str) -> float:
        codes = pd.factorize(slices_of(table[name], 8))[0]
        counts = np.bincount(codes)
        between = sum((np.bincount(codes, goal) ** 2 / counts).sum() for goal in goals.T)
        return float((total - between) / max(len(y) - len(counts), 1e-9))

    left = pd.Series(list(map(unexplained, table.columns)), table.columns, float)
    return 1 - left.sort_values(kind="stable") * (len(y) - 1) / total

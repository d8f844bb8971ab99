"""The units that a split may not divide: an entity's rows, a moment's rows, or copies of a row."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tabstudy.columns.kinds import as_floats, is_whole, kind_of
from tabstudy.core.errors import params_error
from tabstudy.core.text import counted
from tabstudy.splitting.params import SplitParams

# Equal rows count as copies when they are this many times commoner than chance would make them.
BEYOND_CHANCE = 2


class Found(NamedTuple):
    # Each row's unit, numbered from 0 in order of time or else of first appearance.
    units: np.ndarray
    # Where the units could not hold them together: one number for the copies of each row.
    loose_copies: np.ndarray | None = None


def find_units(table: pd.DataFrame, target: str, params: SplitParams) -> Found:
    if params.by == "plain":
        return Found(np.arange(len(table)))
    if params.by == "time":
        return Found(_moments(table, str(params.time)))
    if params.by == "stratified":
        return Found(find_copies(table, target))
    return _groups(table, target, params.group)


def group_numbers(table: pd.DataFrame, names: list[str]) -> np.ndarray:
    """A row that names no entity stands alone."""
    groups = table.groupby(names, sort=False).ngroup().to_numpy(na_value=-1, dtype=np.int64)
    return pd.factorize(np.where(groups < 0, -1 - np.arange(len(table)), groups))[0]


def _groups(table: pd.DataFrame, target: str, names: list[str]) -> Found:
    """Groups that share copies are joined, unless that chains most of the table into one unit."""
    groups = group_numbers(table, names)
    copies = find_copies(table.drop(columns=names), target)
    joined = _joined(groups, copies)
    chained = np.bincount(joined).max() > max(len(table) / 2, np.bincount(groups).max())
    return Found(groups, copies) if chained else Found(joined)


def _moments(table: pd.DataFrame, name: str) -> np.ndarray:
    if kind_of(table[name]) not in ("date", "number"):
        raise params_error("split.time", f"{name!r} holds no dates. List it in ingest.dates.")
    if missing := table[name].isna().sum():
        raise params_error(
            "split.time",
            f"{name!r} is empty in {counted(missing, 'row')}. Add a drop_missing step for it.",
        )
    return pd.factorize(table[name], sort=True)[0]


def find_copies(table: pd.DataFrame, target: str) -> np.ndarray:
    """Give copies of a row one number, whatever their labels and record numbers.

    In a table of a few coarse columns, different things have equal rows. Those are no copies:
    holding them out together would test the model on combinations that it has never seen.
    """
    rows = len(table)
    alone = np.arange(rows)
    pattern = np.zeros(rows, dtype=np.int64)
    chance, combinations = 1.0, 1
    for name, column in table.items():
        if name == target:
            continue
        codes, levels = pd.factorize(column, use_na_sentinel=False)
        if len(levels) == rows:
            if kind_of(column) == "text" or (kind_of(column) == "number" and not is_whole(column)):
                return alone
            continue  # a record number or a time stamp, which a copy gets anew
        pattern, distinct = pd.factorize(pattern * len(levels) + codes)
        if len(distinct) == rows:
            return alone
        chance *= _coincidence(column, codes)
        combinations *= len(levels)
    expected = chance * rows * (rows - 1) / 2
    coarse = combinations <= rows and pattern.max() < rows / 20
    if coarse or _pairs(pattern) <= BEYOND_CHANCE * expected:
        return alone
    # A row that makes up much of the table is a default, such as all zeros, and no one thing.
    common = np.bincount(pattern)[pattern] > max(20, rows / 20)
    return pd.factorize(np.where(common, -1 - alone, pattern))[0]


def _coincidence(column: pd.Series, codes: np.ndarray) -> float:
    """The chance that two different things agree in this column.

    Copies inflate the share of pairs that agree, so text and fine measurements are judged by
    how many values they could take.
    """
    if kind_of(column) == "text" and column.notna().mean() > 0.5:
        return 0.0
    share = _pairs(codes) / (len(codes) * (len(codes) - 1) / 2)
    values = as_floats(column.dropna()) if kind_of(column) == "number" else np.empty(0)
    if len(distinct := np.unique(values[~np.isnan(values)])) < 20:
        return share
    low, high = np.nanquantile(values, [0.25, 0.75])
    return min(share, np.diff(distinct).min() / (high - low)) if high > low else share


def _pairs(codes: np.ndarray) -> float:
    counts = np.bincount(codes)
    return float((counts * (counts - 1) / 2).sum())


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The smallest units that divide neither kind."""
    rows = len(first)
    links = coo_array((np.ones(rows), (first, second + rows)), shape=(2 * rows, 2 * rows))
    return pd.factorize(connected_components(links, directed=False)[1][first])[0]

"""Hold out the test rows."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from tabstudy.columns.target import Target
from tabstudy.core.errors import StudyError, params_error, require_columns
from tabstudy.core.text import counted
from tabstudy.splitting.params import SplitParams
from tabstudy.splitting.units import find_copies, find_units

FEWEST_TRAINING_ROWS = 6
# Where more of the training rows equal a test row of another group, that is the study's design:
# each subject meets the same conditions.
MOST_COPYING = 0.05


@dataclass
class Split:
    train: pd.DataFrame
    test: pd.DataFrame
    # Each row's unit, in one column that is named for the method.
    train_units: pd.DataFrame
    test_units: pd.DataFrame
    notes: list[str] = field(default_factory=list)


def split_table(
    table: pd.DataFrame,
    target: Target,
    params: SplitParams,
    seed: int,
    test_from: int | None = None,
    sources: Collection[str] = (),
) -> Split:
    """Rows from the source position `test_from` on, if it is given, are a fixed test set.

    `sources` are the source's columns. One that is made from them would make equal rows look less
    likely than they are, and so like copies.
    """
    if target.history_time and (params.by, params.time) != ("time", target.history_time):
        raise params_error(
            "split.time",
            f"a history step looks back on the target, so set this to {target.history_time!r} and "
            "split.method to time. Otherwise test rows' labels would be in training features.",
        )
    followed = {"group": params.group, "time": [str(params.time)]}.get(params.by, [])
    require_columns(f"split.{params.by}", followed, table.columns)
    original = table.loc[:, table.columns.isin([*(sources or table), target.column, *followed])]
    units, loose_copies = find_units(original, target.column, params)
    notes = []
    if test_from is not None and target.exists:
        train, test = _fixed(original, target, params, units, test_from)
    elif params.test_size == 0 or not target.exists:
        train, test = np.arange(len(table)), np.arange(0)
    elif params.by == "time":
        train, test = _newest_last(units, params.test_size)
    else:
        labels = _strata(table, target) if target.classes and params.by != "plain" else None
        train, test = draw_holdout(units, labels, params.test_size, seed)
    if loose_copies is not None:
        copying = np.isin(loose_copies[train], loose_copies[test])
        if copying.mean() <= MOST_COPYING:
            train = train[~copying]
        else:
            notes.append(
                "Many rows have equal features in different groups. They count as distinct."
            )
    if left := len(table) - len(train) - len(test):
        notes.append(f"Left out {counted(left, 'training row')} that the test set would leak.")
    if target.exists and params.by == "stratified" and (copies := len(units) - units.max() - 1):
        found = counted(copies, "row")
        notes.append(f"Found {found} with the features of another. Copies stay on one side.")
    if params.by == "group" and (share := np.bincount(units).max() / len(units)) > 0.5:
        notes.append(
            f"One group holds {share:.0%} of the rows, all on one side. If its value only means "
            '"none", make it missing with a missing_codes step: such rows are split one by one.'
        )
    if len(train) < FEWEST_TRAINING_ROWS:
        raise StudyError(
            f"Only {counted(len(train), 'row')} would train, and a study needs at least "
            f"{FEWEST_TRAINING_ROWS}. Gather more rows, or lower split.test_size."
        )
    if target.exists and table[target.column].iloc[train].nunique() < 2:
        raise params_error("split.method", "the training rows all have one target value.")
    method = "random" if params.by == "stratified" and not target.classes else params.by
    how = "fixed test set" if test_from is not None else f"{method} split"
    held = f"{len(test):,} are held out to test ({how})" if len(test) else "none is held out"
    notes.insert(0, f"{len(train):,} rows train and {held}.")
    numbers = pd.DataFrame({params.by: units}, table.index)
    return Split(
        table.iloc[train], table.iloc[test], numbers.iloc[train], numbers.iloc[test], notes
    )


def describe_sides(split: Split, target: Target) -> pd.DataFrame:
    """Each side's size, and its mean or its class shares, commonest first."""
    rows, codes = [], target.encode(split.train)
    counts = np.array([(codes == code).sum() for code in range(len(target.classes))])
    order = np.argsort(-counts, kind="stable")
    for side, table in (("training", split.train), ("test", split.test)):
        y = pd.Series(target.encode(table))
        shares = {f"share of {target.classes[code]}": (y == code).mean() for code in order}
        mean = {"target mean": y.mean()} if target.task == "regression" else {}
        rows.append({"side": side, "rows": len(y)} | shares | mean)
    return pd.DataFrame(rows)


def _strata(table: pd.DataFrame, target: Target) -> np.ndarray:
    """Numbered in the labels' own order, so that choosing the positive class moves no row."""
    return replace(target, classes=sorted(target.classes)).encode(table)


def _fixed(
    table: pd.DataFrame, target: Target, params: SplitParams, units: np.ndarray, test_from: int
) -> tuple[np.ndarray, np.ndarray]:
    in_test = table.index >= test_from
    if not in_test.any():
        raise params_error("ingest.test_source", "none of its rows is labelled and kept by clean.")
    if params.by == "time":
        copies = find_copies(table, target.column)
        leaks = (units >= units[in_test].min()) | np.isin(copies, copies[in_test])
    else:
        leaks = np.isin(units, units[in_test])
    return np.flatnonzero(~leaks), np.flatnonzero(in_test)


def _newest_last(moments: np.ndarray, test_size: float) -> tuple[np.ndarray, np.ndarray]:
    if not moments.any():
        raise params_error("split.time", "every row has the same time.")
    order = np.argsort(moments, kind="stable")
    first_tested = moments[order[min(int(len(order) * (1 - test_size)), len(order) - 1)]]
    trains = moments[order] < max(first_tested, 1)
    return order[trains], order[~trains]


def draw_holdout(
    units: np.ndarray, labels: np.ndarray | None, test_size: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Split whole units. Where each row is its own unit, this is `train_test_split`."""
    first_rows = np.unique(units, return_index=True)[1]
    count = len(first_rows)
    tested = int(np.ceil(count * test_size))
    if tested >= count:
        raise params_error(
            "split.test_size", f"{test_size} of {count} independent rows or groups is all of them."
        )
    strata = None if labels is None else usable_strata(labels[first_rows], 2)
    if strata is not None and len(np.unique(strata)) > min(tested, count - tested):
        strata = None
    train, test = train_test_split(
        units[first_rows], test_size=tested, random_state=seed, stratify=strata
    )
    return _rows_of(train, units), _rows_of(test, units)


def usable_strata(labels: np.ndarray, fewest: int) -> np.ndarray:
    """Classes too small to be spread join the largest."""
    counts = np.bincount(labels)
    return np.where(counts[labels] < fewest, counts.argmax(), labels)


def _rows_of(chosen: np.ndarray, units: np.ndarray) -> np.ndarray:
    place = pd.Index(chosen).get_indexer(pd.Index(units))
    rows = np.flatnonzero(place >= 0)
    return rows[np.argsort(place[rows], kind="stable")]

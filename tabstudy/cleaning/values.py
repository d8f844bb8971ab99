"""The values that a step names: where they are in a column, and which are not there at all."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from tabstudy.cleaning.expressions import texts_in
from tabstudy.columns.kinds import columns_of, kind_of
from tabstudy.core.errors import closest
from tabstudy.core.params import Label
from tabstudy.core.text import listing

MOST_COMPARED = 1000


class Sought(NamedTuple):
    """Values that a step looks for in any of some columns."""

    columns: list[str]
    values: Sequence[Label]


def sought_by(expression: str, table: pd.DataFrame) -> list[Sought]:
    """SQL reads a text as a number or a date, where it meets one, so only words are listed."""
    return [
        Sought([name], texts)
        for name, texts in texts_in(expression)
        if kind_of(table[name]) in ("category", "text") and table[name].dtype.kind != "b"
    ]


def label_text(label: Label) -> str:
    return str(int(label)) if isinstance(label, float) and label.is_integer() else str(label)


def is_among(column: pd.Series, labels: Sequence[Label]) -> pd.Series:
    if kind_of(column) == "number":
        return column.isin([label for label in labels if not isinstance(label, str)])
    return column.astype("str").isin([label_text(label) for label in labels])


def misspellings(sought: Sought, table: pd.DataFrame) -> Iterator[str]:
    """A list may name values that only new data holds, so not each absent one is a mistake.

    One is if a value much like it is there, or if nothing in its list is.
    """
    names, values = sought
    found = [
        table[name][matches].drop_duplicates()
        for name in names
        if (matches := is_among(table[name], values)).any()
    ]
    absent = [v for v in values if not any(is_among(cells, [v]).any() for cells in found)]
    if not absent:
        return
    levels = [
        str(level)
        for name in columns_of(table[names], "category")
        for level in table[name].value_counts().loc[lambda counts: counts > 0].index[:MOST_COMPARED]
    ]
    unnamed = [level for level in levels if level not in map(label_text, values)]
    meant = {value: closest(value, unnamed) for value in absent if isinstance(value, str)}
    place = f"in {listing(names, 3)}" if len(names) < table.shape[1] else "in the table"
    for value, like in meant.items():
        if like:
            yield f"there is no {value!r} {place}. Did you mean {like!r}?"
    if len(absent) == len(values) and not any(meant.values()):
        there = f" It has {listing(levels, 6)}." if len(names) == 1 and levels else ""
        yield f"there is no {' or '.join(map(repr, absent))} {place}.{there}"

"""The four kinds of column. A table's dtypes carry them from stage to stage."""

from typing import Any, Literal

import numpy as np
import pandas as pd

Kind = Literal["number", "category", "text", "date"]


def kind_of(column: pd.Series) -> Kind:
    return _kind(column.dtype)


def _kind(dtype: Any) -> Kind:
    if isinstance(dtype, pd.CategoricalDtype) or dtype.kind == "b":
        return "category"
    return "date" if dtype.kind == "M" else "number" if dtype.kind in "iuf" else "text"


def columns_of(table: pd.DataFrame, *kinds: Kind) -> list[str]:
    pairs = zip(table.columns.tolist(), table.dtypes, strict=True)
    return [str(name) for name, dtype in pairs if _kind(dtype) in kinds]


def beside(ours: pd.DataFrame, users: pd.DataFrame) -> pd.DataFrame:
    """Add the user's columns to a table of results, marking those whose name is taken."""
    return ours.join(users.rename(columns={name: f"{name} (input)" for name in ours}))


def as_floats(columns: pd.DataFrame | pd.Series) -> np.ndarray:
    """Copy numbers into an array, with NaN for missing and infinite cells."""
    values = columns.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    values[np.isinf(values)] = np.nan
    return values


def as_numbers(column: pd.Series) -> np.ndarray:
    """As `as_floats`, with dates as days since 1970."""
    is_date = kind_of(column) == "date"
    return as_floats((column - pd.Timestamp(0)) / pd.Timedelta(days=1) if is_date else column)


def is_whole(column: pd.Series) -> bool:
    return kind_of(column) == "number" and not np.nansum(as_floats(column) % 1)


def is_free_text(sample: list[str], distinct: int, cells: int) -> bool:
    """Tell sentences from labels: they run to several words, and seldom repeat."""
    words = sum(len(value.split()) for value in sample) / max(len(sample), 1)
    return (words >= 3 and distinct > max(10, 0.3 * cells)) or (words >= 6 and distinct > 500)


def labels_or_text(cells: pd.Series) -> pd.Series:
    """Give a made column of strings its kind."""
    text = cells.astype("str")
    distinct = text.dropna().unique()
    free = is_free_text(list(distinct[:2000]), len(distinct), text.count())
    return text if free else text.astype("category")

"""A table whose rows and columns are found, but whose cells are not yet interpreted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tabstudy.core.errors import StudyError
from tabstudy.core.text import listing
from tabstudy.reading.params import DateOrder, DecimalMark

# These mean "no value" in every column.
BLANKS = [
    *["", "?", "nan", "NaN", "NAN", "NaT", "<NA>", "null", "NULL", "Null", "\\N", "n/a", "N/A"],
    *["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"],
    *["#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#ERROR!"],
]
# These mean it among numbers and dates, in any letter case. Elsewhere they may be real labels.
GAPS = [
    *["na", "n.a.", "n.a", "nd", "n.d.", "none", "nil", "missing", "unknown"],
    *["-", "--", "---", "\N{EN DASH}", "\N{EM DASH}", ".", "..", "...", "*"],
]


@dataclass(frozen=True)
class Conventions:
    """How the file at large spells what a single column leaves open."""

    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    # False for files with semicolons, where 1.234 is as likely to be a thousand.
    point_is_safe: bool = True


@dataclass
class Cells:
    """Columns of text, or of the types that a Parquet file or a data frame gave them."""

    columns: dict[str, pa.Array]
    header: int = 1
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    # Each column's own, where these rows are a part of a longer file.
    conventions: dict[str, Conventions] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values()), []))

    def in_parts(self, rows: int) -> Iterator["Cells"]:
        for start in range(0, self.rows, max(rows, 1)):
            part = {name: cells[start : start + rows] for name, cells in self.columns.items()}
            yield replace(self, columns=part)

    def require(self, names: Sequence[str], source: str) -> None:
        if absent := [name for name in names if name not in self.columns]:
            close = get_close_matches(absent[0], set(self.columns) - set(names), n=1)
            hint = f"Is it {close[0]!r}?" if close else "Where values are unknown, add empty cells."
            raise StudyError(f"{source} has no column {listing(absent)}. {hint}")


def unique_names(names: Sequence[object]) -> list[str]:
    """Trim the names, call the empty ones column_N, and number the repeats."""
    trimmed = [" ".join(str(name).strip().splitlines()) for name in names]
    given = set(trimmed)
    found: dict[str, None] = {}
    for position, name in enumerate(trimmed, 1):
        stem = candidate = name or f"column_{position}"
        copy = 1
        while candidate in found or (candidate != name and candidate in given):
            copy += 1
            candidate = f"{stem}_{copy}"
        found[candidate] = None
    return list(found)


def cell_text(value: object) -> str:
    """Spell a workbook's or a JSON record's value as a clean CSV file would."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        return str(int(value))
    return "" if value is None else str(value)


def is_text(cells: pa.Array) -> bool:
    return cells.type in (pa.string(), pa.large_string())


def text_array(values: Sequence[object]) -> pa.Array:
    return pc.utf8_trim_whitespace(pa.array(map(cell_text, values), pa.large_string()))


def from_frame(frame: pd.DataFrame) -> Cells:
    columns = [_array(column) for _, column in frame.items()]
    return Cells(dict(zip(unique_names(list(frame.columns)), columns, strict=True)))


def _array(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype == object:
        return text_array(column.astype(object).where(column.notna(), None).tolist())
    array = pa.array(column)
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return array
    if pa.types.is_timestamp(array.type):
        return array.cast(pa.timestamp("us"), safe=False)
    if is_text(array):
        return pc.utf8_trim_whitespace(array.cast(pa.large_string()).fill_null(""))
    return text_array(array.to_pylist())

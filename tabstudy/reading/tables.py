"""Give cells their kinds: inferred once for a study, then replayed on every new table."""

from collections.abc import Sequence
from typing import TypeVar

import pandas as pd

from tabstudy.columns.kinds import Kind
from tabstudy.core.errors import require_columns
from tabstudy.core.workers import in_threads
from tabstudy.reading.cells import Cells, Conventions, is_text
from tabstudy.reading.columns import SAMPLE, ColumnReader, Spelled, Strays
from tabstudy.reading.numbers import any_match
from tabstudy.reading.params import DateOrder, DecimalMark, IngestParams
from tabstudy.reading.schema import Column, Schema

T = TypeVar("T")


def infer_table(cells: Cells, params: IngestParams) -> tuple[pd.DataFrame, Schema]:
    lists: dict[str, Kind] = {
        "numbers": "number",
        "categories": "category",
        "texts": "text",
        "dates": "date",
    }
    chosen: dict[str, Kind] = {}
    for key, kind in lists.items():
        require_columns(f"ingest.{key}", getattr(params, key), cells.columns, params.source)
        chosen |= dict.fromkeys(getattr(params, key), kind)
    decimal, date_order = _evidence(cells)
    usual = Conventions(
        params.decimal or decimal, params.date_order or date_order, cells.separator != ";"
    )

    def read(name: str) -> tuple[Column, pd.Series, list[str], list[DateOrder]]:
        reader = ColumnReader(name, cells.columns[name], usual)
        if name not in chosen:
            column = reader.infer()
        elif chosen[name] == "category":
            column = reader.labels()
        else:
            column = Column(name=name, kind=chosen[name])
        values = reader.convert(column)
        spells_dates = column.kind == "date" and reader.typed is None
        notes = [*reader.notes, *map(str, reader.strays)]
        return column, values, notes, reader.spelled.datings.orders if spells_dates else []

    columns, values, notes, orders = zip(*in_threads(read, cells.columns), strict=True)
    schema = Schema(
        source=params.source,
        columns=list(columns),
        header=cells.header,
        encoding=params.encoding,
        decimal=usual.decimal,
        date_order=usual.date_order or _only({order for found in orders for order in found}),
        notes=cells.notes + [note for found in notes for note in found],
    )
    return pd.DataFrame(dict(zip(cells.columns, values, strict=True)), copy=False), schema


def conventions_of(cells: Cells, schema: Schema) -> Conventions:
    """Where a new file is too short to tell, the training file decides."""
    decimal, date_order = _evidence(cells)
    return Conventions(
        decimal or schema.decimal, date_order or schema.date_order, cells.separator != ";"
    )


def conform_table(
    cells: Cells, schema: Schema, names: Sequence[str]
) -> tuple[pd.DataFrame, list[Strays]]:
    """Read the named columns as the schema's kinds."""
    usual = cells.conventions or dict.fromkeys(names, conventions_of(cells, schema))
    columns = {column.name: column for column in schema.columns}
    readers = [ColumnReader(name, cells.columns[name], usual[name]) for name in names]
    values = {reader.name: reader.convert(columns[reader.name]) for reader in readers}
    strays = [found for reader in readers for found in reader.strays]
    return pd.DataFrame(values, pd.RangeIndex(cells.rows)), strays


def _only(found: set[T]) -> T | None:
    return found.pop() if len(found) == 1 else None


def _evidence(cells: Cells) -> tuple[DecimalMark | None, DateOrder | None]:
    """The decimal mark and the date order that the first rows prove, where all columns agree."""
    marks: set[DecimalMark] = set()
    orders: set[DateOrder] = set()
    for column in filter(is_text, cells.columns.values()):
        # Once the point is proved, a column of plain numbers has nothing to add.
        telling = r"\d[/,]\d|\d-\d|\d\.\d+\." if "." in marks else r"\d[-/.,]\d"
        if any_match(column[:SAMPLE], telling):
            spelled = Spelled(column[:SAMPLE])
            if spelled.mostly(spelled.numerals.readable):
                marks.update(spelled.numerals.marks)
            elif spelled.mostly(spelled.datings.readable):
                orders.update(spelled.datings.orders)
    return _only(marks), _only(orders)

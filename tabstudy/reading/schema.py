"""What ingest decided about a table, kept so that new files are read the same way."""

from typing import Literal

from pydantic import BaseModel

from tabstudy.columns.kinds import Kind
from tabstudy.reading.params import DateOrder, DecimalMark


class Column(BaseModel, defer_build=True):
    name: str
    kind: Kind
    # "flag": a category of true and false. "clock": a time of day, read as a number of hours.
    form: Literal["flag", "clock"] | None = None
    # The spelling kept for each label, where labels are few enough to be matched across case.
    levels: list[str] = []


class Schema(BaseModel, defer_build=True):
    source: str
    columns: list[Column]
    # The row that names the columns, from 1; 0 where there is none.
    header: int = 1
    encoding: str | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    # Rows from this position on came from `ingest.test_source`.
    test_from: int | None = None
    notes: list[str] = []

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

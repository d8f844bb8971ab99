"""A first pass over a file that comes in batches, for what only the whole of it can tell."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tabstudy.reading.cells import Cells, Conventions, is_text
from tabstudy.reading.columns import ColumnReader
from tabstudy.reading.numbers import any_match
from tabstudy.reading.schema import Column, Schema
from tabstudy.reading.tables import conventions_of

SAMPLE_ROWS, SAMPLE_BYTES = 20_000, 2**25


def survey(batches: Iterable[Cells], schema: Schema, names: Sequence[str]) -> Cells:
    """An even sample of the named columns, with the file's notes and each column's conventions."""
    columns = {column.name: column for column in schema.columns}
    witnesses: dict[str, _Witnesses] = {}
    sample, present = _Sample(), dict[str, None]()
    for position, cells in enumerate(batches):
        if not position:
            usual = conventions_of(cells, schema)
            witnesses = {name: _Witnesses(columns[name], usual) for name in names}
        present |= dict.fromkeys(cells.columns)
        found = {name: cells.columns[name] for name in names if name in cells.columns}
        sample.add(pa.table(found), cells.rows)
        for name, column in found.items():
            witnesses[name].hear(column)
    kept = sample.columns()
    unread = pa.nulls(len(next(iter(kept.values()), [])), pa.string())
    return replace(
        cells,
        columns=dict.fromkeys(present, unread) | kept,
        conventions={name: heard.conventions() for name, heard in witnesses.items()},
    )


class _Witnesses:
    """A few cells that prove how a column is spelled. The only such cell may be in its last row."""

    def __init__(self, column: Column, usual: Conventions) -> None:
        self.column, self.usual = column, usual
        self.proofs: dict[str, str] = {}
        self.plain: list[str] = []

    def hear(self, cells: pa.Array) -> None:
        if self.column.form or self.column.kind not in ("number", "date") or not is_text(cells):
            return
        agrees = self.column.kind == "number" and self.usual.decimal == "."
        if agrees and not any_match(cells, r",|\.\d+\."):
            self.plain = self.plain or cells[:20].to_pylist()  # in case a later cell disagrees
        else:
            self.proofs |= ColumnReader(self.column.name, cells, self.usual).proofs(self.column)

    def conventions(self) -> Conventions:
        if not self.proofs:
            return self.usual
        cells = pa.array([*self.proofs.values(), *self.plain])
        return ColumnReader(self.column.name, cells, self.usual).settled(self.column)


class _Sample:
    """Every row, then every second, every fourth and so on, as the file proves longer."""

    def __init__(self) -> None:
        self.parts: list[tuple[np.ndarray, pa.Table]] = []
        self.rows, self.stride = 0, 1

    def add(self, table: pa.Table, rows: int) -> None:
        self.parts.append(self._thinned(self.rows + 1 + np.arange(rows), table))
        self.rows += rows
        while (
            self.rows > self.stride * SAMPLE_ROWS
            or sum(part.nbytes for _, part in self.parts) > SAMPLE_BYTES
        ):
            self.stride *= 2
            self.parts = [self._thinned(*part) for part in self.parts]

    def _thinned(self, numbers: np.ndarray, table: pa.Table) -> tuple[np.ndarray, pa.Table]:
        kept = numbers % self.stride == 0
        return numbers[kept], table.filter(kept) if table.num_columns else table

    def columns(self) -> dict[str, pa.Array]:
        table = pa.concat_tables([part for _, part in self.parts], promote_options="permissive")
        return {
            name: (column.fill_null("") if is_text(column) else column).combine_chunks()
            for name, column in zip(table.column_names, table.columns, strict=True)
        }

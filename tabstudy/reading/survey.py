"""A first pass over a file that comes in batches, for what only the whole of it can tell."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tabstudy.reading.cells import Cells, is_text
from tabstudy.reading.columns import ColumnReader
from tabstudy.reading.schema import Schema
from tabstudy.reading.tables import conventions_of

SAMPLE_ROWS, SAMPLE_BYTES = 20_000, 2**26


def survey(batches: Iterable[Cells], schema: Schema, names: Sequence[str]) -> Cells:
    """An even sample of the named columns, with the file's notes and each column's conventions.

    The one date that proves a column to be day-first may be in its last row.
    """
    columns = {column.name: column for column in schema.columns}
    proofs: dict[str, dict[str, str]] = {name: {} for name in names}
    parts: list[tuple[np.ndarray, pa.Table]] = []
    usual, stride, seen, present = None, 1, 0, dict[str, None]()
    for cells in batches:
        usual = usual or conventions_of(cells, schema)
        present |= dict.fromkeys(cells.columns)
        found = {name: cells.columns[name] for name in names if name in cells.columns}
        for name, column in found.items():
            if is_text(column):
                proofs[name] |= ColumnReader(name, column, usual).proofs(columns[name])
        parts.append((np.arange(seen, seen := seen + cells.rows), pa.table(found)))
        parts[-1:] = _thinned(parts[-1:], stride)
        while seen > stride * SAMPLE_ROWS or sum(part.nbytes for _, part in parts) > SAMPLE_BYTES:
            parts = _thinned(parts, stride := 2 * stride)
    assert usual, "every file has a batch"
    table = pa.concat_tables([part for _, part in parts], promote_options="permissive")
    sample = replace(cells, columns=dict.fromkeys(present, pa.nulls(len(table), pa.string())))
    for name, column in zip(table.column_names, table.columns, strict=True):
        sample.columns[name] = column.fill_null("") if is_text(column) else column.combine_chunks()
    sample.conventions = {
        name: ColumnReader(name, pa.array(found.values(), pa.string()), usual).settled(
            columns[name]
        )
        for name, found in proofs.items()
    }
    return sample


def _thinned(
    parts: list[tuple[np.ndarray, pa.Table]], stride: int
) -> list[tuple[np.ndarray, pa.Table]]:
    """The rows whose number, from 1, the stride divides."""
    masks = [(rows + 1) % stride == 0 for rows, _ in parts]
    return [
        (rows[mask], table.filter(mask) if table.num_columns else table)
        for (rows, table), mask in zip(parts, masks, strict=True)
    ]

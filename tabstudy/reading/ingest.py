"""Read a study's source, and later files that should look like it."""

from collections.abc import Callable, Collection, Iterator
from itertools import chain
from pathlib import Path

import pandas as pd

from tabstudy.reading import sources
from tabstudy.reading.cells import Cells, from_frame
from tabstudy.reading.formats import read_cells
from tabstudy.reading.params import IngestParams
from tabstudy.reading.schema import Schema
from tabstudy.reading.tables import conform_table, infer_table

Reader = Callable[[Path, IngestParams, Collection[str]], Iterator[Cells]]


def ingest(params: IngestParams) -> tuple[pd.DataFrame, Schema]:
    """A fixed test set follows the other rows. It has no say in the schema."""
    if sources.is_url(params.source):
        cells = read_cells(sources.download(params.source, params.sha256), params)
    elif sources.is_function(params.source):
        cells = from_frame(sources.call_function(params.source, params.arguments))
    else:
        cells = read_cells(sources.tracked_file(params.source, "ingest.source"), params)
    table, schema = infer_table(cells, params)
    if params.test_source:
        schema.test_from = len(table)
        path = sources.tracked_file(params.test_source, "ingest.test_source")
        table = _append(table, path, schema)
    return table, schema


def _append(table: pd.DataFrame, path: Path, schema: Schema) -> pd.DataFrame:
    (cells,) = read_like(path, schema, read_in_one)
    cells.require(schema.names, str(path))
    test, strays = conform_table(cells, schema, schema.names)
    schema.notes += [f"{path.name}: {note}" for note in [*cells.notes, *strays]]
    joined = pd.concat([table, test], ignore_index=True)
    return joined.astype(dict.fromkeys(table.select_dtypes("category"), "category"))


def read_in_one(path: Path, params: IngestParams, expected: Collection[str]) -> Iterator[Cells]:
    yield read_cells(path, params, expected)


def read_like(path: Path, schema: Schema, reader: Reader) -> Iterator[Cells]:
    """Find a new file's cells, under the names that the study's columns have."""
    params, names = IngestParams(source=str(path), encoding=schema.encoding), set(schema.names)
    batches = reader(path, params, names)
    first = next(batches)
    if not schema.header and names.isdisjoint(first.columns):
        batches = reader(path, params.model_copy(update={"header": False}), ())
        first = next(batches)
    for cells in chain([first], batches):
        absent = {name.casefold(): name for name in schema.names if name not in cells.columns}
        cells.columns = {
            name if name in names else absent.pop(name.casefold(), name): column
            for name, column in cells.columns.items()
        }
        yield cells

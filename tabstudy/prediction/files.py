"""Use a saved model on a file, as the command line does."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

import pandas as pd
import pyarrow as pa

from tabstudy.core.errors import StudyError
from tabstudy.core.files import csv_text
from tabstudy.core.workers import Workers
from tabstudy.prediction.drift import drift_warnings
from tabstudy.prediction.model import Model
from tabstudy.prediction.output import prediction_table
from tabstudy.reading.batches import read_batches
from tabstudy.reading.cells import Cells
from tabstudy.reading.columns import Strays
from tabstudy.reading.ingest import Reader, read_like
from tabstudy.reading.survey import survey

# Explaining a row costs a prediction for each column, so even a short file is worth sharing out.
EXPLAINED_ROWS = 2000


def read_new(model: Model, path: Path, reader: Reader) -> Iterator[Cells]:
    names = model.schema.names
    for cells in read_like(path, model.schema, reader):
        if not cells.header and not model.schema.header and len(cells.columns) != len(names):
            # Without names, only a missing target can be told from a shift of every column.
            inputs = [name for name in names if name != model.target.column]
            if len(cells.columns) != len(inputs):
                raise StudyError(
                    f"{path} has no header and {len(cells.columns)} columns. It needs the study's "
                    f"{len(names)} in order, or those without the target."
                )
            cells.columns = dict(zip(inputs, cells.columns.values(), strict=True))
        yield cells


class Written(NamedTuple):
    rows: int
    warnings: list[str]


def predict_file(model: Model, path: Path, out: IO[str], *, explained: bool = False) -> Written:
    """Write CSV text batch by batch, in memory that does not grow with the file."""
    inputs, batches = model.inputs(model.predictor.features), read_new(model, path, read_batches)
    start = list(islice(batches, 2))
    is_long = len(start) > 1
    sample = survey(chain(start, batches), model.schema, inputs) if is_long else start[0]
    table, _ = model.cleaned(sample, model.predictor.features, str(path))
    drift = drift_warnings(model.profiles, table)
    names = [*inputs, *(name for name in model.identifiers if name in sample.columns)]

    def tasks() -> Iterator[Cells]:
        for cells in read_new(model, path, read_batches) if is_long else start:
            blank = pa.repeat("", cells.rows)  # JSON records leave out what is missing
            columns = {name: cells.columns.get(name, blank) for name in names or sample.columns}
            whole = replace(cells, columns=columns, conventions=sample.conventions)
            yield from whole.in_parts(EXPLAINED_ROWS if explained else cells.rows)

    rows, strays = 0, dict[str, Strays]()
    with Workers((model, explained)) as workers:
        for count, header, text, unread in workers.stream(_predict_batch, tasks(), "predict"):
            out.write(text if rows else header + text)
            rows += count
            for found in unread:
                strays[found.name] = strays[found.name] + found if found.name in strays else found
    if not rows:
        raise StudyError(f"{path}: the file has a header but no rows.")
    return Written(rows, [*sample.notes, *map(str, strays.values()), *drift])


def _predict_batch(shared: tuple[Model, bool], cells: Cells) -> tuple[int, str, str, list[Strays]]:
    """Identifiers are carried as they were written, so that no digit or zero is lost."""
    model, explained = shared
    table, strays = model.cleaned(cells, model.predictor.features, "The file")
    carried = {
        name: cells.columns[name].to_pandas(integer_object_nulls=True)
        for name in model.identifiers
        if name in cells.columns
    }
    found = model.decide(model.predictor.predict(table))
    made = prediction_table(
        model, table, found, pd.DataFrame(carried, table.index), explained=explained
    )
    return len(made), csv_text(made[:0]), csv_text(made, exact=True, header=False), strays

"""Open a file by what it holds: delimited text, a workbook, Parquet or JSON Lines."""

import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from tabstudy.core.errors import StudyError, params_error, suggest
from tabstudy.reading.cells import Cells, cell_text, from_frame, is_text, text_array, unique_names
from tabstudy.reading.delimited import DelimitedReader
from tabstudy.reading.encoding import to_utf8
from tabstudy.reading.grid import Grid
from tabstudy.reading.header import TOP_ROWS, find_header
from tabstudy.reading.limits import LONGEST_CELL, check_shape, check_size, long_cell
from tabstudy.reading.packing import ZIP, read_whole, unpacked
from tabstudy.reading.params import IngestParams

DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    CalamineError,
    pa.ArrowInvalid,
    UnicodeError,
)
JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"')
WORKBOOKS, PARQUET = (ZIP, b"\xd0\xcf\x11\xe0"), b"PAR1"


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        if "Cell limit exceeded" in str(error):
            raise StudyError(
                f"{path}: a sheet spans too many cells ({error}). Delete any stray cell that is "
                "far from the table, or save the table as CSV."
            ) from error
        raise StudyError(
            f"{path}: the file is cut off or damaged ({error}). Save or copy it again."
        ) from error
    except StudyError as error:
        raise StudyError(f"{path}: {error}") from error


def read_cells(path: Path, params: IngestParams, expected: Collection[str] = ()) -> Cells:
    """`expected` are column names, if any are known, that help to find the header."""
    with naming_the_file(path), unpacked(path, params.sheet) as stream:
        check_size(path.stat().st_size)
        cells = _read(read_whole(stream), params, expected)
        if not cells.rows:
            raise StudyError("the file has a header but no rows.")
        for name, column in cells.columns.items():
            # Arrow reads a big file in pieces, most of which are smaller than the limit.
            for piece in getattr(column, "chunks", [column]) if is_text(column) else ():
                is_big = piece.nbytes > LONGEST_CELL
                if is_big and pc.max(pc.utf8_length(piece)).as_py() > LONGEST_CELL:
                    raise long_cell(f"column {name!r}")
    return cells


def _read(data: bytes, params: IngestParams, expected: Collection[str]) -> Cells:
    if data.startswith(WORKBOOKS):
        return _read_workbook(data, params, expected)
    if data.startswith(PARQUET):
        file = pq.ParquetFile(pa.BufferReader(data))
        sizes = file.metadata
        check_shape(sizes.num_rows, sizes.num_columns)
        check_size(sum(sizes.row_group(at).total_byte_size for at in range(sizes.num_row_groups)))
        return from_arrow(file.read())
    data = to_utf8(data, params.encoding)
    if not data or data.isspace():
        raise StudyError("the file is empty.")
    if JSON_START.match(data):
        return read_json_records(data)
    return DelimitedReader(data, params, expected).read(data)


def from_arrow(table: pa.Table) -> Cells:
    frame = table.to_pandas(types_mapper=pd.ArrowDtype)
    return from_frame(frame.reset_index() if any(frame.index.names) else frame)


def _read_workbook(data: bytes, params: IngestParams, expected: Collection[str]) -> Cells:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = book.sheet_names
    if params.sheet and params.sheet not in names:
        raise params_error("ingest.sheet", f"no such sheet. {suggest(params.sheet, names)}")
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False)
        for name in ([params.sheet] if params.sheet else names)
    ]
    sheet = max(sheets, key=lambda found: found.height * found.width)
    check_shape(sheet.total_height + 1, sheet.total_width + 1)
    rows = sheet.to_python(skip_empty_area=False)
    top = [[cell_text(value).strip() for value in row] for row in rows[:TOP_ROWS]]
    if not any(map(any, top)):
        raise StudyError(f"sheet {sheet.name!r} is empty.")
    header = find_header(top, params.header, expected)
    if header.body == len(rows):
        return Cells({})
    body = [text_array(values) for values in zip(*rows[header.body :], strict=True)]
    cells = Grid(top, header, body).cells(body)
    if len(sheets) > 1:
        cells.notes.append(f"Read the largest sheet, {sheet.name!r}; ingest.sheet picks another.")
    return cells


def read_json_records(data: bytes, first_line: int = 1) -> Cells:
    """A record on each line, or one list of them all."""
    records: list[dict[str, object]] = []
    listed = data.lstrip().startswith(b"[")
    for number, line in enumerate([data] if listed else data.splitlines(), first_line):
        try:
            records += map(dict, json.loads(line if listed else b"[" + line + b"]"))
        except (ValueError, TypeError) as error:
            raise StudyError(
                f"line {number} does not start a whole JSON record. The file may be cut off."
            ) from error
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_shape(len(records), len(keys))
    columns = [text_array([record.get(key) for record in records]) for key in keys]
    return Cells(dict(zip(unique_names(keys), columns, strict=True)))

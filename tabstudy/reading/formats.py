"""Open a file by what it holds: delimited text, a workbook, Parquet or JSON Lines."""

import gzip
import io
import json
import math
import re
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

import charset_normalizer
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from tabstudy.core.errors import StudyError, params_error, suggest
from tabstudy.core.text import listing
from tabstudy.reading.cells import Cells, cell_text, from_frame, text_array, unique_names
from tabstudy.reading.delimited import read_delimited
from tabstudy.reading.grid import to_cells
from tabstudy.reading.header import TOP_ROWS, find_header
from tabstudy.reading.params import IngestParams

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    CalamineError,
    pa.ArrowInvalid,
)
JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"')
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read_cells(path: Path, params: IngestParams, expected: Collection[str] = ()) -> Cells:
    """`expected` are column names, if any are known, that help to find the header."""
    try:
        cells = _read(path.read_bytes(), params, expected)
    except DAMAGE as error:
        raise StudyError(
            f"{path}: the file is cut off or damaged ({error}). Save or copy it again."
        ) from error
    except StudyError as error:
        raise StudyError(f"{path}: {error}") from error
    if not cells.rows:
        raise StudyError(f"{path}: the file has a header but no rows.")
    return cells


def _read(data: bytes, params: IngestParams, expected: Collection[str]) -> Cells:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.decompress(data)
    if data.startswith(b"PK\x03\x04") and not _is_workbook(data):
        data = _unzip(data, params.sheet)
    if data.startswith((b"PK\x03\x04", OLD_WORKBOOK)):
        return _read_workbook(data, params, expected)
    if data.startswith(b"PAR1"):
        frame = pd.read_parquet(io.BytesIO(data), dtype_backend="pyarrow")
        return from_frame(frame.reset_index() if any(frame.index.names) else frame)
    data = _to_utf8(data, params.encoding)
    if not data or data.isspace():
        raise StudyError("the file is empty.")
    if JSON_START.match(data):
        return _read_json(data)
    return read_delimited(data, params, expected)


def _to_utf8(data: bytes, encoding: str | None) -> bytes:
    try:
        if encoding:
            return data.decode(encoding).removeprefix("\ufeff").encode()
    except (LookupError, UnicodeError) as error:
        raise params_error("ingest.encoding", f"{error}.") from error
    # A table looks messy to a test made for prose, so take the first encoding that decodes it.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda found: ENCODINGS.index(found.encoding), default="\0")
    if "\0" in (text := str(match))[:1000]:
        raise StudyError(
            "this is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook or Parquet. "
            "If it is text, name its encoding in ingest.encoding."
        )
    return (
        data if len(text) == len(data) and text.isascii() else text.removeprefix("\ufeff").encode()
    )


def _is_workbook(data: bytes) -> bool:
    names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    return "[Content_Types].xml" in names or "content.xml" in names


def _unzip(data: bytes, chosen: str | None) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(data))
    files = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not Path(name).name.lower().startswith((".", "readme"))
    ]
    if len(files) != 1 and chosen not in files:
        raise StudyError(f"the zip holds {listing(files)}. Name the table in ingest.sheet.")
    try:
        return archive.read(chosen if chosen in files else files[0])
    except RuntimeError as error:
        raise StudyError("the zip is encrypted or packed in a rare way. Unpack it.") from error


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
    rows = sheet.to_python(skip_empty_area=False)
    top = [[cell_text(value).strip() for value in row] for row in rows[:TOP_ROWS]]
    if not any(map(any, top)):
        raise StudyError(f"sheet {sheet.name!r} is empty.")
    header = find_header(top, params.header, expected)
    if header.body == len(rows):
        return Cells({})
    body = [text_array(values) for values in zip(*rows[header.body :], strict=True)]
    cells = to_cells(top, header, body)
    if len(sheets) > 1:
        cells.notes.append(f"Read the largest sheet, {sheet.name!r}; ingest.sheet picks another.")
    return cells


def _read_json(data: bytes) -> Cells:
    """A record on each line, or one list of them all."""
    records: list[dict[str, object]] = []
    listed = data.lstrip().startswith(b"[")
    for number, line in enumerate([data] if listed else data.splitlines(), 1):
        try:
            records += map(dict, json.loads(line if listed else b"[" + line + b"]"))
        except (ValueError, TypeError) as error:
            raise StudyError(
                f"line {number} does not start a whole JSON record. The file may be cut off."
            ) from error
    keys = list(dict.fromkeys(key for record in records for key in record))
    columns = [text_array([record.get(key) for record in records]) for key in keys]
    return Cells(dict(zip(unique_names(keys), columns, strict=True)))

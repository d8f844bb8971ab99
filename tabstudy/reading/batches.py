"""Read a file in parts of bounded size, with the cells that reading it whole would give."""

import csv
import io
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from tabstudy.reading.cells import Cells
from tabstudy.reading.delimited import DelimitedReader, find_quoting, find_separator
from tabstudy.reading.encoding import decode
from tabstudy.reading.formats import (
    JSON_START,
    PARQUET,
    WORKBOOKS,
    from_arrow,
    naming_the_file,
    read_cells,
    read_json_records,
)
from tabstudy.reading.header import TOP_ROWS
from tabstudy.reading.limits import LONGEST_CELL, long_cell
from tabstudy.reading.packing import first_bytes, unpacked
from tabstudy.reading.params import IngestParams

# A part ends at whichever comes first. A file within the last size is read in one.
PART_ROWS, PART_CHARACTERS, SMALL_BYTES = 10_000, 2**26, 2**18
READ_WHOLE, MARKS = (*WORKBOOKS, PARQUET, b"["), b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


def read_batches(path: Path, params: IngestParams, expected: Collection[str]) -> Iterator[Cells]:
    """A workbook and a JSON list can only be read whole."""
    with naming_the_file(path), unpacked(path, params.sheet) as stream:
        start = first_bytes(stream, SMALL_BYTES)
        if start.startswith(PARQUET) and _splits(file := pq.ParquetFile(stream)):
            rows = min(PART_ROWS, PART_CHARACTERS // (8 * file.metadata.num_columns) + 1)
            for batch in file.iter_batches(rows):
                yield from_arrow(pa.Table.from_batches([batch]))
            return
        if len(start) == SMALL_BYTES and not start.lstrip(MARKS).startswith(READ_WHOLE):
            yield from _text_batches(_lines(stream, params.encoding), params, expected)
            return
    yield read_cells(path, params, expected)


def _splits(file: pq.ParquetFile) -> bool:
    """pandas saves a named index of running numbers as a note, which holds for the whole only."""
    indexes = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    noted = any(isinstance(index, dict) and index["name"] for index in indexes)
    return bool(file.metadata.num_rows and not noted)


def _lines(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    """The first part that is not ASCII tells the encoding."""
    parts = iter(partial(stream.read, 2**20), b"")
    telling = b"" if encoding else next((part for part in parts if not part.isascii()), b"")
    whole_characters = telling if b"\0" in telling else telling + stream.readline(2**20)
    encoding = encoding or decode(whole_characters, None)[1]
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, newline="")
    for number, line in enumerate(iter(partial(text.readline, LONGEST_CELL + 1), ""), 1):
        if len(line) > LONGEST_CELL:
            raise long_cell(f"line {number}")
        yield line if number > 1 else line.removeprefix("\ufeff")


def _text_batches(
    lines: Iterator[str], params: IngestParams, expected: Collection[str]
) -> Iterator[Cells]:
    top = list(islice(lines, TOP_ROWS))
    start = "".join(top).encode()
    separator = None if JSON_START.match(start) else find_separator(start)
    parts, reader, number = _parts(chain(top, lines), separator), None, 1
    part, following = next(parts), next(parts, [])
    while part:
        # A short end joins the part before it, so that a footer is seen below its rows.
        after = next(parts, [])
        if not after and len(following) < TOP_ROWS:
            part, following = part + following, []
        data = "".join(part).encode()
        if separator is None:
            yield read_json_records(data, number)
        else:
            reader = reader or DelimitedReader(data, params, expected)
            yield reader.read(data, number, last=not following)
        part, following, number = following, after, number + len(part)


def _parts(lines: Iterator[str], separator: str | None) -> Iterator[list[str]]:
    part, size = [], 0
    for line in lines:
        part.append(line)
        size += len(line)
        if len(part) >= PART_ROWS or size >= PART_CHARACTERS:
            yield part + (_rest_of_row(part, lines, separator) if separator else [])
            part, size = [], 0
    if part:
        yield part


def _rest_of_row(part: list[str], lines: Iterator[str], separator: str) -> list[str]:
    """The further lines of a quoted cell that is open at the part's end."""
    data, rest = "".join(part).encode(), []
    if b'"' in data and find_quoting(data, separator) != csv.QUOTE_NONE:

        def further() -> Iterator[str]:
            for line in lines:
                rest.append(line)
                yield line

        csv.field_size_limit(LONGEST_CELL)
        rows = csv.reader(chain(part, further()), delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):  # reading the part names the line
            any(rows.line_num >= len(part) for _ in rows)
    return rest

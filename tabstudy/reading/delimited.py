"""Split the text of a CSV or TSV file into cells."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice, zip_longest

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tabstudy.core.errors import StudyError
from tabstudy.core.workers import in_threads, job_count
from tabstudy.reading.cells import Cells
from tabstudy.reading.grid import Grid
from tabstudy.reading.header import TOP_ROWS, find_header
from tabstudy.reading.limits import LONGEST_CELL, check_shape, long_cell
from tabstudy.reading.params import IngestParams

# In order of preference at a tie: commas also stand inside numbers.
SEPARATORS = "\t;|,"
Record = tuple[int, list[str]]


class DelimitedReader:
    """Finds the layout from `start`, the file or its first part. All bytes here are UTF-8."""

    def __init__(self, start: bytes, params: IngestParams, expected: Collection[str]) -> None:
        csv.field_size_limit(LONGEST_CELL)
        self.separator = separator = params.separator or find_separator(start)
        numbered = list(
            islice(_records(start, separator, find_quoting(start, separator)), TOP_ROWS)
        )
        self.top = [row for _, row in numbered]
        if not any(map(any, self.top)):
            raise StudyError("the file has no cells with anything in them.")
        self.header = header = find_header(self.top, params.header, expected)
        if not any(map(any, self.top[header.body :])):
            raise StudyError("the file has a header but no rows.")
        self.width = _usual_width(self.top[header.body :])
        self.named = 0 if header.row is None else len(self.top[header.row])
        self.body_line = numbered[header.body][0]
        self.grid: Grid | None = None

    def read(self, data: bytes, first_line: int = 1, *, last: bool = True) -> Cells:
        """Read the whole file, or its parts in turn."""
        separator, width = self.separator, max(self.width, self.named)
        quoting, body = find_quoting(data, separator), None
        if self.width >= self.named and quoting == csv.QUOTE_MINIMAL:
            body = _read_regular(data, separator, max(self.body_line - first_line, 0), width)
        if body is None:
            records = _records(data, separator, quoting, first_line)
            below = [record for record in records if record[0] >= self.body_line]
            body = _read_ragged(below, width, ends_line=data.endswith((b"\n", b"\r")))
        self.grid = self.grid or Grid(self.top, self.header, body)
        cells = self.grid.cells(body, last=last)
        cells.separator = separator
        return cells


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_separator(data: bytes) -> str:
    """The character that cuts the most lines into equally many cells."""
    lines = [line.strip(" \r\n") + "\n" for line in islice(_lines(data), TOP_ROWS) if line.strip()]

    for line in lines[:1]:
        check_shape(1, max(map(line.count, SEPARATORS)) + 1)

    @cache
    def agreement(separator: str) -> float:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:  # a cell would be past the limit
            return 0
        width = _usual_width([row for row in rows if len(row) > 1])
        return sum(len(row) == width for row in rows) / len(rows) if width else 0

    best = max(SEPARATORS, key=agreement)
    if agreement(best) > 0.5:
        return best
    if agreement(" ") == 1:
        return " "
    return best if agreement(best) > 0.2 else ","


def find_quoting(data: bytes, separator: str) -> int:
    """Tab-separated text is often written with no quoting, so a quote in it may never close."""
    if separator == "\t" and b'"' in data:
        lines = [line for line in data.splitlines() if line]
        aligned = len({line.count(b"\t") for line in lines}) == 1
        if aligned and any(line.count(b'"') % 2 for line in lines):
            return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL


def _records(data: bytes, separator: str, quoting: int, number: int = 1) -> Iterator[Record]:
    """Yield each row's first line number and its trimmed cells."""
    source: list[str] = []

    def remembered() -> Iterator[str]:
        for line in _lines(data):
            source.append(line.strip(" \r\n") + "\n" if separator == " " else line)
            yield source[-1]

    dialect = {"delimiter": separator, "skipinitialspace": True, "quoting": quoting}
    try:
        for row in csv.reader(remembered(), **dialect):  # type: ignore[arg-type]
            # A quote that is left open swallows the lines after it. Only a strict reader objects.
            if len(source) > 1 or (source[0].count('"') % 2 and row[-1].count('"') % 2 == 0):
                _check_quotes(source, number, dialect)
            check_shape(1, len(row))
            yield number, [cell.strip() for cell in row]
            number += len(source)
            source.clear()
    except csv.Error as error:
        raise long_cell(f"line {number}") from error


def _check_quotes(lines: list[str], number: int, dialect: dict[str, object]) -> None:
    try:
        list(csv.reader(lines, strict=True, **dialect))  # type: ignore[arg-type]
    except csv.Error as error:
        raise StudyError(
            f"a quote opens on line {number} and never closes. The file may be cut off; "
            "otherwise close the quote or remove it."
        ) from error


def _read_regular(data: bytes, separator: str, skip: int, width: int) -> list[pa.Array] | None:
    """Read at pyarrow's speed where every line is one whole row. Otherwise give None."""
    last_line = data[data.rfind(b"\n", 0, -2) + 1 :]
    spaced_quote = b'"' in data and f'{separator} "'.encode() in data
    if separator == " " or not separator.isascii() or spaced_quote or last_line.count(b'"') % 2:
        return None
    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    check_shape(lines - skip, width)
    names = [str(position) for position in range(width)]
    block = max(2**22, min(500 * len(data) // lines, 2**26))  # each holds a piece of every column
    pa.set_cpu_count(job_count())
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(skip_rows=skip, column_names=names, block_size=block),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if skip + table.num_rows != lines:
        return None
    return in_threads(_trimmed, table.columns)


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Keeping a copy where nothing was trimmed would double the memory that a big file takes."""

    def trim(chunk: pa.Array) -> pa.Array:
        trimmed = pc.utf8_trim_whitespace(chunk)
        return chunk if trimmed.nbytes == chunk.nbytes else trimmed

    return pa.chunked_array(map(trim, column.chunks), column.type)


def _read_ragged(records: list[Record], width: int, *, ends_line: bool) -> list[pa.Array]:
    """Fill out short rows, and refuse those that show damage."""
    check_shape(len(records), width)
    for number, row in records:
        if any(row[width:]):
            raise StudyError(
                f"line {number} has {len(row)} cells, but the table has {width} columns. Put "
                "quotes around any cell that holds the separator, or set ingest.separator."
            )
    *earlier, (number, last) = records
    whole = all(len(row) >= width for _, row in earlier if any(row))
    is_note = len(last) == 1 and " " in last[0]
    if earlier and whole and any(last) and len(last) < width and not (ends_line or is_note):
        raise StudyError(
            f"the last line, {number}, stops after {len(last)} of {width} cells, so the file "
            "looks cut off. Save or copy it again, or delete that line."
        )
    rows = [[""] * width] + [row[:width] for _, row in records]
    return [pa.array(cells[1:], pa.large_string()) for cells in zip_longest(*rows, fillvalue="")]

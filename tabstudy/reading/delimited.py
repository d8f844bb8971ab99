"""Split the text of a CSV or TSV file into cells."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice, zip_longest

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tabstudy.core.errors import StudyError
from tabstudy.core.workers import in_threads, job_count
from tabstudy.reading.cells import Cells
from tabstudy.reading.grid import to_cells
from tabstudy.reading.header import TOP_ROWS, find_header
from tabstudy.reading.params import IngestParams

# In order of preference at a tie: commas also stand inside numbers.
SEPARATORS = "\t;|,"
Record = tuple[int, list[str]]


def read_delimited(data: bytes, params: IngestParams, expected: Collection[str]) -> Cells:
    """`data` is UTF-8."""
    csv.field_size_limit(2**30)
    separator = params.separator or _find_separator(data)
    quoting = _find_quoting(data, separator)
    numbered = list(islice(_records(data, separator, quoting), TOP_ROWS))
    top = [row for _, row in numbered]
    if not any(map(any, top)):
        raise StudyError("the file has no cells with anything in them.")
    header = find_header(top, params.header, expected)
    if not any(map(any, top[header.body :])):
        raise StudyError("the file has a header but no rows.")
    width = _usual_width(top[header.body :])
    named = 0 if header.row is None else len(top[header.row])
    body = None
    if width >= named and quoting == csv.QUOTE_MINIMAL:
        body = _read_regular(data, separator, numbered[header.body][0] - 1, width)
    if body is None:
        records = list(islice(_records(data, separator, quoting), header.body, None))
        body = _read_ragged(records, max(width, named), ends_line=data.endswith((b"\n", b"\r")))
    cells = to_cells(top, header, body)
    cells.separator = separator
    return cells


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _find_separator(data: bytes) -> str:
    """The character that cuts the most lines into equally many cells."""
    lines = [line.strip(" \r\n") + "\n" for line in islice(_lines(data), TOP_ROWS) if line.strip()]

    def agreement(separator: str) -> float:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        width = _usual_width([row for row in rows if len(row) > 1])
        return sum(len(row) == width for row in rows) / len(rows) if width else 0

    best = max(SEPARATORS, key=agreement)
    if agreement(best) > 0.5:
        return best
    if agreement(" ") == 1:
        return " "
    return best if agreement(best) > 0.2 else ","


def _find_quoting(data: bytes, separator: str) -> int:
    """Tab-separated text is often written with no quoting, so a quote in it may never close."""
    if separator == "\t" and b'"' in data:
        lines = [line for line in data.splitlines() if line]
        aligned = len({line.count(b"\t") for line in lines}) == 1
        if aligned and any(line.count(b'"') % 2 for line in lines):
            return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL


def _records(data: bytes, separator: str, quoting: int) -> Iterator[Record]:
    """Yield each row's first line number and its trimmed cells."""
    source: list[str] = []

    def remembered() -> Iterator[str]:
        for line in _lines(data):
            source.append(line.strip(" \r\n") + "\n" if separator == " " else line)
            yield source[-1]

    dialect = {"delimiter": separator, "skipinitialspace": True, "quoting": quoting}
    number = 1
    for row in csv.reader(remembered(), **dialect):  # type: ignore[arg-type]
        # A quote that is left open swallows the lines after it, and only a strict reader objects.
        if len(source) > 1 or (source[0].count('"') % 2 and row[-1].count('"') % 2 == 0):
            _check_quotes(source, number, dialect)
        yield number, [cell.strip() for cell in row]
        number += len(source)
        source.clear()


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
    names = [str(position) for position in range(width)]
    pa.set_cpu_count(job_count())
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(skip_rows=skip, column_names=names, block_size=2**22),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if skip + table.num_rows != data.count(b"\n") + (not data.endswith(b"\n")):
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

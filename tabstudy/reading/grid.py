"""From a grid of text to named columns, accounting for each row that is not data."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tabstudy.core.text import counted, listing
from tabstudy.reading.cells import Cells, unique_names
from tabstudy.reading.header import Header, Row

FOOTNOTE = re.compile(r"[#*(©`]|(source|notes?|generated|exported|copyright)\b|\S+( \S+){3}", re.I)
TOTALS = re.compile(r"(grand )?totals?:?", re.I)


class Grid:
    """`top` holds the first rows, and `body` the trimmed columns from `header.body` on."""

    def __init__(self, top: Sequence[Row], header: Header, body: list[pa.Array]) -> None:
        names = list(top[header.row]) if header.row is not None else []
        if names and len(names) == len(body) - 1 and 2 * _filled(body[-1]) > len(body[-1]):
            names.insert(0, "")  # R writes no cell above its row names
        names += [""] * (len(body) - len(names))
        self.used = [at for at in range(len(body)) if names[at] or _filled(body[at])]
        self.names = [names[at] for at in self.used]
        self.header = 0 if header.row is None else header.row + 1
        self.above = sum(any(row) for at, row in enumerate(top[: header.body]) if at != header.row)
        self.empty = self.repeats = 0

    def cells(self, body: list[pa.Array], *, last: bool = True) -> Cells:
        """The body may come in parts. The last one has the notes on them all."""
        body = [body[at] for at in self.used]
        keep = np.zeros(len(body[0]), dtype=bool)
        for column in body:
            if not keep.all():
                keep |= np.asarray(pc.not_equal(column, ""))
        self.empty += int((~keep).sum())
        if self.header:
            again = _repeats_of(self.names, body)
            keep &= ~again
            self.repeats += int(again.sum())
        footer = _footer(body, np.flatnonzero(keep)) if last else {}
        keep[list(footer)] = False
        if not keep.all():
            body = [column.filter(keep) for column in body]
        columns = dict(zip(unique_names(self.names), body, strict=True))
        return Cells(columns, self.header, notes=list(self._notes(footer)) if last else [])

    def _notes(self, footer: dict[int, str]) -> Iterator[str]:
        if self.above:
            yield f"Skipped {counted(self.above, 'row')} of titles or units above the data."
        if not self.header:
            yield "No row names the columns, so they are column_1, column_2 and so on."
        if self.empty:
            yield f"Skipped {counted(self.empty, 'empty row')}."
        if self.repeats:
            yield f"Skipped {counted(self.repeats, 'repeat')} of the header."
        if footer:
            rows = counted(len(footer), "row")
            yield f"Skipped {rows} below the data: {listing(footer.values())}."


def _filled(column: pa.Array) -> int:
    return pc.sum(pc.not_equal(column, "")).as_py() or 0


def _repeats_of(names: list[str], body: list[pa.Array]) -> np.ndarray:
    """Files that were joined end to end repeat their header."""
    same = np.full(len(body[0]), len(body) > 1 and not any(map(str.isdecimal, names)))
    for name, column in zip(names, body, strict=True):
        if same.any():
            same &= np.asarray(pc.equal(column, name))
    return same


def _footer(body: list[pa.Array], rows: np.ndarray) -> dict[int, str]:
    """The closing rows that hold one note, or the totals, by position."""
    found: dict[int, str] = {}
    if len(rows) < 3 or len(body) < 2:
        return found
    # Where the first column holds sentences, one alone in its row is a row with missing cells.
    wordy = any(map(FOOTNOTE.match, body[0][: min(rows[len(rows) // 2], 100)].to_pylist()))
    for row in map(int, rows[:0:-1]):
        first = body[0][row].as_py()
        note = not wordy and FOOTNOTE.match(first) and not any(c[row].as_py() for c in body[1:])
        totals = TOTALS.fullmatch(first) and pc.sum(pc.equal(body[0], first)).as_py() == 1
        if not (note or totals):
            break
        found[row] = first[:40]
    return found

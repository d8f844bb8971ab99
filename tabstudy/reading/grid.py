"""From a grid of text to named columns, accounting for each row that is not data."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tabstudy.core.text import counted, listing
from tabstudy.reading.cells import Cells, unique_names
from tabstudy.reading.header import Header, Row

FOOTNOTE = re.compile(r"[#*(©`]|(source|notes?|generated|exported|copyright)\b|\S+( \S+){3}", re.I)
TOTALS = re.compile(r"(grand )?totals?:?", re.I)


def to_cells(top: Sequence[Row], header: Header, body: list[pa.Array]) -> Cells:
    """`top` holds the first rows, and `body` the trimmed columns from `header.body` on."""
    names = list(top[header.row]) if header.row is not None else []
    filled = [pc.not_equal(column, "") for column in body]
    if names and len(names) == len(body) - 1 and 2 * pc.sum(filled[-1]).as_py() > len(filled[-1]):
        names.insert(0, "")  # R writes no cell above its row names
    names += [""] * (len(body) - len(names))
    used = [at for at in range(len(body)) if names[at] or pc.any(filled[at]).as_py()]
    notes = []
    if above := sum(any(row) for at, row in enumerate(top[: header.body]) if at != header.row):
        notes.append(f"Skipped {counted(above, 'row')} of titles or units above the data.")
    if header.row is None:
        notes.append("No row names the columns, so they are column_1, column_2 and so on.")

    names, body = [names[at] for at in used], [body[at] for at in used]
    keep = np.array(reduce(pc.or_, filled))
    if not keep.all():
        notes.append(f"Skipped {counted((~keep).sum(), 'empty row')}.")
    if header.row is not None and (again := _repeats_of(names, body)).any():
        keep &= ~again
        notes.append(f"Skipped {counted(again.sum(), 'repeat')} of the header.")
    if footer := _footer(body, np.flatnonzero(keep)):
        keep[list(footer)] = False
        notes.append(
            f"Skipped {counted(len(footer), 'row')} below the data: {listing(footer.values())}."
        )
    if not keep.all():
        body = [column.filter(keep) for column in body]
    columns = dict(zip(unique_names(names), body, strict=True))
    return Cells(columns, 0 if header.row is None else header.row + 1, notes=notes)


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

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

FOOTNOTE = re.compile(r"[#*(©]|(source|notes?|generated|exported|copyright)\b|\S+( \S+){3}", re.I)
TOTALS = re.compile(r"(grand )?totals?:?", re.I)


def to_cells(top: Sequence[Row], header: Header, body: list[pa.Array]) -> Cells:
    """`top` holds the first rows, and `body` the trimmed columns from `header.body` on."""
    names = list(top[header.row]) if header.row is not None else []
    filled = [pc.binary_length(column).to_numpy() > 0 for column in body]
    if names and len(names) == len(body) - 1 and filled[-1].mean() > 0.5:
        names.insert(0, "")  # R writes no cell above its row names
    names += [""] * (len(body) - len(names))
    used = [at for at in range(len(body)) if names[at] or filled[at].any()]
    notes = []
    if above := sum(any(row) for at, row in enumerate(top[: header.body]) if at != header.row):
        notes.append(f"Skipped {counted(above, 'row')} of titles or units above the data.")
    if header.row is None:
        notes.append("No row names the columns, so they are column_1, column_2 and so on.")

    names, body = [names[at] for at in used], [body[at] for at in used]
    counts = reduce(np.add, [filled[at] for at in used], 0)
    keep = counts > 0
    if not keep.all():
        notes.append(f"Skipped {counted((~keep).sum(), 'empty row')}.")
    if header.row is not None and (again := _repeats_of(names, body)).any():
        keep &= ~again
        notes.append(f"Skipped {counted(again.sum(), 'repeat')} of the header.")
    if footer := _footer(body, counts, keep):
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
            same &= pc.equal(column, name).to_numpy(zero_copy_only=False)
    return same


def _footer(body: list[pa.Array], counts: np.ndarray, keep: np.ndarray) -> dict[int, str]:
    """The closing rows that hold one note, or the totals, by position."""
    found: dict[int, str] = {}
    rows = np.flatnonzero(keep)
    if len(rows) < 3 or np.median(counts[rows]) < 2:
        return found
    # Where the first column holds sentences, one alone in its row is a row with missing cells.
    wordy = any(map(FOOTNOTE.match, body[0].take(rows[counts[rows] > 1][:100]).to_pylist()))
    for row in map(int, rows[:0:-1]):
        first = body[0][row].as_py()
        note = counts[row] == 1 and not wordy and FOOTNOTE.match(first)
        totals = TOTALS.fullmatch(first) and pc.sum(pc.equal(body[0], first)).as_py() == 1
        if not (note or totals):
            break
        found[row] = first[:40]
    return found

"""Find the row that names the columns, among the titles and notes above a table."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from statistics import median_low
from typing import NamedTuple

from tabstudy.core.errors import params_error
from tabstudy.reading.cells import BLANKS, GAPS

TOP_ROWS = 100
VALUE = re.compile(r"(?:[A-Z]{3} |R\$)?\W*\d[\d\W]*(?:[eET][-+]?\d[\d\W]*Z?)?(?: [A-Z]{2,3})?")
DATE = re.compile(r"\d+[-/]\d+")
NO_VALUE = {word.lower() for word in BLANKS + GAPS} | {"inf", "-inf", "infinity", "-infinity"}
Row = Sequence[str]


class Header(NamedTuple):
    """Positions among the rows. `row` is None where the table has no header."""

    row: int | None
    body: int


def find_header(top: Sequence[Row], chosen: int | None, expected: Collection[str] = ()) -> Header:
    """Look at a table's first rows. `chosen` is `ingest.header`; `expected` are known names."""
    if chosen:
        if chosen > len(top):
            raise params_error("ingest.header", f"row {chosen} is past the table's first rows.")
        return Header(chosen - 1, chosen)
    rows = _Top(top)
    first = next(at for at in range(len(top)) if rows.is_wide(at))
    if chosen is not None:
        return Header(None, first)
    lead = takewhile(lambda at: not rows.is_data(at), range(first, len(top)))
    labels = [at for at in lead if rows.is_labels(at)]
    wanted = set(expected)
    named = [at for at in range(len(top)) if wanted.intersection(top[at])]
    if named:
        best = max(named, key=lambda at: (len(wanted.intersection(top[at])), rows.filled[at]))
    elif labels:
        best = max(labels, key=lambda at: _telling(top[at]))
    elif rows.reads_as_names(first):
        best = first
    else:
        return Header(None, first)
    body = best + 1
    while len(rows.valued) > 1 and body < len(top) - 1 and (body in labels or rows.is_units(body)):
        body += 1
    return Header(best, body)


class _Top:
    """A table's first rows, and which of its columns hold numbers or dates."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.filled = [sum(map(bool, row)) for row in rows]
        used = [row for row, filled in zip(rows, self.filled, strict=True) if filled]
        lower = used[len(used) // 2 :]
        self.usual = median_low(sum(map(bool, row)) for row in lower)
        self.width = max(map(len, rows))
        self.valued = [at for at in range(self.width) if _holds_values(_column(lower, at))]

    def is_wide(self, at: int) -> bool:
        """Wider than a title. An index column may lack its name."""
        row = self.rows[at]
        return 2 * self.filled[at] > self.usual or (len(row) > 1 and all(row[1:]))

    def is_data(self, at: int) -> bool:
        return self.filled[at] >= self.usual and not self.is_labels(at)

    def is_labels(self, at: int) -> bool:
        """Words stand where the rows below hold values."""
        cells = self._in_valued(at)
        return self.is_wide(at) and 2 * sum(map(_is_word, cells)) > len(cells) - cells.count("")

    def is_units(self, at: int) -> bool:
        """Short words over some of the value columns, and nothing else."""
        cells = [cell for cell in self._in_valued(at) if cell]
        no_values = not any(map(VALUE.fullmatch, cells)) and any(map(_is_word, cells))
        return no_values and len(cells) == self.filled[at]

    def reads_as_names(self, at: int) -> bool:
        """Settle a first row that holds numbers as the others do, or a table of words alone."""
        cells = self._in_valued(at)
        if any(map(_is_word, cells)) or (_counts_up(cells) and not self._next_counts_up(at)):
            return True
        recurs = []
        for position, cell in enumerate(self.rows[at]):
            below = _column(self.rows[at + 1 :], position)
            if position in self.valued and DATE.match(cell) and not any(map(DATE.match, below)):
                return True
            if position not in self.valued and cell and 0 < 5 * len(set(below)) <= len(below):
                recurs.append(cell in below)
        return not any(recurs) if recurs else not self.valued

    def _next_counts_up(self, at: int) -> bool:
        return at + 1 < len(self.rows) and _counts_up(self._in_valued(at + 1))

    def _in_valued(self, at: int) -> list[str]:
        row = self.rows[at]
        return [row[position] for position in self.valued if position < len(row)]


def _telling(row: Row) -> tuple[bool, int, int]:
    """A comment, or a row of codes (X1, X2) or units (kg, kg), says less than the names do."""
    return not row[0].startswith("# "), len(set(row) - {""}), len("".join(row))


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return [row[position] for row in rows if position < len(row) and row[position]]


def _is_word(cell: str) -> bool:
    return cell.lower() not in NO_VALUE and not VALUE.fullmatch(cell)


def _holds_values(cells: list[str]) -> bool:
    known = [cell for cell in cells if cell.lower() not in NO_VALUE]
    return bool(known) and sum(map(_is_word, known)) <= len(known) // 10


def _counts_up(cells: list[str]) -> bool:
    """Names such as 1, 2, 3, or years, or wavelengths."""
    if not all(cell.isdecimal() for cell in cells if cell):
        return False
    numbers = [int(cell) for cell in cells if cell]
    steps = {after - before for before, after in pairwise(numbers)}
    years = all(1800 < number < 2200 for number in numbers)
    return len(steps) == 1 and steps.pop() > 0 and (len(numbers) > 2 or years)

"""The largest table that is read. Each limit is checked before the work that it would blow up."""

from tabstudy.core.errors import StudyError

MOST_BYTES, MOST_COLUMNS, MOST_CELLS = 4 * 2**30, 100_000, 500_000_000
LONGEST_CELL = 10_000_000


def check_size(unpacked_bytes: int) -> None:
    if unpacked_bytes > MOST_BYTES:
        raise StudyError(
            f"it holds more than the limit of {MOST_BYTES / 2**30:g} GiB, once unpacked. "
            "Save a sample of its rows, or fewer columns."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise StudyError(
            f"its {columns:,} columns are past the limit of {MOST_COLUMNS:,}. "
            "If the table lies on its side, save it with one row for each case."
        )
    if rows * columns > MOST_CELLS:
        raise StudyError(
            f"its {rows:,} rows of {columns:,} columns are past the limit of {MOST_CELLS:,} "
            "cells. Save a sample of its rows, or fewer columns."
        )


def long_cell(place: str) -> StudyError:
    return StudyError(
        f"{place} has a cell past the limit of {LONGEST_CELL:,} characters. Shorten it, or look "
        "for a quote that never closes."
    )

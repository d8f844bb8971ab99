"""Decide the kind of one column, and convert its cells to that kind."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tabstudy.columns.kinds import Kind, is_free_text
from tabstudy.core.text import counted, listing
from tabstudy.reading.cells import BLANKS, GAPS, Conventions, is_text, text_array
from tabstudy.reading.dates import Datings, clock_hours
from tabstudy.reading.numbers import Numerals, all_match, any_match
from tabstudy.reading.schema import Column

# A column stays numeric with this share of words in it, if its numbers are this varied.
STRAY_SHARE, VARIED = 0.1, 10
# Past this many labels, letter case may be what tells identifiers apart.
MOST_FOLDED = 1000
SAMPLE, EXAMPLES = 2000, 3
FLAGS = {"true": True, "false": False, "1": True, "0": False}
NULLABLE = {
    pa.int64(): pd.Int64Dtype(),
    pa.uint64(): pd.UInt64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
}


@dataclass(frozen=True)
class Strays:
    """A column's cells that could not be read as its kind."""

    name: str
    wanted: str
    count: int
    examples: list[str]

    def __add__(self, other: "Strays") -> "Strays":
        examples = list(dict.fromkeys(self.examples + other.examples))[:EXAMPLES]
        return replace(self, count=self.count + other.count, examples=examples)

    def __str__(self) -> str:
        cells, examples = counted(self.count, "cell"), listing(self.examples)
        return f"{self.name}: {cells} with no {self.wanted} (such as {examples}) read as missing."


class Spelled:
    """A column of text as its distinct values, so that each is parsed once."""

    def __init__(self, cells: pa.Array) -> None:
        encoded = pa.table({"cells": cells.dictionary_encode()})["cells"].combine_chunks()
        known = pc.invert(pc.is_in(encoded.dictionary, pa.array(BLANKS, cells.type)))
        known = known.to_numpy(zero_copy_only=False)
        self.values = encoded.dictionary.filter(known)
        indices = encoded.indices.to_numpy()
        self.codes = np.where(known, known.cumsum() - 1, -1).astype(np.int32)[indices]
        self.counts = np.bincount(indices, minlength=len(known))[known]

    @cached_property
    def gaps(self) -> np.ndarray:
        found = pc.is_in(pc.utf8_lower(self.values), pa.array(GAPS, self.values.type))
        return np.asarray(found)

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals(self.values)

    @cached_property
    def datings(self) -> Datings:
        return Datings(self.values)

    def mostly(self, readable: pa.Array) -> bool:
        """Whether the cells that are not readable are few enough to be slips."""
        mask = np.asarray(readable)
        strays = self.counts[~mask & ~self.gaps].sum()
        allowed = STRAY_SHARE * self.counts.sum() if mask.sum() > VARIED else 0
        return bool(mask.any() and strays <= allowed)

    def spread(self, parsed: pa.Array) -> pa.Array:
        return parsed.take(pa.array(self.codes, mask=self.codes < 0))


def _plain_numbers(cells: pa.Array, conventions: Conventions) -> pa.Array | None:
    """Most cells of a big table are numbers that Arrow reads as they stand."""
    if conventions.decimal == "." and any_match(cells[:SAMPLE], r"^-?\d+\.\d*[1-9]"):
        kind = pa.float64()
    elif all_match(cells[:SAMPLE], r"^-?\d*$") and any_match(cells[:SAMPLE], r"\d"):
        if pc.any(pc.and_(pc.starts_with(cells, "0"), pc.not_equal(cells, "0"))).as_py():
            return None
        kind = pa.int64()
    else:
        return None
    empty = pc.equal(cells, "")
    try:
        return (pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells).cast(kind)
    except pa.ArrowInvalid:
        return None


class ColumnReader:
    def __init__(self, name: str, cells: pa.Array, conventions: Conventions) -> None:
        self.name, self.cells, self.conventions = name, cells, conventions
        self.notes: list[str] = []
        self.strays: list[Strays] = []
        self.typed = _plain_numbers(cells, conventions) if is_text(cells) else cells

    @cached_property
    def spelled(self) -> Spelled:
        return Spelled(self.cells if is_text(self.cells) else text_array(self.cells.to_pylist()))

    def infer(self) -> Column:
        if self.typed is not None:
            return Column(name=self.name, kind=_kind_of(self.typed))
        spelled = self.spelled
        values = spelled.values.filter(~spelled.gaps)
        if not len(values) and len(spelled.values) <= 1:
            return Column(name=self.name, kind="number")
        if all_match(values, r"(?i)^(true|false)$"):
            return Column(name=self.name, kind="category", form="flag")
        if any_match(values[:SAMPLE], r"\p{Nd}") and (column := self._infer_from_digits(values)):
            return column
        if is_free_text(values[:SAMPLE].to_pylist(), len(values), spelled.counts.sum()):
            return Column(name=self.name, kind="text")
        return self.labels()

    def _infer_from_digits(self, values: pa.Array) -> Column | None:
        spelled = self.spelled
        if spelled.mostly(spelled.numerals.readable):
            return None if _are_codes(values) else Column(name=self.name, kind="number")
        # 10.03.04 is a date, but no date has the month 00 or, as every one here, the year 00.
        on_the_hour = any_match(values, r"^\d\d\.00\.") or all_match(values, r"^\d\d\.\d\d\.00$")
        if not on_the_hour and spelled.mostly(spelled.datings.readable):
            return Column(name=self.name, kind="date")
        like_a_clock = any_match(values[:SAMPLE], r"^\d\d?[:.]\d\d")
        if like_a_clock and spelled.mostly(clock_hours(spelled.values).is_valid()):
            return Column(name=self.name, kind="number", form="clock")
        return None

    def labels(self) -> Column:
        """A category, with the commonest spelling of labels that differ by case or spaces."""
        spelled = self.spelled
        if len(spelled.values) > MOST_FOLDED:
            return Column(name=self.name, kind="category")
        kept: dict[str, str] = {}
        for _, label in sorted(zip(-spelled.counts, spelled.values.to_pylist(), strict=True)):
            kept.setdefault(_folded(label), label)
        if merged := sorted(set(spelled.values.to_pylist()) - set(kept.values())):
            self.notes.append(
                f"{self.name}: joined {listing(merged, 3)} to labels that differ only by letter "
                "case or spaces."
            )
        return Column(name=self.name, kind="category", levels=sorted(kept.values()))

    def convert(self, column: Column) -> pd.Series:
        if column.kind == "text":
            return self.spelled.spread(self.spelled.values).to_pandas()
        if column.kind == "category" and not column.form:
            return self._categories(column.levels)
        if self.typed is not None and column.kind == _kind_of(self.typed):
            return _series(self.typed)
        parsed = self._parse(column)
        strays = ~np.asarray(parsed.is_valid()) & ~self.spelled.gaps
        if strays.any():
            count = int(self.spelled.counts[strays].sum())
            examples = [
                cell[:40] for cell in self.spelled.values.filter(strays)[:EXAMPLES].to_pylist()
            ]
            self.strays.append(Strays(self.name, column.form or column.kind, count, examples))
        return _series(self.spelled.spread(parsed))

    def proofs(self, column: Column) -> dict[str, str]:
        """A cell for each decimal mark or date order that this column of text proves."""
        found = self.spelled.datings.proof if column.kind == "date" else self.spelled.numerals.proof
        return {proved: cells[0].as_py() for proved, cells in found.items() if len(cells)}

    def settled(self, column: Column) -> Conventions:
        """The conventions that its cells prove. Cells that prove two are refused."""
        self._parse(column)
        (proved,) = self.proofs(column)
        key = "date_order" if column.kind == "date" else "decimal"
        return replace(self.conventions, **{key: proved})  # type: ignore[arg-type]

    def _parse(self, column: Column) -> pa.Array:
        spelled, usual = self.spelled, self.conventions
        if column.form == "flag":
            found = [FLAGS.get(value.lower()) for value in spelled.values.to_pylist()]
            return pa.array(found, pa.bool_())
        if column.form == "clock":
            return clock_hours(spelled.values)
        if column.kind == "date":
            return spelled.datings.parse(self.name, usual.date_order)
        return spelled.numerals.parse(self.name, usual.decimal, point_is_safe=usual.point_is_safe)

    def _categories(self, levels: list[str]) -> pd.Series:
        values = self.spelled.values.to_pandas()
        if levels:
            # pandas and spreadsheets read the code 007 as 7.
            known = {level.lstrip("0") or "0": level for level in levels if level.isdecimal()}
            known |= {_folded(level): level for level in levels}
            values = values.map(lambda label: known.get(_folded(label), label)).astype("str")
        codes, labels = pd.factorize(values, sort=True)
        return pd.Series(
            pd.Categorical.from_codes(
                np.append(codes, -1).astype(np.int32)[self.spelled.codes], labels
            )
        )


def _kind_of(typed: pa.Array) -> Kind:
    return "date" if pa.types.is_timestamp(typed.type) else "number"


def _folded(label: str) -> str:
    return " ".join(label.split()).casefold()


def _are_codes(values: pa.Array) -> bool:
    """Digits with a leading zero, or too many of them for a 64-bit integer to hold."""
    if any_match(values, r"[.,]\d"):
        return False
    longest = values.filter(pc.match_substring_regex(values, r"^-?\d{19,}$")).to_pylist()
    return any_match(values, r"^0\d+$") or any(abs(int(cell[:30])) >= 2**63 for cell in longest)


def _series(array: pa.Array) -> pd.Series:
    """Integers stay exact beside missing cells."""
    if pa.types.is_floating(array.type):
        array = array.cast(pa.float64())
    elif pa.types.is_integer(array.type) and array.type != pa.uint64():
        array = array.cast(pa.int64())
    return array.to_pandas(types_mapper=NULLABLE.get if array.null_count else None)

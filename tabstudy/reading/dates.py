"""Read dates and times of day in their usual spellings."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tabstudy.core.errors import StudyError
from tabstudy.reading.params import DateOrder

TIME = r"(?:,?[ T]+(\d{1,2}:\d\d.*))?"
YEAR_FIRST = rf"^(\d{{4}})[-/.](\d{{1,2}})[-/.](\d{{1,2}}){TIME}$"
YEAR_LAST = rf"^(\d{{1,2}})[-/.](\d{{1,2}})[-/.](\d{{4}}){TIME}$"
SHORT_YEAR = rf"^(\d{{1,2}}[-/]\d{{1,2}}[-/]|\d\d\.\d\d\.)(%s){TIME}$"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
NAMED_MONTH = (
    rf"(?i)^(?:[a-z]{{3,9}},? )?(?:(?:{DAY}[-/ .]*{MONTH}|{MONTH}[-/ ]{DAY})[-/, ]+\d\d(?:\d\d)?"
    rf"|{MONTH}[-/, ]+\d{{4}}){TIME}$"
)
YEAR_MONTH = r"^(?:19|20)\d\d-(?:0[1-9]|1[0-2])$"
FORMATS = ["ISO8601", "%Y-%m-%d %I:%M:%S %p", "%Y-%m-%d %I:%M %p"]
CLOCK = (
    r"(?i)^(?P<hour>[01]?\d|2[0-4])[:.](?P<minute>[0-5]\d)"
    r"(?:[:.](?P<second>[0-5]\d))? ?(?P<half>[ap]m)?$"
)


class Datings:
    """The distinct cells of one column, and the order of day and month that they prove."""

    def __init__(self, values: pa.Array) -> None:
        # Two-digit years turn at 1969, as in strptime.
        for years, century in ((r"69|[7-9]\d", "19"), (r"\d\d", "20")):
            values = pc.replace_substring_regex(values, SHORT_YEAR % years, rf"\1{century}\2 \3")
        self.values = values = pc.utf8_rtrim_whitespace(values)
        self.readable = pc.match_substring_regex(
            values, "|".join([YEAR_FIRST, YEAR_LAST, YEAR_MONTH, NAMED_MONTH])
        )
        open_cells = values.filter(pc.match_substring_regex(values, YEAR_LAST))
        parts = pc.extract_regex(open_cells, r"^(?P<first>\d+)(?P<mark>.)(?P<second>\d+)")
        first, second = (parts.field(part).cast(pa.int8()) for part in ("first", "second"))
        self.proof: dict[DateOrder, pa.Array] = {
            "day_first": open_cells.filter(pc.greater(first, 12)),
            "month_first": open_cells.filter(pc.greater(second, 12)),
        }
        # Nobody writes the month first with dots.
        self.dotted = bool(pc.all(pc.equal(parts.field("mark"), ".")).as_py())
        self.open_cells = open_cells.filter(pc.not_equal(first, second))

    @property
    def orders(self) -> list[DateOrder]:
        return [order for order, cells in self.proof.items() if len(cells)]

    def parse(self, name: str, usual: DateOrder | None) -> pa.Array:
        """Cells that are no date become null. Times with a zone are given in UTC."""
        swap = r"\3-\2-\1 \4" if self._order(name, usual) == "day_first" else r"\3-\1-\2 \4"
        text = pc.replace_substring_regex(self.values, YEAR_FIRST, r"\1-\2-\3 \4")
        text = pc.replace_substring_regex(text, YEAR_LAST, swap)
        cells = pc.replace_substring_regex(text, " UTC$| $", "").to_pandas()
        named = pc.match_substring_regex(self.values, NAMED_MONTH).to_pandas()
        dates = pd.Series(pd.NaT, cells.index, "datetime64[us, UTC]")
        for spelling, rows in [*((spelling, ~named) for spelling in FORMATS), ("mixed", named)]:
            if (left := rows & dates.isna()).any():
                found = pd.to_datetime(cells[left], format=spelling, errors="coerce", utc=True)
                dates[left] = found.dt.as_unit("us")
        return pa.array(dates.dt.tz_localize(None))

    def _order(self, name: str, usual: DateOrder | None) -> DateOrder | None:
        orders = self.orders
        if len(orders) == 2:
            day, month = (self.proof[order][0].as_py() for order in orders)
            raise StudyError(
                f"Column {name!r} mixes day-first and month-first dates, as in {day} and {month}. "
                "Mend the file, or list the column in ingest.categories."
            )
        if orders or usual:
            return orders[0] if orders else usual
        if len(self.open_cells) and not self.dotted:
            raise StudyError(
                f"Column {name!r} is ambiguous: every date, such as {self.open_cells[0].as_py()}, "
                "fits both orders. Set ingest.date_order (--date-order) to day_first or "
                "month_first."
            )
        return "day_first"


def clock_hours(values: pa.Array) -> pa.Array:
    """Read 18:30, 18.30.00 or 6:30 PM as 18.5. Other cells become null."""
    parts = values.to_pandas().str.extract(CLOCK)
    hour, minute, second = (pd.to_numeric(parts[part]) for part in ("hour", "minute", "second"))
    half = parts["half"].str.lower()
    hour = hour.where(half.isna(), hour % 12 + 12 * (half == "pm"))
    return pa.array(hour + minute / 60 + second.fillna(0) / 3600, pa.float64(), from_pandas=True)

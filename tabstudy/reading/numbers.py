"""Read numbers as people spell them: 1,234.5 and 1.234,5 and $12 and 45% and (30)."""

import pyarrow as pa
import pyarrow.compute as pc

from tabstudy.core.errors import StudyError
from tabstudy.reading.params import DecimalMark

UNIT = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|%)"
SPACE = r"[\s\p{Zs}]"
# Each pair is a pattern and what replaces it.
TIDYING = [
    ("\N{MINUS SIGN}", "-"),
    (rf"{SPACE}*{UNIT}{SPACE}*", ""),
    (r"^\((.*)\)$|^([\d.,]+)-$", r"-\1\2"),
    (r"^\+", ""),
    *[(rf"(\d)(?:{SPACE}|['\x{{2019}}])(\d{{3}})\b", r"\1\2")] * 2,
]
FULL_WIDTH_DIGIT = r"[\x{FF10}-\x{FF19}]"
INTEGER = r"^-?\d+$"


def _spelling(mark: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
    digits = rf"(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
    return rf"(?i)^-?(?:{digits}(?:e[-+]?\d+)?|inf|infinity)$"


WITH_POINT, WITH_COMMA = _spelling(".", ","), _spelling(",", ".")


def all_match(values: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(values, pattern)).as_py())


def any_match(values: pa.Array, pattern: str) -> bool:
    """The first few values often settle it."""
    parts = (part for part in (values[:8], values[8:]) if len(part))
    return any(pc.any(pc.match_substring_regex(part, pattern)).as_py() for part in parts)


class Numerals:
    """The distinct cells of one column, and the decimal marks that each of them fits."""

    def __init__(self, values: pa.Array) -> None:
        if any_match(values, r"[^-\d.,]|\d-"):
            wide = pc.match_substring_regex(values, FULL_WIDTH_DIGIT)
            values = pc.if_else(wide, pc.utf8_normalize(values, "NFKC"), values)
            for pattern, replacement in TIDYING:
                values = pc.replace_substring_regex(values, pattern, replacement)
        self.values = values
        point = pc.match_substring_regex(values, WITH_POINT)
        comma = pc.match_substring_regex(values, WITH_COMMA)
        self.fits = {".": point, ",": comma}
        self.readable = pc.or_(point, comma)
        self.proof: dict[DecimalMark, pa.Array] = {
            ".": values.filter(pc.and_not(point, comma)),
            ",": values.filter(pc.and_not(comma, point)),
        }

    @property
    def marks(self) -> list[DecimalMark]:
        """The decimal marks that some cell proves."""
        return [mark for mark, cells in self.proof.items() if len(cells)]

    def parse(self, name: str, usual: DecimalMark | None, *, point_is_safe: bool) -> pa.Array:
        """Cells that are no number become null. `usual` settles a column that proves no mark."""
        mark = self._mark(name, usual, point_is_safe)
        text = pc.if_else(self.fits[mark], self.values, None)
        text = pc.replace_substring(text, "," if mark == "." else ".", "")
        text = pc.replace_substring(text, ",", ".")
        whole = pc.replace_substring_regex(text, r"\.0*$", "")
        if all_match(whole, INTEGER):
            try:
                return whole.cast(pa.int64())
            except pa.ArrowInvalid:
                pass  # too long for 64 bits
        return text.cast(pa.float64())

    def _mark(self, name: str, usual: DecimalMark | None, point_is_safe: bool) -> DecimalMark:
        marks = self.marks
        if len(marks) == 2:
            point, comma = (self.proof[mark][0].as_py() for mark in marks)
            raise StudyError(
                f"Column {name!r} mixes decimal marks, as in {point} and {comma}. Mend the file, "
                "or list the column in ingest.categories if these are not numbers."
            )
        if marks or usual:
            return marks[0] if marks else usual or "."
        readable = self.values.filter(self.readable)
        open_cells = readable.filter(
            pc.match_substring_regex(readable, "," if point_is_safe else "[.,]")
        )
        if len(open_cells):
            raise StudyError(
                f"Column {name!r} is ambiguous: {open_cells[0].as_py()} could have a decimal mark "
                'or a thousands separator. Set ingest.decimal (--decimal) to "." or ",".'
            )
        return "."

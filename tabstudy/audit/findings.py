"""One thing that the audit found about one column."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from tabstudy.core.text import listing

Trouble = Literal["leak", "identifier", "constant", "entity", "group", "time", "missing code"]
# For each trouble that can stay open: the param that deals with it, and the advice.
REMEDIES: dict[str, tuple[str, str]] = {
    "leak": ("features.exclude", "If it is not known before the target is, name it in {}."),
    "identifier": ("features.exclude", "If it only names the rows, name it in {}."),
    "entity": ("split.group", "If the model is for new ones, name it in {} and features.exclude."),
    "group": ("features.exclude", "It can only mislead the model, so name it in {}."),
    "time": (
        "split.time",
        "If the model is for later rows, name it in {}, or the score is too good.",
    ),
    "missing code": ("clean.steps", "If that stands for missing, add a missing_codes step to {}."),
}


def with_advice(doubts: Iterable[Sequence[str]]) -> list[str]:
    """Each doubt is a column, a reason and a trouble. Columns that are alike share a line."""
    alike = defaultdict(list)
    for column, reason, trouble in doubts:
        alike[reason, trouble].append(column)
    lines = []
    for (reason, trouble), (first, *others) in alike.items():
        key, advice = REMEDIES[trouble]
        same = f" The same goes for {listing(others, 4)}." if others else ""
        lines.append(f"{first!r} {reason}. {advice.format(key)}{same}")
    return lines


@dataclass(frozen=True)
class Finding:
    """`init` acts on a sure finding, and only names a doubtful one."""

    column: str
    trouble: Trouble
    sure: bool
    # Completes a sentence that starts with the column's name.
    reason: str
    code: int | None = None

    @property
    def names_rows(self) -> bool:
        return self.sure and (self.trouble in ("identifier", "entity"))

    def __str__(self) -> str:
        return f"{self.column!r} {self.reason}"

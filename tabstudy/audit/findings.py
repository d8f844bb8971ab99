"""One thing that the audit found about one column."""

from dataclasses import dataclass
from typing import Literal

Trouble = Literal["leak", "identifier", "constant", "entity", "missing code"]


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

"""One thing that the audit found about one column."""

from dataclasses import dataclass
from typing import Literal

Trouble = Literal["leak", "identifier", "constant", "entity", "time", "missing code"]
# For a finding that is only doubted: the param that deals with it, and when to use it.
REMEDIES: dict[str, tuple[str, str]] = {
    "leak": ("features.exclude", "If it is not known before the target is"),
    "identifier": ("features.exclude", "If it only names the rows"),
    "entity": ("split.group", "If the model is for new values of it"),
    "time": ("split.time", "If the model is for later rows"),
    "missing code": ("clean.steps", "If that stands for missing"),
}


def advice(trouble: str) -> str:
    key, when = REMEDIES[trouble]
    return f"{when}, name it in {key}."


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

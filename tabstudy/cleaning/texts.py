"""Cleaning steps for text: take a part of it, or make a row of each entry in it."""

from typing import Literal

import pandas as pd
from pydantic import field_validator

from tabstudy.cleaning.steps import BaseStep, NewColumn
from tabstudy.columns.kinds import labels_or_text
from tabstudy.core.params import compiled, option


class Extract(NewColumn):
    """Takes a part of a text."""

    step: Literal["extract"]
    column: str = option(..., "The column to search.")
    pattern: str = option(..., "A regular expression. Its first group is taken, or else its match.")

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        return compiled(pattern).pattern

    def reads(self) -> list[str]:
        return [self.column]

    def describe(self) -> str:
        return f"extract {self.name} from {self.column}"

    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        pattern = compiled(self.pattern)

        def part(cell: str) -> str | None:
            match = pattern.search(cell)
            return (match[min(pattern.groups, 1)] or "").strip() or None if match else None

        found = table[self.column].astype("str").map(part, na_action="ignore")
        return {self.name: labels_or_text(found)}


class SplitRows(BaseStep):
    """Makes a row of each entry of a cell. A row with no entry stays, with that cell missing."""

    step: Literal["split_rows"]
    column: str = option(..., "The column of lists. Only in a study without a target.")
    separator: str = option(..., "What stands between entries.", min_length=1)

    def reads(self) -> list[str]:
        return [self.column]

    def describe(self) -> str:
        return f"split {self.column} into rows at {self.separator}"

    def split(self, table: pd.DataFrame) -> pd.DataFrame:
        def entries(cell: str) -> list[str]:
            return [entry.strip() for entry in cell.split(self.separator) if entry.strip()]

        lists = table[self.column].astype("str").astype(object).map(entries, na_action="ignore")
        longer = table.assign(**{self.column: lists}).explode(self.column)
        longer[self.column] = labels_or_text(longer[self.column])
        return longer

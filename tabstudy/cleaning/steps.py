"""The cleaning steps. Column steps are replayed on new data; row steps are not."""

from abc import abstractmethod
from itertools import pairwise
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from tabstudy.cleaning.expressions import evaluate, names_in
from tabstudy.cleaning.values import Sought, is_among, label_text, sought_by
from tabstudy.columns.kinds import as_floats, columns_of, kind_of
from tabstudy.core.errors import StudyError
from tabstudy.core.params import Label, Options, Several, option
from tabstudy.core.text import counted, listing


class BaseStep(Options):
    step: str
    # `dvc exp run -S` drops comments inside lists, but not this.
    why: str = option("", "The reason, shown in the ledger.")

    @abstractmethod
    def reads(self) -> list[str]:
        """The columns that must exist."""

    @abstractmethod
    def describe(self) -> str:
        """A few words for the ledger."""

    def seeks(self, table: pd.DataFrame) -> list[Sought]:
        """The values that it names, which the user may have misspelt."""
        return []


class RowStep(BaseStep):
    @abstractmethod
    def keeps(self, table: pd.DataFrame, target: str) -> pd.Series:
        """True for each row that goes on."""

    def remark(self, table: pd.DataFrame) -> str:
        """Anything about the dropped rows that the user may not expect."""
        return ""


class ColumnStep(BaseStep):
    @abstractmethod
    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        """The new or altered columns. Each cell may depend on its own row only."""

    def fitted(self, table: pd.DataFrame, target: str) -> "ColumnStep":
        """The step as the model stores it, with whatever it must remember of the study."""
        return self

    def makes(self) -> list[str]:
        """The columns that it makes from those that it reads. None, if it alters cells in place."""
        return []


class NewColumn(ColumnStep):
    """A step that makes one column out of those that it reads."""

    name: str = option(..., "The column to make, or to replace.")

    def makes(self) -> list[str]:
        return [self.name]


class Condition(RowStep):
    where: str = option(..., "An SQL condition on one row.")

    def reads(self) -> list[str]:
        return names_in(self.where)

    def describe(self) -> str:
        return f"{self.step} where {self.where}"

    def seeks(self, table: pd.DataFrame) -> list[Sought]:
        return sought_by(self.where, table)

    def matches(self, table: pd.DataFrame) -> pd.Series:
        return self._verdicts(table).fillna(False).astype(bool)

    def _verdicts(self, table: pd.DataFrame) -> pd.Series:
        """Missing, as in SQL, where a missing cell leaves the condition open."""
        found = evaluate(self.where, table)
        if not pd.api.types.is_bool_dtype(found):
            raise StudyError(
                f"`{self.where}` must be true or false for each row, as in `age > 18`."
            )
        return found


class Keep(Condition):
    """Keeps the rows where a condition holds."""

    step: Literal["keep"]

    def keeps(self, table: pd.DataFrame, target: str) -> pd.Series:
        return self.matches(table)

    def remark(self, table: pd.DataFrame) -> str:
        cells = table.loc[self._verdicts(table).isna(), self.reads()]
        if not (empty := [name for name in cells if cells[name].isna().any()]):
            return ""
        return (
            f"{counted(len(cells), 'row')} went only for a missing {listing(empty, 3)}. To keep "
            f'those, add `or "{empty[0]}" is null`.'
        )


class Unlabelled(Condition):
    """Sets aside the rows where a condition holds, to be predicted."""

    step: Literal["unlabelled"]

    def keeps(self, table: pd.DataFrame, target: str) -> pd.Series:
        return ~self.matches(table)


class ColumnList(BaseStep):
    columns: Several[str] = option([], "With [] all that the step can apply to.")

    def reads(self) -> list[str]:
        return self.columns

    def describe(self) -> str:
        where = f" in {listing(self.columns, 4)}" if self.columns else ""
        return self.step.replace("_", " ") + where


class DropMissing(ColumnList, RowStep):
    """Drops the rows with a missing cell. The target counts only if it is named."""

    step: Literal["drop_missing"]

    def keeps(self, table: pd.DataFrame, target: str) -> pd.Series:
        # A row that lacks only its label is set aside for prediction instead.
        cells = table[self.columns] if self.columns else table.drop(columns=target, errors="ignore")
        return cells.notna().all(axis="columns")


class Deduplicate(ColumnList, RowStep):
    """Keeps the first of the rows that agree in the columns."""

    step: Literal["deduplicate"]

    def keeps(self, table: pd.DataFrame, target: str) -> pd.Series:
        return ~table.duplicated(self.columns or None)


class MissingCodes(ColumnList, ColumnStep):
    """Makes some values missing."""

    step: Literal["missing_codes"]
    codes: Several[Label] = option(..., "The values that stand for a missing one.")

    def seeks(self, table: pd.DataFrame) -> list[Sought]:
        return [Sought(self.columns or list(table), self.codes)]

    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        changed = {}
        for name in [name for name in self.columns or table if name in table]:
            column = table[name]
            if (coded := is_among(column, self.codes)).any():
                nullable = {"int64": "Int64", "bool": "boolean"}.get(str(column.dtype))
                changed[name] = column.astype(nullable or column.dtype).mask(coded)
        return changed


class Rule(Options):
    """One replacement of a recode step."""

    old: Several[Label] = option(..., "The values to replace.")
    new: Label | None = option(..., "What they become. With null, missing.")


class Recode(ColumnList, ColumnStep):
    """Replaces values, in the named columns or in every category."""

    step: Literal["recode"]
    rules: list[Rule] = option(..., "Each looks at the original values.", min_length=1)

    def seeks(self, table: pd.DataFrame) -> list[Sought]:
        return [Sought(self._names(table), rule.old) for rule in self.rules]

    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        return {name: self._recode(table[name]) for name in self._names(table) if name in table}

    def _names(self, table: pd.DataFrame) -> list[str]:
        return self.columns or columns_of(table, "category")

    def _recode(self, column: pd.Series) -> pd.Series:
        values = column.astype(object)
        for rule in self.rules:
            values[is_among(column, rule.old)] = rule.new
        to_words = any(isinstance(rule.new, str | bool) for rule in self.rules)
        if kind_of(column) == "number" and not to_words:
            return pd.to_numeric(values).convert_dtypes()
        text = values.map(label_text, na_action="ignore").astype("str")
        return text if kind_of(column) == "text" else text.astype("category")


class Derive(NewColumn):
    """Computes a column from others in the same row."""

    step: Literal["derive"]
    expression: str = option(..., "An SQL expression.")

    def reads(self) -> list[str]:
        return names_in(self.expression)

    def describe(self) -> str:
        return f"derive {self.name} = {self.expression}"

    def seeks(self, table: pd.DataFrame) -> list[Sought]:
        return sought_by(self.expression, table)

    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        return {self.name: evaluate(self.expression, table)}


class Bin(NewColumn):
    """Cuts a number into a category. The outer bins are open, so no value is lost."""

    step: Literal["bin"]
    column: str = option(..., "The number column to cut.")
    edges: list[float] = option(..., "Rising. Each closes the bin below it.", min_length=1)
    labels: list[str] = option([], "One for each bin. With [] they are named by their edges.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if any(low >= high for low, high in pairwise(self.edges)):
            raise ValueError(f"edges must rise; got {self.edges}.")
        if self.labels and not len(self.labels) == len(set(self.labels)) == len(self.edges) + 1:
            raise ValueError(f"these edges make {len(self.edges) + 1} bins: give each a label.")
        return self

    def reads(self) -> list[str]:
        return [self.column]

    def describe(self) -> str:
        return f"bin {self.column} into {self.name}"

    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        if kind_of(table[self.column]) != "number":
            raise StudyError(f"{self.column!r} is not a number column, so it cannot be binned.")
        edges = [label_text(edge) for edge in self.edges]
        inner = [f"{low} to {high}" for low, high in pairwise(edges)]
        labels = self.labels or [f"up to {edges[0]}", *inner, f"over {edges[-1]}"]
        values = as_floats(table[self.column])
        codes = np.where(np.isnan(values), -1, np.searchsorted(self.edges, values))
        return {self.name: pd.Series(pd.Categorical.from_codes(codes, labels), table.index)}

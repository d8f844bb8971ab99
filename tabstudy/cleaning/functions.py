"""The user's own function as a cleaning step."""

from typing import Any, Literal

import pandas as pd

from tabstudy.cleaning.steps import ColumnList, ColumnStep
from tabstudy.columns.kinds import labels_or_text
from tabstudy.core.errors import StudyError, first_line
from tabstudy.core.params import option
from tabstudy.objects.imports import resolve

ROWS_CHECKED = 200


class Function(ColumnList, ColumnStep):
    """Runs your own function on a data frame of the columns, or of all but the target."""

    step: Literal["function"]
    function: str = option(..., "Its import path. It returns the rows with new or changed columns.")
    params: dict[str, Any] = option({}, "Passed to it.")

    def describe(self) -> str:
        return f"apply {self.function}"

    def fitted(self, table: pd.DataFrame, target: str) -> "CheckedFunction":
        columns = self.columns or [name for name in table if name != target]
        bound = self.model_copy(update={"columns": columns})
        whole = pd.DataFrame(bound.changes(table))
        # Whatever it learned from other rows, such as a mean, would change among fewer of them.
        rows = table.index[:: max(3, len(table) // ROWS_CHECKED)]
        for name, cells in bound.changes(table.loc[rows]).items():
            if name not in whole or not _same(cells, whole[name][rows]):
                raise StudyError(
                    f"{self.function} gives {name!r} other values on a part of the table. Each "
                    "row's result must come from that row alone, or test rows would leak into "
                    "training. Put what is learned in features.steps."
                )
        return CheckedFunction(**dict(bound), made=list(whole))

    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        function = resolve(self.function, "function")
        given = table[self.columns]
        given = given.astype(dict.fromkeys(given.select_dtypes("category"), "str"))
        try:
            found = function(given, **self.params)
        except Exception as error:  # it is the user's own
            raise StudyError(f"{self.function} failed ({first_line(error)}).") from error
        if not isinstance(found, pd.DataFrame) or not found.index.equals(table.index):
            raise StudyError(
                f"{self.function} must return a data frame of the same rows. To drop rows, "
                "return a true-or-false column and follow with a keep step."
            )
        return {
            str(name): labels_or_text(column)
            if pd.api.types.is_string_dtype(column.dtype)
            else column
            for name, column in found.items()
        }


class CheckedFunction(Function):
    made: list[str]

    def makes(self) -> list[str]:
        return self.made


def _same(first: pd.Series, second: pd.Series) -> bool:
    try:
        plain = [
            cells.astype(float if pd.api.types.is_numeric_dtype(cells) else "str")
            for cells in (first, second)
        ]
        pd.testing.assert_series_equal(plain[0], plain[1], rtol=1e-9, atol=0)
    except AssertionError:
        return False
    return True

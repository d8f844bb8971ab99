"""Features from an entity's strictly earlier rows."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from tabstudy.cleaning.expressions import evaluate, names_in
from tabstudy.cleaning.steps import NewColumn
from tabstudy.cleaning.values import Sought, label_text, sought_by
from tabstudy.columns.kinds import as_floats, as_numbers, kind_of
from tabstudy.core.errors import StudyError
from tabstudy.core.params import Several, option


class History(NewColumn):
    """Sums up an entity's earlier rows. Rows at the same time never see each other."""

    step: Literal["history"]
    by: Several[str] = option(..., "The columns that name the entity.", min_length=1)
    time: str = option(..., "A date or number column. Dates count in days.")
    stat: Literal["count", "sum", "mean", "since_last"] = option(..., "What to take of those rows.")
    of: str = option("true", "The SQL expression to sum or average, or the rows that count.")
    delay: float = option(0, "How long after its row's time a value becomes known.", ge=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.stat in ("sum", "mean") and self.of == "true":
            raise ValueError(f"a {self.stat} needs `of`, the column or expression to take it of.")
        return self

    def reads(self) -> list[str]:
        return [*self.by, self.time, *names_in(self.of)]

    def describe(self) -> str:
        return f"history {self.name} = {self.stat} of earlier rows by {', '.join(self.by)}"

    def seeks(self, table: pd.DataFrame) -> list[Sought]:
        return sought_by(self.of, table)

    def fitted(self, table: pd.DataFrame, target: str) -> "Remembered":
        values = evaluate(self.of, table)
        if kind_of(table[self.time]) not in ("date", "number"):
            raise StudyError(f"{self.time!r} holds no dates. List it in ingest.dates.")
        if not pd.api.types.is_numeric_dtype(values):
            raise StudyError(f"`{self.of}` must give a number, or true or false.")
        entities, times, values = (
            self._entities(table),
            as_numbers(table[self.time]),
            as_floats(values),
        )
        known = entities.notna().to_numpy() & ~np.isnan(times + values)
        if self.stat in ("count", "since_last"):
            known &= values != 0
        codes, names = pd.factorize(entities[known], sort=True)
        order = np.lexsort((times[known], codes))
        events = {
            "codes": codes[order],
            "times": times[known][order],
            "values": values[known][order],
        }
        return Remembered(**dict(self), entities=names.tolist(), events=events)

    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        return self.fitted(table, "").changes(table)

    def _entities(self, table: pd.DataFrame) -> pd.Series:
        """One key for each row, missing where any part of it is."""
        parts = [
            table[name].astype(object).map(label_text, na_action="ignore").astype("str")
            for name in self.by
        ]
        return parts[0].str.cat(parts[1:], sep="\x1f") if parts[1:] else parts[0]


class Remembered(History):
    """The step with the study's rows, sorted by entity and time. New rows look back on these."""

    entities: list[str]
    events: dict[str, Any]

    def reads(self) -> list[str]:
        return [*self.by, self.time]

    def changes(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        codes, times, values = (self.events[name] for name in ("codes", "times", "values"))
        keys, now = self._entities(table), as_numbers(table[self.time])
        own = pd.Index(self.entities, dtype="str").get_indexer(pd.Index(keys))
        # Ranks make each entity and time one sortable integer.
        moments = np.unique(times)
        span = len(moments) + 1
        line = codes * span + np.searchsorted(moments, times)
        start = np.searchsorted(line, own * span)
        end = np.searchsorted(line, own * span + np.searchsorted(moments, now - self.delay))
        count = end - start
        if self.stat == "since_last":
            found = np.where(count > 0, now - np.append(times, np.nan)[end - 1], np.nan)
        elif self.stat == "count":
            found = 1.0 * count
        else:
            running = np.append(pd.Series(values).groupby(codes).cumsum(), 0)
            total = np.where(count > 0, running[end - 1], 0)
            found = total if self.stat == "sum" else total / np.where(count > 0, count, np.nan)
        return {self.name: pd.Series(found, table.index).mask(keys.isna() | np.isnan(now))}

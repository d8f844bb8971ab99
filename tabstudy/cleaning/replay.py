"""Repeat a study's column steps on new rows."""

from collections.abc import Iterable, Sequence

import pandas as pd

from tabstudy.cleaning.steps import BaseStep, ColumnStep, Condition, RowStep


def plan_replay(
    steps: Sequence[BaseStep], wanted: Iterable[str], *, conditions: bool = False
) -> tuple[list[BaseStep], set[str]]:
    """The steps that lead to the wanted columns, and the raw columns that those steps read.

    `conditions` adds the steps that say which rows the study is about and which have labels.
    """
    needed = set(wanted)
    plan: list[BaseStep] = []
    for step in reversed(steps):
        if isinstance(step, ColumnStep) and (made := set(step.makes())):
            if not made & needed:
                continue
            needed = needed - made | set(step.reads())
        elif isinstance(step, RowStep):
            if not (conditions and isinstance(step, Condition)):
                continue
            needed |= set(step.reads())
        plan.insert(0, step)
    return plan, needed


def replay(plan: Sequence[BaseStep], raw: pd.DataFrame) -> pd.DataFrame:
    table = raw.copy(deep=False)
    for step in plan:
        if isinstance(step, ColumnStep):
            for name, column in step.changes(table).items():
                table[name] = column
        elif isinstance(step, RowStep):
            table = table[step.keeps(table, target="")]
    return table

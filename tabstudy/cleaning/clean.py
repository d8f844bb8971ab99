"""Apply the cleaning steps in order, and account for every row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tabstudy.cleaning.labels import describe_classes, is_classification, rare_classes
from tabstudy.cleaning.params import TargetParams
from tabstudy.cleaning.steps import ColumnStep, Step, Unlabelled
from tabstudy.columns.kinds import as_floats, kind_of
from tabstudy.columns.target import Target
from tabstudy.core.errors import StudyError, params_error, require_columns, suggest
from tabstudy.core.text import listing


@dataclass
class Cleaned:
    """`removed` and `unlabelled` hold rows as they were ingested."""

    table: pd.DataFrame
    target: Target
    ledger: pd.DataFrame
    removed: pd.DataFrame
    unlabelled: pd.DataFrame


class _Ledger:
    """The rows that remain, and the step at which each of the others left."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table.copy(deep=False)
        self.entries: list[tuple[str, int, int, str]] = []
        self.removed_by = pd.Series(None, table.index, object)
        self.unlabelled = pd.Series(False, table.index)

    def record(
        self, step: str, keep: pd.Series | None, why: str, *, unlabelled: bool = False
    ) -> None:
        before = len(self.table)
        if keep is not None and not keep.all():
            gone = self.table.index[~keep]
            if unlabelled:
                self.unlabelled[gone] = True
            else:
                self.removed_by[gone] = step
            self.table = self.table[keep]
        self.entries.append((step, before, len(self.table), why))


def clean(raw: pd.DataFrame, steps: Sequence[Step], params: TargetParams, source: str) -> Cleaned:
    ledger = _Ledger(raw)
    for position, step in enumerate(steps):
        try:
            _apply(step, ledger, params.column)
        except StudyError as error:
            raise params_error(f"clean.steps.{position}", str(error)) from error
    require_columns("target.column", [params.column], ledger.table.columns, source)
    target = _settle_target(ledger, params)
    gone = ledger.removed_by.notna()
    return Cleaned(
        ledger.table,
        target,
        pd.DataFrame(ledger.entries, columns=["step", "rows_before", "rows_after", "why"]),
        raw[gone].assign(removed_by=ledger.removed_by[gone].astype("str")),
        raw[ledger.unlabelled],
    )


def _apply(step: Step, ledger: _Ledger, target: str) -> None:
    for name in step.reads():
        if name not in ledger.table:
            raise StudyError(f"no column {name!r}. {suggest(name, ledger.table.columns)}")
    if isinstance(step, ColumnStep):
        for name, column in step.changes(ledger.table).items():
            ledger.table[name] = column
        ledger.record(step.describe(), None, step.why)
        return
    keep = step.keeps(ledger.table, target)
    if not keep.any():
        raise StudyError(f"`{step.describe()}` leaves none of {len(keep):,} rows. Loosen it.")
    ledger.record(step.describe(), keep, step.why, unlabelled=isinstance(step, Unlabelled))


def _settle_target(ledger: _Ledger, params: TargetParams) -> Target:
    labels = ledger.table[params.column]
    known = labels.notna()
    if kind_of(labels) == "number":
        known &= np.isfinite(as_floats(labels))
    why = "" if known.all() else "Set aside, to be predicted."
    ledger.record("unlabelled where the target is missing", known, why, unlabelled=True)
    labels = labels[known]
    if not is_classification(labels, params):
        return Target(params.column, "regression", [])
    if rare := rare_classes(labels, params.column):
        why = f"Too few rows to learn and test {listing(rare)}."
        ledger.record("drop classes of one or two rows", ~labels.isin(rare), why)
    return describe_classes(ledger.table[params.column], params)

"""Apply the cleaning steps in order, and account for every row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tabstudy.cleaning.history import History
from tabstudy.cleaning.labels import MOST_RARE, describe_classes, is_classification, rare_classes
from tabstudy.cleaning.params import Step, TargetParams
from tabstudy.cleaning.replay import plan_replay
from tabstudy.cleaning.steps import BaseStep, ColumnStep, Condition, Derive, RowStep, Unlabelled
from tabstudy.cleaning.texts import SplitRows
from tabstudy.cleaning.values import misspellings
from tabstudy.columns.kinds import as_floats, kind_of
from tabstudy.columns.target import Target
from tabstudy.core.errors import StudyError, params_error, require_columns, suggest
from tabstudy.core.text import listing


@dataclass
class Cleaned:
    """`removed` and `unlabelled` hold rows as they were ingested."""

    table: pd.DataFrame
    target: Target
    # The steps as they are replayed.
    steps: list[BaseStep]
    ledger: pd.DataFrame
    removed: pd.DataFrame
    unlabelled: pd.DataFrame
    # What may not be as the user meant it.
    doubts: list[str]


class _Ledger:
    """The rows that remain, and the step at which each of the others left."""

    def __init__(self, raw: pd.DataFrame) -> None:
        self.raw, self.table = raw, raw.copy(deep=False)
        self.entries: list[tuple[str, int, int, str]] = []
        self.removed = [raw[:0].assign(removed_by="")]
        self.unlabelled = [raw[:0]]
        self.doubts: list[str] = []

    def record(
        self, step: str, keep: pd.Series | None, why: str, *, unlabelled: bool = False
    ) -> None:
        before = len(self.table)
        if keep is not None and not keep.all():
            gone = self.raw.loc[self.table.index[~keep]]
            if unlabelled:
                self.unlabelled.append(gone)
            else:
                self.removed.append(gone.assign(removed_by=step))
            self.table = self.table[keep]
        self.entries.append((step, before, len(self.table), why))

    def lengthen(self, step: SplitRows) -> None:
        """The new rows are numbered afresh, each over its own copy of the raw row."""
        longer = step.split(self.table)
        self.entries.append((step.describe(), len(self.table), len(longer), step.why))
        self.raw = self.raw.loc[longer.index].reset_index(drop=True)
        self.table = longer.reset_index(drop=True)


def clean(raw: pd.DataFrame, steps: Sequence[Step], params: TargetParams, source: str) -> Cleaned:
    ledger, fitted = _Ledger(raw), []
    for position, step in enumerate(steps):
        key = f"clean.steps.{position}"
        try:
            _check_place(step, steps[:position], params)
            slips = _check_names(step, ledger.table)
            fitted.append(_apply(step, ledger, params.column or "", slips))
        except StudyError as error:
            raise params_error(key, str(error).removeprefix("params.yaml: ")) from error
        ledger.doubts += [f"{key} ({step.step}): {slip}" for slip in slips]
    target = Target("", "none", [])
    if params.column is not None:
        require_columns("target.column", [params.column], ledger.table.columns, source)
        target = _settle_target(ledger, params, params.column)
        target.history_time = _history_time(steps, fitted, params.column)
    return Cleaned(
        ledger.table,
        target,
        fitted,
        pd.DataFrame(ledger.entries, columns=["step", "rows_before", "rows_after", "why"]),
        pd.concat(ledger.removed).sort_index(kind="stable"),
        pd.concat(ledger.unlabelled).sort_index(kind="stable"),
        ledger.doubts,
    )


def _check_place(step: Step, earlier: Sequence[Step], params: TargetParams) -> None:
    if isinstance(step, SplitRows) and params.column is not None:
        raise StudyError("split_rows is for a study without a target. Set target.column to null.")
    if isinstance(step, History) and any(isinstance(other, RowStep) for other in earlier):
        raise StudyError("move history above the steps that drop rows, so that it sees them all.")


def _check_names(step: Step, table: pd.DataFrame) -> list[str]:
    """Refuse a column that is not there, and list the values that are not."""
    for name in step.reads():
        if name not in table:
            hint = " In SQL, text goes in 'single quotes'." * isinstance(step, Condition | Derive)
            raise StudyError(f"no column {name!r}. {suggest(name, table.columns)}{hint}")
    return [slip for sought in step.seeks(table) for slip in misspellings(sought, table)]


def _apply(step: Step, ledger: _Ledger, target: str, slips: list[str]) -> BaseStep:
    if isinstance(step, ColumnStep):
        fitted = step.fitted(ledger.table, target)
        for name, column in fitted.changes(ledger.table).items():
            ledger.table[name] = column
        ledger.record(step.describe(), None, step.why)
        return fitted
    if isinstance(step, SplitRows):
        ledger.lengthen(step)
        return step
    keep = step.keeps(ledger.table, target)
    if not keep.any():
        cause = f": {slips[0]}" if slips else ". Loosen it."
        raise StudyError(f"`{step.describe()}` leaves none of {len(keep):,} rows{cause}")
    why = f"{step.why} {step.remark(ledger.table)}".strip()
    ledger.record(step.describe(), keep, why, unlabelled=isinstance(step, Unlabelled))
    return step


def _history_time(steps: Sequence[Step], fitted: Sequence[BaseStep], target: str) -> str | None:
    """The time column of the history steps that read the target, or what it is made from."""
    behind_target = plan_replay(fitted, [target])[1]
    times = {
        step.time
        for at, step in enumerate(steps)
        if isinstance(step, History) and plan_replay(fitted[:at], step.reads())[1] & behind_target
    }
    if len(times) > 1:
        raise params_error(
            "clean.steps", f"history of the target goes by {listing(sorted(times))}. Use one."
        )
    return times.pop() if times else None


def _settle_target(ledger: _Ledger, params: TargetParams, column: str) -> Target:
    labels = ledger.table[column]
    known = labels.notna()
    if kind_of(labels) == "number":
        known &= np.isfinite(as_floats(labels))
    why = "" if known.all() else "Set aside, to be predicted."
    ledger.record("unlabelled where the target is missing", known, why, unlabelled=True)
    labels = labels[known]
    if not is_classification(labels, params):
        return Target(column, "regression", [])
    if rare := rare_classes(labels, column):
        why = f"Too few rows to learn and test {listing(rare)}."
        ledger.record("drop classes of one or two rows", ~labels.isin(rare), why)
        if (share := labels.isin(rare).mean()) > MOST_RARE:
            ledger.doubts.append(
                f"{share:.0%} of the rows are in classes too small to learn, and no score counts "
                "them. A recode step can join those classes."
            )
    return describe_classes(ledger.table[column], params)


def missing_cells(raw: pd.DataFrame) -> pd.DataFrame:
    counts = raw.isna().sum()
    return counts[counts > 0].rename_axis("column").reset_index(name="missing")

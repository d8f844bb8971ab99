"""Decide the task and the classes from the target column."""

from typing import Any

import pandas as pd

from tabstudy.cleaning.params import TargetParams
from tabstudy.columns.kinds import is_whole, kind_of
from tabstudy.columns.target import Target
from tabstudy.core.errors import params_error, suggest
from tabstudy.core.text import counted

MOST_NUMBERED_CLASSES, MOST_CLASSES = 10, 2000
# One row to test and two to train, so that every fold's model has seen the class.
FEWEST_IN_CLASS = 3
# The share of rows in smaller classes that can go without a doubt.
MOST_RARE = 0.05
NEW_TARGET = "If you changed target.column, run `tabstudy init` with a new folder instead."
AFFIRMATIVE = {"yes", "y", "true", "t", "1", "positive", "pos"}


def is_classification(labels: pd.Series, params: TargetParams) -> bool:
    kind, distinct = kind_of(labels), labels.nunique()
    if distinct < 2:
        held = f"only the value {str(labels.iloc[0])!r}" if distinct else "no values"
        raise params_error("target.column", f"{params.column!r} has {held}: nothing to predict.")
    if kind == "date":
        raise params_error(
            "target.column", f"{params.column!r} holds dates. Derive a number from it to predict."
        )
    if kind != "number" and params.task == "regression":
        raise params_error(
            "target.task",
            f"regression needs numbers, but {params.column!r} holds {str(labels.iloc[0])!r}. "
            "Use classification, or list the column in ingest.numbers.",
        )
    if params.task != "auto" or kind != "number":
        return params.task != "regression"
    few = distinct <= min(MOST_NUMBERED_CLASSES, len(labels) / 5)
    return bool(distinct == 2 or (few and is_whole(labels)))


def rare_classes(labels: pd.Series, column: str) -> list[Any]:
    """The classes with too few rows to be both learned and tested."""
    counts = labels.astype(object).value_counts()
    rare = counts[counts < FEWEST_IN_CLASS]
    is_number = kind_of(labels) == "number"
    scattered = not is_whole(labels) or rare.sum() > MOST_RARE * len(labels)
    measured = is_number and len(rare) > MOST_NUMBERED_CLASSES and scattered
    if measured or len(counts) - len(rare) < 2 or 2 * rare.sum() > len(labels):
        remedy = (
            "If it is a quantity, set target.task to regression. If these are codes, list it in "
            f"ingest.categories. {NEW_TARGET}"
            if is_number and len(counts) > 2
            else "Choose another column, gather more rows, or join classes with a recode step."
        )
        raise params_error(
            "target.column",
            f"{column!r} has {counted(len(counts), 'value')} in {counted(len(labels), 'row')}, and "
            f"{len(rare)} of them in fewer than {FEWEST_IN_CLASS} rows: too few to learn a class. "
            + remedy,
        )
    if len(counts) - len(rare) > MOST_CLASSES:
        raise params_error(
            "target.column",
            f"{column!r} has {len(counts):,} classes, past the limit of {MOST_CLASSES:,}. Choose "
            "another column, or join classes with a recode step.",
        )
    return sorted(rare.index)


def describe_classes(labels: pd.Series, params: TargetParams) -> Target:
    plain = labels.astype("int64") if is_whole(labels) else labels
    counts = plain.astype(object).value_counts()
    classes = sorted(counts.index.tolist())
    if len(classes) > 2:
        if params.positive is not None:
            raise params_error(
                "target.positive", f"set it to null: there are {len(classes)} classes. {NEW_TARGET}"
            )
        return Target(str(params.column), "multiclass", classes)
    if params.positive is not None:
        wanted = str(params.positive).casefold()
        chosen = [label for label in classes if str(label).casefold() == wanted]
        if not chosen:
            problem = f"no class {params.positive!r}. {suggest(wanted, classes)} {NEW_TARGET}"
            raise params_error("target.positive", problem)
    elif isinstance(classes[0], str):
        chosen = [label for label in classes if label.casefold() in AFFIRMATIVE]
        chosen = chosen or [min(reversed(classes), key=counts.__getitem__)]
    else:
        chosen = classes[1:]
    return Target(
        str(params.column), "binary", sorted(classes, key=lambda label: label == chosen[0])
    )

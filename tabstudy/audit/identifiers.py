"""Columns that name rows or things instead of describing them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tabstudy.audit.findings import Finding
from tabstudy.columns.kinds import as_floats, columns_of, is_whole, kind_of

ID_WORDS = {
    "id",
    "uuid",
    "guid",
    "key",
    "pid",
    "objid",
    "index",
    "idx",
    "no",
    "nr",
    "number",
    "row",
}
SUBJECT_WORDS = {"subject", "patient", "participant", "customer", "user", "client", "account"}
TIME_WORDS = {"year", "yr", "quarter", "month", "week", "day", "date", "time", "period", "age"}
FEWEST_ENTITIES, FEWEST_SERIAL, MOST_COMPARED = 10, 50, 200


def words_of(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[a-z]+", spaced.lower())


def _named_as_id(name: str) -> bool:
    words = words_of(name) or [""]
    joined = words[-1].removesuffix("id") in SUBJECT_WORDS and words[-1].endswith("id")
    return (
        bool({"id", "uuid", "guid"} & set(words)) or joined or words in [[w] for w in SUBJECT_WORDS]
    )


def find_constant(name: str, column: pd.Series) -> Finding | None:
    """One value beside missing cells is not constant: being missing may say something."""
    if column.nunique(dropna=False) > 1:
        return None
    reason = "is empty" if column.isna().all() else "has the same value in every row"
    return Finding(name, "constant", True, reason)


def find_identifier(name: str, column: pd.Series) -> Finding | None:
    """`column` is in the source's order, under the source's row numbers."""
    known = column.dropna()
    distinct = known.nunique() / max(len(known), 1)
    if len(known) < FEWEST_ENTITIES or kind_of(column) in ("date", "text"):
        return None
    if kind_of(column) == "category":
        if distinct >= 0.95:
            has_words = known.astype("str").str.contains(" ").mean() > 0.5
            unless = ", unless ingest.texts lists it so that its words count" * int(has_words)
            reason = f"names each row, so it says nothing of others{unless}"
            return Finding(name, "identifier", True, reason)
        return None
    if not is_whole(known):
        return None
    values = as_floats(known)
    steps = np.diff(values)
    counts = np.mean(np.abs(steps) == np.diff(known.index)) > 0.9 and distinct > 0.3
    rises = len(known) >= FEWEST_SERIAL and (steps > 0).all()
    named = _named_as_id(name) or words_of(name)[-1:] in [[word] for word in ID_WORDS]
    if not named and TIME_WORDS & set(words_of(name)) and (counts or rises):
        return Finding(name, "time", False, "puts the rows in order of time")
    if counts:
        return Finding(name, "identifier", True, "counts the rows")
    # A table that is sorted by a measurement rises too, but by longer steps.
    is_serial = distinct == 1 and np.ptp(values) < (20 if rises else 3) * len(values)
    if (distinct >= 0.95 and named) or (is_serial and len(known) >= FEWEST_SERIAL):
        return Finding(name, "identifier", True, "is a record number")
    digits = np.floor(np.log10(np.abs(values) + 1))
    if digits.min() >= 14 and distinct > 0.1:
        return Finding(name, "identifier", True, "has too many digits to be a measurement")
    if distinct >= 0.99 and len(known) >= 100 and digits.min() == digits.max() >= 7:
        return Finding(name, "identifier", False, "is a different long number in every row")
    if rises:
        return Finding(name, "identifier", False, "rises with the rows, as a record number does")
    return None


def find_held_groups(table: pd.DataFrame, groups: Sequence[str]) -> list[Finding]:
    """`groups` are the columns that the split follows. Of several, each can recur across it."""
    reason = "is held out whole by the split, so each of its values in the test is new"
    alone = len(groups) == 1 and (
        kind_of(table[groups[0]]) == "category" or _named_as_id(groups[0])
    )
    return [Finding(groups[0], "group", False, reason)] if alone else []


def find_entities(table: pd.DataFrame, target: str) -> list[Finding]:
    """Things with several rows each, which a model could recognise instead of learning."""
    found, subtypes, large = [], [], len(table) / 10
    # Comparing every pair of a wide table's columns would take hours.
    compared = table.columns.intersection([target, *table.columns[:MOST_COMPARED]])
    codes = {name: pd.factorize(table[name])[0] for name in compared}
    labels = set(columns_of(table, "category"))
    for name in table.columns.drop(target, errors="ignore"):
        named = _named_as_id(name)
        if not (name in labels or (named and is_whole(table[name]))):
            continue
        own = pd.factorize(table[name])[0]
        if not FEWEST_ENTITIES <= (levels := own.max() + 1) < 0.95 * (own >= 0).sum():
            continue
        order = np.argsort(own, kind="stable")
        pairs = (own[order][1:] == own[order][:-1]) & (own[order][1:] >= 0)
        first, second = order[:-1][pairs], order[1:][pairs]
        fixed = {other for other in codes if _is_fixed(codes[other], first, second)} - {name}
        many = levels >= max(30, len(table) / 100)
        of_subjects = named and bool(
            SUBJECT_WORDS & {word.removesuffix("id") for word in words_of(name)}
        )
        decides = target in fixed and levels >= 30
        # The target is also fixed within its own subtypes. Those fix nothing else, and are uneven.
        if decides and not named and len(fixed) == 1 and np.bincount(own + 1)[1:].max() > large:
            subtypes.append(Finding(name, "leak", True, "restates the target"))
            continue
        sure = of_subjects or (named and many) or decides
        if sure or named or (many and fixed):
            reason = "has values that recur, as customers or places do"
            found.append((not sure, not named, -levels, Finding(name, "entity", sure, reason)))
    ranked = [entry[-1] for entry in sorted(found, key=lambda entry: entry[:3])]
    # One split by group can follow one entity.
    return subtypes + [
        Finding(f.column, "entity", f.sure and not at, f.reason) for at, f in enumerate(ranked[:3])
    ]


def _is_fixed(codes: np.ndarray, first: np.ndarray, second: np.ndarray) -> bool:
    """Whether a column is the same within pairs of rows, as it seldom would be by chance."""
    chance = 1 - ((np.bincount(codes + 1) / len(codes)) ** 2).sum()
    return bool(chance * len(first) > 10 and np.mean(codes[first] != codes[second]) < 0.05 * chance)

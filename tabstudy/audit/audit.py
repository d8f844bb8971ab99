"""Run every check on the training rows, and stop a study that would use a leak."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from tabstudy.audit.codes import find_missing_codes
from tabstudy.audit.findings import Finding
from tabstudy.audit.identifiers import (
    find_constant,
    find_entities,
    find_held_groups,
    find_identifier,
)
from tabstudy.audit.identities import find_identities
from tabstudy.audit.mentions import find_mention
from tabstudy.audit.restatements import find_restatement
from tabstudy.audit.shares import find_label_shares
from tabstudy.audit.trends import find_trend
from tabstudy.columns.kinds import as_floats, columns_of, kind_of
from tabstudy.columns.target import Target
from tabstudy.core.errors import params_error
from tabstudy.splitting.units import find_copies

# A leak is a rule that holds in nearly every row, so a sample shows it.
LEAK_ROWS = 5000


def audit(train: pd.DataFrame, target: Target, groups: Sequence[str] = ()) -> list[Finding]:
    """Look at every column, used or not: one that is left out can expose another."""
    train = train.sort_index()
    columns = {str(name): column for name, column in train.items() if name != target.column}
    useless = [
        found
        for name, column in columns.items()
        if (found := find_constant(name, column) or find_identifier(name, column))
    ]
    # Copies of a row would make every column look like a leak, and like an entity.
    originals = np.unique(find_copies(train, target.column), return_index=True)[1]
    rows = train.iloc[originals].drop(
        columns=[f.column for f in useless if f.trouble == "constant"]
    )
    entities = find_entities(rows, target.column)
    names = {found.column for found in useless + entities if found.sure}
    sample = _sample(rows, target)
    leaks = _find_leaks(sample, target, names)
    leaks += _find_mentions(sample, target, {found.column for found in leaks if found.sure})
    codes = find_missing_codes(train.drop(columns=[target.column] if target.classes else []))
    findings = useless + entities + find_held_groups(train, groups) + leaks + codes
    if target.exists and not any(found.trouble == "time" for found in findings):
        findings += find_trend(sample.drop(columns=[f.column for f in leaks if f.sure]), target)
    return list(dict.fromkeys(findings))


def _sample(rows: pd.DataFrame, target: Target) -> pd.DataFrame:
    """Shuffled. Large classes are thinned, so that a rare one keeps its rows."""
    rows = rows.sample(frac=1, random_state=0)
    if target.classes and len(rows) > LEAK_ROWS:
        rows = rows.groupby(target.column).head(max(LEAK_ROWS // len(target.classes), 50))
        return rows.sample(frac=1, random_state=0)
    return rows[:LEAK_ROWS]


def _find_leaks(rows: pd.DataFrame, target: Target, names: Collection[str]) -> list[Finding]:
    y, classes = target.encode(rows), bool(target.classes)
    table = rows.drop(columns=[target.column, *columns_of(rows, "text")], errors="ignore")
    if table.empty or np.ptp(y) == 0:
        return []
    alone = [find_restatement(str(name), table[name], y, classes=classes) for name in table]
    found = {finding.column: finding for finding in alone if finding}

    def unexplained() -> list[str]:
        return [
            name for name in table if name not in names and not (name in found and found[name].sure)
        ]

    coded = pd.DataFrame({name: _coded(table[name]) for name in unexplained()})
    additive = [
        name for name in coded if kind_of(table[name]) == "number" or coded[name].max() == 1
    ]
    if additive:
        found |= {f.column: f for f in find_identities(coded[additive], y, classes=classes)}
    if classes and unexplained():
        beside_leaks = any(f.sure and f.column not in names for f in found.values())
        shares = find_label_shares(coded[unexplained()], y, beside_leaks=beside_leaks)
        found |= {finding.column: finding for finding in shares}
    return list(found.values())


def _find_mentions(rows: pd.DataFrame, target: Target, leaks: Collection[str]) -> list[Finding]:
    worded = columns_of(rows, "category", "text", "date") if target.exists else []
    found = [
        find_mention(name, rows[name], rows[target.column])
        for name in worded
        if name != target.column and name not in leaks
    ]
    return list(filter(None, found))


def _coded(column: pd.Series) -> np.ndarray:
    if kind_of(column) == "number":
        return as_floats(column)
    codes = pd.factorize(column, sort=True)[0]
    return np.where(codes < 0, np.nan, codes)


def in_force(
    findings: Sequence[Finding],
    features: Collection[str],
    target: str,
    split_method: str,
    allowed: Collection[str] = (),
) -> list[Finding]:
    """The findings that the params have not dealt with. A sure one stands even if it is allowed."""

    def matters(found: Finding) -> bool:
        if found.column in allowed and not found.sure:
            return False
        if found.trouble in ("time", "group") and (split_method == "time" or not target):
            return False
        used = found.column in features or found.column == target
        if found.trouble == "entity":
            return bool(target) and split_method == "stratified" and (found.sure or used)
        return used

    return list(filter(matters, findings))


def refuse_leaks(findings: Sequence[Finding], allowed: Collection[str]) -> None:
    leaks = [f for f in findings if f.trouble == "leak" and f.sure and f.column not in allowed]
    if leaks:
        raise params_error(
            "features.exclude",
            "these features leak the target, so any score would be false:\n"
            + "".join(f"  {leak}\n" for leak in leaks)
            + "List them in features.exclude or, if truly known beforehand, in audit.allow.",
        )


def findings_table(findings: Sequence[Finding], open_ones: Collection[Finding]) -> pd.DataFrame:
    rows = [asdict(found) | {"in_force": found in open_ones} for found in findings]
    return pd.DataFrame(rows, columns=["column", "trouble", "sure", "reason", "in_force"])

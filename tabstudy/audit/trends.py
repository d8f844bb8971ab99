"""A time that the target changes with. A random split then fills gaps, and does not forecast."""

import pandas as pd

from tabstudy.audit.findings import Finding
from tabstudy.audit.identifiers import words_of
from tabstudy.columns.kinds import columns_of
from tabstudy.columns.target import Target
from tabstudy.exploration.ranking import explained_shares

LAST_WORDS, OF_BIRTH = {"year", "yr", "date", "timestamp"}, {"birth", "born", "dob", "birthday"}
# Of the target's variance. By chance, slices explain a few rows' worth.
LEAST_SHARE, LEAST_ROWS_WORTH = 0.02, 20


def find_trend(rows: pd.DataFrame, target: Target) -> list[Finding]:
    """Only the strongest, since a split can follow one time."""
    named = [name for name in columns_of(rows, "number") if LAST_WORDS & set(words_of(name)[-1:])]
    times = [
        name
        for name in columns_of(rows, "date") + named
        if name != target.column and not OF_BIRTH & set(words_of(name))
    ]
    shares = explained_shares(rows[times], target.encode(rows), target)
    strong = shares[shares >= max(LEAST_SHARE, LEAST_ROWS_WORTH / len(rows))]
    reason = "is a time, and the target changes with it"
    return [Finding(name, "time", False, reason) for name in strong.index[:1]]

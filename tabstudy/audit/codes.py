"""Numbers such as -9999 that stand for a missing value."""

import re

import numpy as np
import pandas as pd

from tabstudy.audit.findings import Finding
from tabstudy.columns.kinds import as_floats, columns_of

LOOKS_LIKE_A_CODE = re.compile(r"-9+|99+|-[1-9]00+|-?(888+|777+|32768|32767|65535)|-1")
FEWEST_OTHER_VALUES = 5


def find_missing_codes(table: pd.DataFrame) -> list[Finding]:
    """A code is a column's lowest or highest value, and stands well apart from the rest."""
    ends = []
    for name in columns_of(table, "number"):
        values = as_floats(table[name])
        values, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if len(values) > FEWEST_OTHER_VALUES:
            for at, rest in ((0, values[1:]), (-1, values[:-1])):
                if values[at] % 1 == 0 and LOOKS_LIKE_A_CODE.fullmatch(
                    str(code := int(values[at]))
                ):
                    rest = np.sort([value for value in rest if abs(value) != abs(code)])
                    gap = np.abs(rest - code).min() / np.ptp(rest)
                    ends.append((name, code, counts[at], gap, code < 0 <= rest[0]))
    # -1 and -9 can be honest steps below zero, and a cap such as 99999 can be an honest ceiling.
    sure = {
        (name, code)
        for name, code, count, gap, lone_negative in ends
        if (code < -9 and (gap > 1 or (lone_negative and count > 1))) or (gap > 5 and count > 1)
    }
    used = {code for _, code in sure if code < -9}
    return [
        Finding(
            name,
            "missing code",
            (name, code) in sure or code in used,
            f"is {code} in {count:,} of {len(table):,} rows, apart from its other values",
            code,
        )
        for name, code, count, gap, lone_negative in ends
        if code in used or (name, code) in sure or (count > 1 and (gap > 1 or lone_negative))
    ]

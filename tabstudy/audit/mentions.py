"""Labels, texts and dates that spell the target out, as the course "101B" does its number."""

import re

import numpy as np
import pandas as pd

from tabstudy.audit.findings import Finding

# The share of rows that hold their own target must pass the share that hold another's by this.
BEYOND_CHANCE = 0.7
# In fewer rows it may be an honest earlier value, such as last year's address.
SURE = 0.985
FEWEST_ROWS, MOST_ROWS = 30, 500
WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")


def _spelling(value: object) -> str:
    """Words and numbers, each between spaces. "007" and 7.0 are both " 7 "."""
    words = WORD.findall(re.sub(r"(?<=\d),(?=\d{3})", "", str(value)).casefold())
    return f" {' '.join(str(float(word)) if word[0].isdecimal() else word for word in words)} "


def find_mention(name: str, column: pd.Series, truth: pd.Series) -> Finding | None:
    """The rows must come shuffled. Labels that often recur are left to `find_restatement`."""
    known = column.dropna()[:MOST_ROWS]
    if len(known) < FEWEST_ROWS or known.nunique() < len(known) / 10:
        return None
    cells, own = ([_spelling(value) for value in values] for values in (known, truth[known.index]))
    others = [
        (word, cell)
        for word, cell, right in zip(own[1:], cells, own, strict=False)
        if word != right
    ]
    if len(others) < FEWEST_ROWS / 3:
        return None
    share = _holding(list(zip(own, cells, strict=True)))
    if share - _holding(others) < BEYOND_CHANCE:
        return None
    reason = "spells out the target" if share >= SURE else "often spells out the target"
    return Finding(name, "leak", share >= SURE, reason)


def _holding(pairs: list[tuple[str, str]]) -> float:
    return float(np.mean([word in cell for word, cell in pairs]))

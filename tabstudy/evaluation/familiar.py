"""Recognise the rows that a model learned from. A newer export often holds the old rows too."""

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import as_numbers, kind_of

# Matches count if they pass twice the share that chance gives, by this share of the rows.
BEYOND_CHANCE = 0.02


def _hashes(table: pd.DataFrame) -> np.ndarray:
    """Equal for equal cells, whether a file gave them as integers or as floats."""
    found = np.zeros(len(table), dtype=np.uint64)
    for _, column in table.items():
        is_words = kind_of(column) in ("category", "text")
        cells = column.astype("str").fillna("").to_numpy() if is_words else as_numbers(column)
        found = pd.util.hash_array(found) ^ pd.util.hash_array(cells)
    return found.astype("<u4")


def fingerprints(train: pd.DataFrame) -> bytes:
    return np.sort(_hashes(train)).tobytes()


def familiar_rows(table: pd.DataFrame, learned: bytes) -> np.ndarray:
    """None, where new rows equal training rows about as often as those equal each other."""
    known = pd.Series(np.frombuffer(learned, "<u4"))
    matches = pd.Series(_hashes(table)).isin(known)
    chance = known.duplicated(keep=False).mean()
    return matches.to_numpy() & (matches.mean() > 2 * chance + BEYOND_CHANCE)

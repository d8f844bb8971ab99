"""Columns that give the target away alone."""

import numpy as np
import pandas as pd

from tabstudy.audit.findings import Finding
from tabstudy.columns.kinds import as_floats, kind_of

# The shares of the target that one column must explain: (to be sure, to be doubted).
FOR_CLASSES, FOR_VALUES = (0.985, 0.93), (0.999, 0.98)
# On fewer rows an honest measurement can part the classes perfectly, as petal length does.
FEWEST_FOR_A_THRESHOLD = 200


def explained(column: pd.Series, y: np.ndarray, *, classes: bool) -> float:
    """How far rows that are neighbours in this column agree on the target, from 0 to 1.

    This is Chatterjee's idea. It finds any relation, monotone or not, and needs no model.
    The rows must come shuffled, so that the file's order does not settle ties.
    """
    keys = as_floats(column) if kind_of(column) == "number" else pd.factorize(column, sort=True)[0]
    order = np.argsort(keys, kind="stable")
    if classes:
        shares = np.bincount(y) / len(y)
        unavoidable = np.count_nonzero(shares) - 1
        changes = np.count_nonzero(np.diff(y[order])) - unavoidable
        return float(1 - changes / max(len(y) * (1 - (shares**2).sum()) - unavoidable, 1))
    ranks = pd.Series(y).rank().to_numpy()
    local = 1 - np.mean(np.diff(ranks[order]) ** 2) / (2 * ranks.var())
    known = ~np.isnan(keys)
    if kind_of(column) != "number" or known.mean() < 0.5:
        return float(local)
    monotone = pd.Series(keys[known]).rank().corr(pd.Series(y[known]).rank()) ** 2
    return float(np.nanmax([local, monotone]))


def find_restatement(
    name: str, column: pd.Series, y: np.ndarray, *, classes: bool
) -> Finding | None:
    share = explained(column, y, classes=classes)
    certain, doubtful = FOR_CLASSES if classes else FOR_VALUES
    if share < doubtful:
        return None
    counts = np.bincount(y) if classes else np.array([len(y) // 2] * 2)
    outside_largest = counts.sum() - counts.max()
    if classes and column.nunique() > np.count_nonzero(counts):
        enough = len(y) >= FEWEST_FOR_A_THRESHOLD and outside_largest >= 10
    else:
        enough = len(y) >= 15 and outside_largest >= 5
    if share >= certain and enough:
        return Finding(name, "leak", True, "restates the target")
    return Finding(name, "leak", False, "predicts the target almost perfectly on its own")

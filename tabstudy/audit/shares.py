"""Fractions from which the label was decided, such as the votes behind a majority."""

from itertools import combinations

import numpy as np
import pandas as pd

from tabstudy.audit.findings import Finding
from tabstudy.scoring.formulas import roc_auc
from tabstudy.scoring.predictions import Prediction

STRONG_AUC = 0.9
# The fractions must have at most this share of the error of all other columns together.
FAR_BETTER = 0.6
MOST_PAIRED = 30


def find_label_shares(coded: pd.DataFrame, y: np.ndarray, *, beside_leaks: bool) -> list[Finding]:
    """`coded` holds every column that is not already a sure leak, as numbers.

    A strong fraction alone may be an honest measurement. It is sure only where the fractions are
    shares of one whole, or the table is known to carry other by-products of its labelling.
    """
    fractions = coded.loc[:, (coded.min() >= 0) & (coded.max() <= 1) & (coded.nunique() > 5)]
    strong = [str(name) for name, column in fractions.items() if _best_auc(column, y) >= STRONG_AUC]
    paired = {
        str(name)
        for pair in combinations(fractions.columns if fractions.shape[1] <= MOST_PAIRED else [], 2)
        if _share_a_whole(fractions[list(pair)].dropna())
        for name in pair
    }
    suspects = [name for name in coded if name in strong or name in paired]
    others = coded.drop(columns=suspects)
    if not suspects or others.empty or len(y) < 100:
        return []
    own = _error(coded[suspects], y)
    guessing = 1 - ((np.bincount(y) / len(y)) ** 2).sum()
    if own > guessing / 2 or own > FAR_BETTER * _error(others, y):
        return []
    reason = "looks like a score or a vote share from which the label was decided"
    return [Finding(name, "leak", beside_leaks or name in paired, reason) for name in suspects]


def _best_auc(column: pd.Series, y: np.ndarray) -> float:
    values = column.fillna(column.median()).to_numpy()
    found = Prediction(y, np.column_stack([-values, values]))
    common = np.flatnonzero(np.bincount(y) >= 0.05 * len(y))
    return max((0.5 + abs(roc_auc(1 * (y == code), found) - 0.5) for code in common), default=0)


def _share_a_whole(pair: pd.DataFrame) -> bool:
    total = pair.sum(axis="columns")
    return bool(
        total.quantile(0.99) <= 1.02 and total.mean() > 0.6 and pair.corr().iloc[0, 1] < -0.4
    )


def _error(table: pd.DataFrame, y: np.ndarray) -> float:
    """A small forest's Brier score on the rows that each tree did not see."""
    from sklearn.ensemble import RandomForestClassifier  # slow to import, and seldom needed

    forest = RandomForestClassifier(40, min_samples_leaf=3, oob_score=True, random_state=0)
    proba = forest.fit(table.to_numpy().clip(-1e30, 1e30), y).oob_decision_function_
    return float(np.nanmean(((proba - (y[:, None] == forest.classes_)) ** 2).sum(axis=1)))

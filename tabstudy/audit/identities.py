"""A few columns from which the target can be worked out exactly, by sums or by products."""

import numpy as np
import pandas as pd

from tabstudy.audit.findings import Finding
from tabstudy.core.text import listing

MOST_TERMS = 6
# The share of variance that may be left over: in any formula, and in a plain sum or product,
# whose columns may have been rounded.
EXACT, ROUNDED = 1e-6, 5e-4
FEWEST_ROWS = 25


def find_identities(numbers: pd.DataFrame, y: np.ndarray, *, classes: bool) -> list[Finding]:
    """`numbers` holds the number columns, and two-level categories as 0 and 1."""
    found: dict[str, Finding] = {}
    goals = [y == code for code in np.argsort(-np.bincount(y))[:10]] if classes else [y]
    for goal in goals:
        while terms := _formula(numbers.drop(columns=list(found)), goal.astype(np.float64)):
            for name in terms:
                found[name] = Finding(name, "leak", True, _reason(name, terms, "a sum"))
    if not classes and (positive := y > 0).mean() > 0.5:
        logs = np.log(numbers[positive].where(numbers[positive] > 0))
        while terms := _formula(logs.drop(columns=list(found)), np.log(y[positive])):
            # In total = price * count or rate = price / cost, the result has the most digits.
            name = max(terms, key=lambda term: _digits(numbers[term]))
            found[name] = Finding(name, "leak", True, _reason(name, terms, "a product or ratio"))
    return list(found.values())


def _reason(name: str, terms: list[str], how: str) -> str:
    others = [term for term in terms if term != name]
    return (
        f"gives the target exactly, in {how} with {listing(others)}"
        if others
        else "restates the target"
    )


def _digits(column: pd.Series) -> float:
    spelled = [
        f"{abs(value):.11e}".partition("e")[0].rstrip("0") for value in column.dropna()[:500]
    ]
    return float(np.mean([len(digits) for digits in spelled]))


def _formula(table: pd.DataFrame, goal: np.ndarray) -> list[str]:
    """The terms of a short linear formula for the goal. Forward selection, then pruning."""
    gaps = table.isna().mean()
    for allowed in sorted({0.0, min(gaps.max(), 0.2)}) if len(gaps) else ():
        usable = table.loc[:, gaps <= allowed]
        rows = usable.notna().all(axis="columns").to_numpy()
        if rows.sum() >= FEWEST_ROWS and usable.shape[1] and np.ptp(goal[rows]) > 0:
            X = usable[rows].to_numpy()
            terms = _short_fit(X - X.mean(axis=0), goal[rows] - goal[rows].mean())
            if terms:
                return [str(usable.columns[at]) for at in terms]
    return []


def _short_fit(X: np.ndarray, goal: np.ndarray) -> list[int]:
    left, rest = goal.copy(), X.copy()
    terms: list[int] = []
    floor, total = 1e-12 * (X**2).sum(axis=0), goal @ goal
    while len(terms) < min(2 * MOST_TERMS, len(goal) // 5) and left @ left > EXACT * total:
        energy = np.einsum("ij,ij->j", rest, rest)
        gains = np.where(energy > floor, (left @ rest) ** 2 / np.maximum(energy, 1e-300), 0)
        if not gains.any():
            break
        terms.append(best := int(gains.argmax()))
        axis = rest[:, best] / np.sqrt(energy[best])
        left -= axis * (axis @ left)
        rest -= np.outer(axis, axis @ rest)
    if left @ left > ROUNDED * total:
        return []

    def solve(chosen: list[int]) -> tuple[np.ndarray, float]:
        sizes = np.linalg.norm(X[:, chosen], axis=0)
        slopes = np.linalg.lstsq(X[:, chosen] / sizes, goal)[0] / sizes
        return slopes, float(((goal - X[:, chosen] @ slopes) ** 2).sum() / total)

    limit = EXACT if left @ left <= EXACT * total else ROUNDED
    for term in terms[::-1]:
        fewer = [other for other in terms if other != term]
        if fewer and solve(fewer)[1] <= limit:
            terms = fewer
    is_plain = np.allclose(np.abs(solve(terms)[0]), 1, atol=0.01)
    return terms if len(terms) <= MOST_TERMS and (limit == EXACT or is_plain) else []

"""Notice when a column of new data is unlike the training data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import as_floats, kind_of
from tabstudy.columns.target import Target
from tabstudy.core.samples import sampled_rows
from tabstudy.core.text import listing, rounded

FEWEST_FOR_A_SHARE, COMMON_LEVELS, MOST_ROWS = 10, 30, 20_000


@dataclass
class Profile:
    """What one training column looked like."""

    missing: float
    # The value that stands in for the column when its effect on a prediction is measured.
    typical: object
    # Of a number: its 1st and 99th percentiles, and the median size of its non-zero values.
    span: tuple[float, float, float] | None = None
    # Of a category: its levels, and the share of new rows expected to bring an unseen one.
    levels: list[str] | None = None
    novelty: float = 0.0


def _size(values: np.ndarray) -> float:
    return float(np.median(np.abs(values[values != 0]))) if values.any() else np.nan


def _ordinary_level(column: pd.Series, y: np.ndarray, target: Target) -> object:
    """Of the common levels, the one whose target is most like that of all rows."""
    rows = np.flatnonzero(column.notna())
    rows = rows[sampled_rows(len(rows), MOST_ROWS, seed=0)]
    goals = pd.DataFrame(target.goals(y[rows]))
    levels = goals.groupby(column.iloc[rows].astype("str").to_numpy())
    sizes = levels.size().nlargest(COMMON_LEVELS)
    means = levels.mean().loc[sizes[sizes >= sizes.max() / 4].index]
    return ((means - goals.mean()) ** 2).sum(axis="columns").idxmin()


def profile_of(column: pd.Series, y: np.ndarray, target: Target) -> Profile:
    missing, known = float(column.isna().mean()), column.dropna()
    if known.empty or kind_of(column) == "text":
        return Profile(missing, None)
    if kind_of(column) == "category":
        counts = known.astype("str").value_counts().sort_index()
        novelty = float((counts == 1).sum() / len(known))
        typical = _ordinary_level(column, y, target)
        return Profile(missing, typical, levels=counts.index.tolist(), novelty=novelty)
    if kind_of(column) == "date":
        return Profile(missing, known.median())
    values = as_floats(known)
    low, middle, high = np.nanquantile(values, [0.01, 0.5, 0.99]).tolist()
    return Profile(missing, middle, (low, high, _size(values[~np.isnan(values)])))


def drift_warnings(profiles: dict[str, Profile], table: pd.DataFrame) -> list[str]:
    found = {name: _drift(profile, table[name]) for name, profile in profiles.items()}
    return [f"Column {name!r} {problem}" for name, problem in found.items() if problem]


def _drift(profile: Profile, column: pd.Series) -> str | None:
    known = column.dropna()
    missing = 1 - len(known) / max(len(column), 1)
    if len(column) >= FEWEST_FOR_A_SHARE and missing > profile.missing + 0.4:
        return f"is missing in {missing:.0%} of rows, against {profile.missing:.0%} in training."
    if known.empty:
        return None
    if profile.levels is not None:
        unseen = known[~known.astype("str").isin(profile.levels)]
        if len(unseen) / len(known) > 0.5 + profile.novelty:
            examples = listing(unseen.unique(), 3)
            return f"has unseen categories in {len(unseen) / len(known):.0%} of rows: {examples}."
    if profile.span:
        return _number_drift(as_floats(known), *profile.span)
    return None


def _number_drift(values: np.ndarray, low: float, high: float, size: float) -> str | None:
    values = values[~np.isnan(values)]
    enough = len(values) >= FEWEST_FOR_A_SHARE
    # A few rows can all be unusual by chance, so they must lie much farther out.
    slack = 0 if enough else high - low
    outside = np.mean((values < low - slack) | (values > high + slack))
    ratio = _size(values) / size
    if (outside > 0.5 or np.count_nonzero(values) >= 2 * FEWEST_FOR_A_SHARE) and abs(
        np.log10(ratio)
    ) > 0.9:
        factor = f"{max(ratio, 1 / ratio):.2g}"
        way = "larger" if ratio > 1 else "smaller"
        return f"is about {float(factor):,g} times {way} than in training. Have its units changed?"
    if outside > 0.5:
        digits = next((at for at in range(3, 15) if rounded(low, at) != rounded(high, at)), 3) + 1
        usual = f"{rounded(low, digits)} to {rounded(high, digits)}"
        return f"lies outside its usual {usual} in {outside:.0%} of rows."
    return None

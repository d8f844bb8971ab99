"""Summaries of the training rows, and the sample that the figures draw."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import as_floats, columns_of, kind_of
from tabstudy.columns.target import Target
from tabstudy.exploration.ranking import rank_columns, slices_of
from tabstudy.features.params import TextParams

DRAWN_ROWS, MOST_CORRELATED, MOST_WORDS = 5000, 30, 25
# Tukey's fence for values that are "far out", in interquartile ranges.
FENCE = 3


@dataclass
class Exploration:
    target: Target
    rows: int
    names: list[str]
    # Each list is most informative first.
    numbers: list[str]
    categories: list[str]
    sample: pd.DataFrame
    correlations: pd.DataFrame
    tables: dict[str, pd.DataFrame]


def explore(
    train: pd.DataFrame, names: list[str], target: Target, text: TextParams, seed: int
) -> Exploration:
    y, table = target.encode(train), train[names]
    ranked = table[rank_columns(table, y, target)]
    numbers = [name for name in columns_of(ranked, "number") if ranked[name].nunique() > 1]
    categories = columns_of(ranked, "category")
    correlated = [name for name in names if name in numbers[:MOST_CORRELATED]]
    correlated += [target.column] if target.task == "regression" else []
    correlations = pd.DataFrame(as_floats(train[correlated]), columns=correlated).corr()
    tables = {
        "summary": pd.DataFrame([_summary(str(name), column) for name, column in table.items()]),
        "correlations": correlations.rename_axis("").reset_index(),
    }
    if target.classes:
        counts = np.bincount(y, minlength=len(target.classes))
        tables["classes"] = pd.DataFrame(
            {"class": target.names, "rows": counts, "share": counts / len(y)}
        )
    if categories and target.exists:
        tables["category_rates"] = pd.concat(
            [_rates(table[name], y, target) for name in categories]
        )
    if texts := columns_of(table, "text"):
        tables["words"] = pd.concat([_frequent_words(table[name], text.pattern) for name in texts])
    sample = train.sample(min(len(train), DRAWN_ROWS), random_state=seed)
    return Exploration(target, len(train), names, numbers, categories, sample, correlations, tables)


def _summary(name: str, column: pd.Series) -> dict[str, Any]:
    known = column.dropna()
    found = {
        "column": name,
        "kind": kind_of(column),
        "missing": len(column) - len(known),
        "distinct": known.nunique(),
    }
    if known.empty:
        return found
    if kind_of(column) == "number":
        values = pd.Series(as_floats(known))
        least, low, median, high, most = values.quantile([0, 0.25, 0.5, 0.75, 1])
        far = (values < low - FENCE * (high - low)) | (values > high + FENCE * (high - low))
        return found | {
            "mean": values.mean(),
            "spread": values.std(),
            "min": least,
            "median": median,
            "max": most,
            "outliers": far.sum() if high > low else np.nan,
        }
    if kind_of(column) == "date":
        return found | {"typical": f"{known.min():%Y-%m-%d} to {known.max():%Y-%m-%d}"}
    return found | {"typical": str(known.mode().iloc[0])[:60]}


def _rates(column: pd.Series, y: np.ndarray, target: Target) -> pd.DataFrame:
    """Within each level: each class's share, or the target's mean."""
    table = pd.DataFrame(target.goals(y), column.index, target.names or [target.column])
    groups = table.groupby(slices_of(column, 1).rename("level"))
    rates = groups.mean().rename_axis(columns="of").stack().reset_index(name="rate")
    rates.insert(0, "column", column.name)
    return rates.assign(rows=rates["level"].map(groups.size()))


def _frequent_words(column: pd.Series, pattern: str) -> pd.DataFrame:
    from sklearn.feature_extraction.text import CountVectorizer  # slow to import

    split = CountVectorizer(stop_words="english", token_pattern=pattern).build_analyzer()
    counts = Counter(word for document in column.dropna() for word in split(document))
    table = pd.DataFrame(counts.most_common(MOST_WORDS), columns=["word", "count"])
    table.insert(0, "column", column.name)
    return table

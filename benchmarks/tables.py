"""Seeded tables of the shapes that strain a study.

python -m benchmarks.tables NAME FILE [LATER_FILE]
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd


def _labels(rng: np.random.Generator, signal: np.ndarray) -> np.ndarray:
    return np.where(signal + rng.logistic(size=len(signal)) > 0, "yes", "no")


def long_table(rows: int) -> pd.DataFrame:
    """Twenty columns of mixed kinds, with gaps. The target bends and mixes several of them."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(14, rows))
    codes = [rng.integers(levels, size=rows) for levels in (3, 12, 200)]
    counts, days = rng.poisson([[3], [40]], (2, rows)), rng.integers(2000, size=rows)
    signal = x[0] + x[1] * x[2] + np.sin(2 * x[3]) + np.abs(x[4]) - 0.3 * counts[0] + days / 2000
    signal += sum(rng.normal(0, 0.5, 200)[code] for code in codes)
    x[10:][rng.random((4, rows)) < 0.05] = np.nan
    table = {f"x{at}": values.round(5) for at, values in enumerate(x)}
    table |= {f"n{at}": values for at, values in enumerate(counts)}
    table |= {f"c{at}": pd.Series(code).map("level {}".format) for at, code in enumerate(codes)}
    table |= {"day": np.datetime64("2020-01-01") + days, "y": _labels(rng, signal)}
    return pd.DataFrame(table)


def wide_table(rows: int = 2000, columns: int = 10_000) -> pd.DataFrame:
    """Like gene expression: a few hidden factors move many columns, and ten columns matter."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 20)) @ rng.normal(0, 0.15, (20, columns))
    x += rng.normal(size=x.shape)
    signal = x[:, rng.choice(columns, 10, replace=False)] @ rng.normal(size=10)
    return pd.DataFrame(x.round(3)).add_prefix("g").assign(y=_labels(rng, signal))


def text_table(rows: int = 100_000) -> pd.DataFrame:
    """Documents of 8 to 30 words, drawn by Zipf's law from 20,000."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(word) for word in rng.choice(list("abdeiklmnorstu"), (20_000, 6))])
    shares, lengths = 1 / np.arange(10, 20_010), rng.integers(8, 31, rows)
    drawn = rng.choice(len(words), (rows, 30), p=shares / shares.sum())
    leanings = rng.normal(0, 2, len(words)) * (rng.random(len(words)) < 0.1)
    signal = (leanings[drawn] * (np.arange(30) < lengths[:, None])).sum(axis=1)
    documents = [" ".join(words[row[:length]]) for row, length in zip(drawn, lengths, strict=True)]
    return pd.DataFrame({"document": documents, "y": _labels(rng, signal - np.median(signal))})


def levels_table(rows: int = 300_000, levels: int = 100_000) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    x, codes = rng.normal(size=(rows, 5)), rng.permutation(rows) % levels
    signal = x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(0, 1.5, levels)[codes]
    table = pd.DataFrame(x.round(5)).add_prefix("x")
    return table.assign(street=pd.Series(codes).map("s{}".format), y=_labels(rng, signal))


def classes_table(rows: int = 20_000, classes: int = 200) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    codes = rng.integers(classes, size=rows)
    x = rng.normal(size=(classes, 20))[codes] + rng.normal(size=(rows, 20))
    return pd.DataFrame(x.round(4)).add_prefix("x").assign(y=pd.Series(codes).map("k{}".format))


TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "small": partial(long_table, 10_000),
    "medium": partial(long_table, 100_000),
    "large": partial(long_table, 1_000_000),
    "wide": wide_table,
    "text": text_table,
    "levels": levels_table,
    "classes": classes_table,
}

if __name__ == "__main__":
    made = TABLES[sys.argv[1]]()
    made.to_csv(sys.argv[2], index=False)
    for later in sys.argv[3:]:
        # Each row gets another label, since `tabstudy evaluate` leaves out the rows that trained.
        codes, labels = pd.factorize(made["y"])
        made.assign(y=labels[codes - 1]).to_csv(later, index=False)

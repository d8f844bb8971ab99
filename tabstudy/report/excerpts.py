"""Cut tables and numbers down to what a reader takes in."""

import re
from typing import NamedTuple

import pandas as pd

from tabstudy.core.text import rounded

LONG_FRACTION = re.compile(r"-?\d+\.\d{3,}|-?\d(\.\d+)?e[-+]\d+")
NUMBER = re.compile(r"-?[\d.,]+(e[-+]\d+)?|")
# Cells that only say that there is nothing to say, by column.
NOTHING = {"params": "{}", "rounds": "0", "status": "complete"}
LONGEST = 160


class Excerpt(NamedTuple):
    labels: list[str]
    # Each column's CSS class.
    styles: list[str]
    rows: list[list[str]]
    is_cut: bool


def shortened(cell: object) -> str:
    """Four significant digits for a long fraction, and the start of a long text."""
    text = str(cell)
    if LONG_FRACTION.fullmatch(text):
        return rounded(float(text))
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


def excerpt(table: pd.DataFrame, rows: int, columns: int) -> Excerpt:
    if "against_best" in table:  # the leaderboard, whose fold scores have a figure
        table = table.loc[:, :"status"].replace(NOTHING, "")
    table = table.loc[:, (table != "").any().to_numpy()]
    shown = table.iloc[:rows, :columns].map(shortened)
    styles = [_style(column.tolist()) for _, column in shown.items()]
    labels = [label[:LONGEST] for label in shown.columns]
    return Excerpt(labels, styles, shown.to_numpy().tolist(), shown.shape != table.shape)


def _style(cells: list[str]) -> str:
    if all(map(NUMBER.fullmatch, cells)):
        return "number"
    return "long" if max(map(len, cells)) > 30 else "text"

"""Where the winner is wrong, judged on its out-of-fold predictions."""

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import beside, columns_of
from tabstudy.columns.target import Target
from tabstudy.exploration.ranking import slices_of
from tabstudy.scoring.predictions import from_scored_table

WORST_ROWS, WEAKEST_SLICES, FEWEST_IN_SLICE = 20, 10, 20


def worst_errors(features: pd.DataFrame, out_of_fold: pd.DataFrame, target: Target) -> pd.DataFrame:
    """`error` is the absolute error, or the probability given to the wrong classes."""
    y, found = from_scored_table(out_of_fold, target)
    errors = 1 - found.outputs[np.arange(len(y)), y] if target.classes else np.abs(y - found.point)
    worst = np.argsort(-errors, kind="stable")[:WORST_ROWS]
    rows = out_of_fold.iloc[worst][["truth", "prediction"]].assign(error=errors[worst])
    rows.insert(0, "row", rows.index + 1)
    return beside(rows, features)


def weakest_slices(
    features: pd.DataFrame, out_of_fold: pd.DataFrame, target: Target
) -> pd.DataFrame:
    """Levels and quarters of columns whose error stands out most from the overall one.

    The error is the share of wrong classes, or the mean absolute error.
    """
    y, found = from_scored_table(out_of_fold, target)
    errors = pd.Series(1.0 * (y != found.point) if target.classes else np.abs(y - found.point))
    features = features.loc[out_of_fold.index].reset_index(drop=True)
    parts = [
        errors.groupby(slices_of(features[name], 4))
        .agg(rows="size", error="mean")
        .assign(column=name)
        for name in columns_of(features, "number", "category", "date")
    ]
    columns = ["column", "slice", "rows", "error", "overall"]
    if not parts:
        return pd.DataFrame(columns=columns)
    table = pd.concat(parts).rename_axis("slice").reset_index().assign(overall=errors.mean())
    # Standard errors above the overall error, so that small slices do not lead by chance.
    excess = (table["error"] - errors.mean()) * np.sqrt(table["rows"]) / errors.std()
    clear = excess[(table["rows"] >= FEWEST_IN_SLICE) & (excess > 2)]
    return table.loc[
        clear.sort_values(ascending=False, kind="stable").index[:WEAKEST_SLICES], columns
    ]

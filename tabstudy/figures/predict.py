"""The figures of `predict`."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tabstudy.figures import charts
from tabstudy.figures.canvas import BLUE, ORANGE, Drawing, capital, legend_below, short, single


def prediction_figures(pairs: pd.DataFrame | None) -> dict[str, Drawing]:
    return {} if pairs is None or pairs.empty else {"compared": partial(_compared, pairs)}


def _compared(pairs: pd.DataFrame) -> Figure:
    rows, sample = charts.sampled(len(pairs))
    other, made = (short(name) for name in pairs.columns)
    x, y = pairs.iloc[:, 0], pairs.iloc[:, 1]
    figure, axes = single(
        f"Predictions for {len(pairs):,} unlabelled rows against {other}{sample}", 6.4, 4.8
    )
    axes.scatter(x.iloc[rows], y.iloc[rows], color=BLUE, **charts.dot_style(len(rows)))
    means = pairs.groupby(np.searchsorted(x.quantile(np.arange(1, 10) / 10), x)).mean()
    (line,) = axes.plot(means.iloc[:, 0], means.iloc[:, 1], "o-", color=ORANGE)
    axes.set(
        xlabel=other,
        ylabel=capital(made.replace("_", " of ", 1)),
        title=f"Correlation {x.corr(y):.2f}",
    )
    legend_below(figure, [(line, "mean of each tenth")])
    return figure

"""The figures of `pca` that compare ways of reducing."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from tabstudy.figures import charts
from tabstudy.figures.canvas import (
    GREY,
    MARKERS,
    Drawing,
    capital,
    colour,
    legend_below,
    panels,
    single,
)
from tabstudy.reduction.params import LABELS
from tabstudy.reduction.scores import UNREDUCED
from tabstudy.scoring.metrics import Metric


def comparison_figures(
    tables: dict[str, pd.DataFrame], metric: Metric | None
) -> dict[str, Drawing]:
    drawings: dict[str, Drawing] = {}
    scores = tables["scores"]
    if len(tables["reconstruction"]):
        drawings["reconstruction"] = partial(_reconstruction, tables["reconstruction"])
    if metric and scores["method"].nunique() > 1:
        drawings["scores"] = partial(_scores, scores, metric)
    if metric and scores["method"].nunique() > 2:
        most = scores["dimensions"].max()
        last = scores[scores["dimensions"].isin([0, most])].sort_values("model", kind="stable")
        labels = last["model"] + ", " + last["method"].map(LABELS).fillna("all features")
        title = f"{capital(metric.label)} on all features, and on {most} dimensions"
        values = last["validation"].set_axis(labels)
        drawings["scores_at_most"] = partial(
            charts.bars, title, values, f"Cross-validated {metric.label}"
        )
    if len(tables.get("distortion", [])):
        drawings["distortion"] = partial(_distortion, tables["distortion"], tables["bound"])
    return drawings


def _dimensions_axis(axes: Axes, dimensions: pd.Series) -> None:
    axes.set_xlabel("Dimensions")
    axes.grid(axis="y")
    if dimensions.max() > 25 * dimensions.min():
        ticks = dimensions.unique()
        ticks = ticks if len(ticks) < 9 else 10 ** np.arange(int(np.log10(ticks.max())) + 1)
        axes.set(xscale="log", xticks=ticks, xticklabels=map(str, ticks))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        charts.whole_ticks(axes)


def _by_method(axes: Axes, table: pd.DataFrame, column: str) -> charts.Entries:
    entries = []
    for at, (method, curve) in enumerate(table.groupby("method", sort=False)):
        (line,) = axes.plot(
            curve["dimensions"], curve[column], color=colour(at), marker=MARKERS[at % len(MARKERS)]
        )
        entries.append((line, LABELS[str(method)]))
    return entries


def _scores(table: pd.DataFrame, metric: Metric) -> Figure:
    models = list(table.groupby("model", sort=False))
    methods = table["method"].drop_duplicates().map(LABELS).dropna().tolist()
    of = f" after {methods[0]}" if len(methods) == 1 else ""
    title = f"Cross-validated {metric.label}{of}, against the number of dimensions"
    figure, grid = panels(title, len(models), size=(4.2 if models[1:] else 6.4, 3.8), sharey=True)
    for axes, (name, rows) in zip(grid, models, strict=True):
        whole = rows["method"] == UNREDUCED
        if len(methods) == 1:
            entries = charts.both_sides(axes, rows["dimensions"][~whole], rows[~whole], metric)
        else:
            entries = _by_method(axes, rows[~whole], "validation")
        line = axes.axhline(rows["validation"][whole].iloc[0], color=GREY, ls="--")
        _dimensions_axis(axes, rows["dimensions"][~whole])
        axes.set_title(str(name))
    grid[0].set_ylabel(capital(metric.label))
    legend_below(figure, [*entries, (line, "all features")])
    return figure


def _reconstruction(table: pd.DataFrame) -> Figure:
    figure, axes = single("Error in rebuilding held-out rows from fewer dimensions")
    legend_below(figure, _by_method(axes, table, "error"))
    _dimensions_axis(axes, table["dimensions"])
    axes.set(ylabel="Share of the variance lost", ylim=(0, None))
    axes.yaxis.set_major_formatter(charts.percentages)
    return figure


def _distortion(measured: pd.DataFrame, bound: pd.DataFrame) -> Figure:
    figure, axes = single("Distortion of squared distances by random projection")
    entries = []
    for column, dashes in (("worst", "-"), ("median", ":")):
        for line, label in _by_method(axes, measured, column):
            line.set_linestyle(dashes)
            entries.append((line, f"{label}, {column} pair"))
    (line,) = axes.plot(bound["dimensions"], bound["distortion"], color="black")
    entries.append((line, f"Johnson-Lindenstrauss bound, {bound['rows'][0]:,} rows"))
    axes.set(xscale="log", yscale="log", xlabel="Dimensions", ylabel="Relative change")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(charts.percentages)
    axes.grid()
    legend_below(figure, entries)
    return figure

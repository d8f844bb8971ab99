"""The figures of `pca`."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tabstudy.columns.target import Target
from tabstudy.figures import charts
from tabstudy.figures.canvas import (
    BLUE,
    GREY,
    ORANGE,
    Drawing,
    capital,
    legend_below,
    short,
    single,
)
from tabstudy.reduction.components import Components
from tabstudy.reduction.scores import ALL_FEATURES

MOST_FEATURES, MOST_COMPONENTS = 30, 8


def pca_figures(found: Components, y: np.ndarray, target: Target) -> dict[str, Drawing]:
    drawings: dict[str, Drawing] = {
        "variance": partial(_variance, found.variance),
        "loadings": partial(_loadings, found.loadings, shares=False),
        "shares": partial(_loadings, found.loadings, shares=True),
        "plane": partial(_plane, found.plane, y, target),
        "plane_clusters": partial(_clusters, found.plane, found.clusters),
    }
    if len(found.scores):
        drawings["scores"] = partial(_scores, found)
    return drawings


def _variance(table: pd.DataFrame) -> Figure:
    figure, axes = single("Variance explained by the principal components")
    each = axes.bar(table["component"], table["variance"], color=BLUE)
    (total,) = axes.plot(table["component"], table["cumulative"], color=ORANGE, marker="o")
    axes.set(
        xlabel="Component",
        ylabel="Share of the variance",
        ylim=(0, 1.03),
        xlim=(0.4, len(table) + 0.6),
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    charts.whole_ticks(axes)
    legend_below(figure, [(each, "each component"), (total, "cumulative")])
    return figure


def _loadings(loadings: pd.DataFrame, *, shares: bool) -> Figure:
    table = loadings.iloc[:, :MOST_COMPONENTS]
    title = "Each feature's share of a component" if shares else "Loadings of the components"
    if len(table) > MOST_FEATURES:
        title += f" (the {MOST_FEATURES} heaviest of {len(table):,} features)"
        heaviest = np.argsort(-table.abs().max(axis=1).to_numpy(), kind="stable")[:MOST_FEATURES]
        table = table.iloc[np.sort(heaviest)]
    if shares:
        return charts.heat_map(title, table**2, ("Component", "", "Squared loading"), ".0%")
    return charts.heat_map(title, table, ("Component", "", "Loading"), ".2f", "RdBu", (-1, 1))


def _plane(plane: pd.DataFrame, y: np.ndarray, target: Target) -> Figure:
    rows, sample = charts.sampled(len(y))
    figure, axes = single(
        f"The first two components, coloured by {short(target.column)}{sample}", 6.4, 5
    )
    charts.target_key(
        figure, charts.scatter_target(axes, plane.to_numpy()[rows], y[rows], target), target, axes
    )
    charts.label_plane(axes, plane)
    return figure


def _clusters(plane: pd.DataFrame, labels: np.ndarray) -> Figure:
    rows, sample = charts.sampled(len(labels))
    figure, axes = single(
        f"k-means on the first two components, centres numbered{sample}", 6.4, 4.6
    )
    charts.scatter_clusters(axes, plane, labels, rows)
    return figure


def _scores(found: Components) -> Figure:
    score, whole = capital(found.metric.label), found.scores["components"] == ALL_FEATURES
    figure, axes = single(f"{score} of {found.model} against the number of components")
    reduced = found.scores[~whole]
    entries = charts.both_sides(axes, reduced["components"], reduced, found.metric)
    line = axes.axhline(found.scores.loc[whole, "validation"].iloc[0], color=GREY, ls="--")
    axes.set(xlabel="Principal components", ylabel=score)
    charts.whole_ticks(axes)
    legend_below(figure, [*entries, (line, "validation, all features")])
    return figure

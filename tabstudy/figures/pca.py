"""The figures of `pca`."""

import math
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tabstudy.columns.target import Target
from tabstudy.features.images import ImageParams
from tabstudy.figures import charts
from tabstudy.figures.canvas import (
    BLUE,
    ORANGE,
    Drawing,
    legend_below,
    noted,
    panels,
    sample_note,
    short,
    single,
)
from tabstudy.figures.gallery import gallery
from tabstudy.figures.reductions import comparison_figures
from tabstudy.reduction.components import Components
from tabstudy.reduction.distortion import MOST_PAIRED_ROWS
from tabstudy.reduction.params import LABELS
from tabstudy.reduction.scores import UNREDUCED

MOST_FEATURES, MOST_COMPONENTS, MOST_TOPICS, MOST_SIZES = 30, 8, 10, 4


def pca_figures(found: Components, images: ImageParams) -> dict[str, Drawing]:
    drawings: dict[str, Drawing] = {
        "variance": partial(_variance, found.tables["variance"]),
        "plane": partial(_plane, found.plane, *found.colours),
        "plane_clusters": partial(_clusters, found.plane, found.clusters),
    }
    if images.shape:
        pictures = images.pictures(found.loadings.to_numpy().T[:20, : math.prod(images.shape)])
        title, names = "Principal components as images (red is negative)", list(found.loadings)
        drawings["gallery_components"] = partial(gallery, title, pictures, names, signed=True)
        drawings["gallery_rebuilt"] = partial(_rebuilt, found.rebuilt, images)
    else:
        drawings["loadings"] = partial(_loadings, found.loadings, shares=False)
        drawings["shares"] = partial(
            _loadings, found.tables["shares"].set_index("feature"), shares=True
        )
    if "topics" in found.tables:
        for at, (_, topics) in enumerate(found.tables["topics"].groupby("column", sort=False), 1):
            drawings[f"topics_{at}"] = partial(_topics, topics)
    drawings |= comparison_figures(found.tables, found.metric)
    for starts, note in {
        ("plane",): sample_note(found.rows, len(found.plane), "from"),
        ("scores", "reconstruction"): sample_note(*found.fold_rows, "each fold on"),
        ("distortion",): sample_note(found.rows, MOST_PAIRED_ROWS, "measured on"),
    }.items():
        drawings = noted(drawings, starts, note)
    return drawings


def _rebuilt(rebuilt: dict[tuple[str, int], np.ndarray], images: ImageParams) -> Figure:
    sizes = sorted({count for method, count in rebuilt if method != UNREDUCED})
    shown = {0, *(sizes[round(at)] for at in np.linspace(0, len(sizes) - 1, MOST_SIZES))}
    keys = [key for key in rebuilt if key[1] in shown]
    labels = [f"{LABELS[method]}, {count}" if count else "original" for method, count in keys]
    pictures = images.pictures(np.concatenate([rebuilt[key] for key in keys]))
    return gallery("Held-out rows, rebuilt from fewer dimensions", pictures, rows=labels)


def _topics(table: pd.DataFrame) -> Figure:
    topics, first = list(table.groupby("topic"))[:MOST_TOPICS], table.iloc[0]
    title = (
        f"Top words of each LSA component of {short(first['column'])} ({first['terms']:,} terms)"
    )
    figure, grid = panels(title, len(topics), 5, (2.3, 2.1), sharex=True)
    for axes, (number, words) in zip(grid, topics, strict=True):
        shades = [BLUE if weight > 0 else ORANGE for weight in words["weight"]]
        axes.barh(range(len(words)), words["weight"], color=shades)
        axes.set_yticks(range(len(words)), [short(word, 14) for word in words["word"]], size=8)
        axes.set(title=f"Topic {number}", ylim=(len(words) - 0.4, -0.6))
    figure.supxlabel("Weight")
    return figure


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
        return charts.heat_map(
            title, table, ("Component", "", "Share of the absolute loadings"), ".0%"
        )
    return charts.heat_map(title, table, ("Component", "", "Loading"), ".2f", "RdBu", (-1, 1))


def _plane(plane: pd.DataFrame, target: Target, y: np.ndarray) -> Figure:
    rows, _ = charts.sampled(len(y))
    colours = f", coloured by {short(target.column)}" if target.exists else ""
    figure, axes = single(f"Training rows in two dimensions{colours}", 6.4, 5)
    charts.target_key(
        figure, charts.scatter_target(axes, plane.to_numpy()[rows], y[rows], target), target, axes
    )
    charts.label_plane(axes, plane)
    return figure


def _clusters(plane: pd.DataFrame, labels: np.ndarray) -> Figure:
    figure, axes = single("k-means in the plane, centres numbered", 6.4, 4.6)
    charts.scatter_clusters(axes, plane, labels, charts.sampled(len(labels))[0])
    return figure

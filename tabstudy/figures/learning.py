"""The figures of `diagnose` that show learning itself: the folds, and the descent by epoch."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from tabstudy.columns.target import Target
from tabstudy.figures import charts
from tabstudy.figures.canvas import (
    BLUE,
    ORANGE,
    Drawing,
    colour,
    legend_below,
    panels,
    short,
    single,
)
from tabstudy.splitting.folds import Fold

MOST_FOLDS = 20


def learning_figures(
    tables: dict[str, pd.DataFrame], folds: list[Fold], y: np.ndarray, target: Target
) -> dict[str, Drawing]:
    drawings: dict[str, Drawing] = {"folds": partial(_folds, folds[:MOST_FOLDS], y, target)}
    if "loss_by_epoch" in tables:
        loss = "Log loss" if target.classes else "Mean squared error"
        drawings["epochs_loss"] = partial(_losses, tables["loss_by_epoch"], loss)
        drawings["epochs_weights"] = partial(_weights, tables["weights_by_epoch"])
    if len(tables.get("reference_gaps", [])):
        drawings["reference_gaps"] = partial(_gaps, tables["reference_gaps"], target)
    return drawings


def _folds(folds: list[Fold], y: np.ndarray, target: Target) -> Figure:
    roles = np.zeros((len(folds), len(y)))
    for at, fold in enumerate(folds):
        roles[at, fold.train], roles[at, fold.valid] = 1, 2
    # Rows go by class and then by the fold that holds them out, so that each fold is a block.
    held = np.where((roles == 2).any(axis=0), (roles == 2).argmax(axis=0), -1)
    by_class = 0 < len(target.classes) <= 4 and held.min() >= 0
    order = np.lexsort((held, y)) if by_class else np.argsort(held, kind="stable")
    figure, axes = single("The cross-validation folds", 6.8, 1.5 + 0.22 * len(folds))
    shades = ["white", "#F5D99B", BLUE]
    shown = roles[:, order[:: len(y) // 2000 + 1]]
    axes.imshow(
        shown,
        ListedColormap(shades),
        vmin=0,
        vmax=2,
        aspect="auto",
        interpolation="nearest",
        extent=(0, len(y), len(folds) + 0.5, 0.5),
    )
    axes.hlines(np.arange(1.5, len(folds)), 0, len(y), "white", lw=2)
    axes.set(
        yticks=range(1, len(folds) + 1),
        ylabel="Fold",
        xlabel="Training rows, in order of the fold that holds them out",
    )
    if by_class:
        counts = np.bincount(y, minlength=len(target.classes))
        axes.vlines(counts.cumsum()[:-1], 0.5, len(folds) + 0.5, "black", lw=1)
        axes.set_xticks(
            counts.cumsum() - counts / 2,
            [
                f"{short(name, 12)}\n({count:,})"
                for name, count in zip(target.names, counts, strict=True)
            ],
        )
    legend_below(
        figure, [(Patch(color=shades[1]), "trains"), (Patch(color=shades[2]), "validates")]
    )
    return figure


def _epoch_axis(axes: Axes, model: object, last: int) -> None:
    axes.set(title=short(model), xlabel="Epoch")
    axes.grid(axis="y")
    if last > 100:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlim(0, last)
    else:
        charts.whole_ticks(axes)


def _losses(table: pd.DataFrame, loss: str) -> Figure:
    models = list(table.groupby("model", sort=False))
    figure, grid = panels("Loss by epoch, on one fold", len(models), size=(3.5, 3.1), sharey=True)
    for axes, (name, curve) in zip(grid, models, strict=True):
        sides = (("training", ORANGE), ("validation", BLUE))
        entries = [
            (axes.plot(curve["epoch"], curve[side], color=shade)[0], side) for side, shade in sides
        ]
        _epoch_axis(axes, name, curve["epoch"].max())
    grid[0].set_ylabel(loss)
    legend_below(figure, entries)
    return figure


def _weights(table: pd.DataFrame) -> Figure:
    models, terms = list(table.groupby("model", sort=False)), list(table["term"].unique())
    figure, grid = panels(
        "The largest weights by epoch, on one fold", len(models), size=(3.5, 3.3), sharey=True
    )
    lines = {}
    for axes, (name, curves) in zip(grid, models, strict=True):
        for term, curve in curves.groupby("term", sort=False):
            at = terms.index(term)
            (lines[str(term)],) = axes.plot(
                curve["epoch"], curve["weight"], color=colour(at), ls="-" if at < 8 else "--"
            )
        _epoch_axis(axes, name, curves["epoch"].max())
    grid[0].set_ylabel("Weight on the scaled feature")
    legend_below(figure, [(line, term) for term, line in lines.items()])
    return figure


def _gaps(table: pd.DataFrame, target: Target) -> Figure:
    what, points = (
        "probabilities" if target.classes else "predictions",
        list(table["params"].unique()),
    )
    figure, axes = single(
        f"How far out-of-fold {what} lie from those of {table['reference'].iloc[0]}"
    )
    entries = [
        (
            axes.plot(
                rows["params"].map(points.index),
                rows["largest_gap"].clip(1e-16),
                "o-",
                color=colour(at),
            )[0],
            str(name),
        )
        for at, (name, rows) in enumerate(table.groupby("model"))
    ]
    axes.set_xticks(
        range(len(points)), [short(point, 20) for point in points], rotation=30, ha="right"
    )
    axes.set(yscale="log", ylabel="Largest difference", xlabel="Grid point")
    axes.yaxis.set_major_formatter("{x:.0e}")
    axes.yaxis.set_minor_formatter("")
    axes.grid(axis="y")
    legend_below(figure, entries)
    return figure

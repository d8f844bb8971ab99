"""Kinds of chart that several stages use."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from tabstudy.columns.target import Target
from tabstudy.core.text import rounded
from tabstudy.figures.canvas import (
    BLUE,
    GREY,
    MARKERS,
    ORANGE,
    PALETTE,
    colour,
    legend_below,
    short,
    single,
)
from tabstudy.scoring.metrics import Metric

MOST_BARS, MOST_POINTS, MOST_GROUPS, MOST_NUMBERED_CELLS = 20, 5000, 20, 260
MOST_CENTRES = 10
Entries = list[tuple[Any, str]]


def bars(
    title: str,
    values: pd.Series,
    axis: str,
    spread: pd.Series | None = None,
    *,
    percent: bool = False,
) -> Figure:
    """Horizontal bars, the first on top, each with its value."""
    if len(values) > MOST_BARS:
        title += f" (first {MOST_BARS} of {len(values):,})"
    values = values[:MOST_BARS]
    figure, axes = single(title, 7, 0.9 + 0.26 * max(len(values), 3))
    errors = None if spread is None else spread[:MOST_BARS].fillna(0)
    colours = [BLUE if value >= 0 else ORANGE for value in values]
    drawn = axes.barh(range(len(values)), values, 0.7, color=colours, xerr=errors, ecolor="#444444")
    shown = values.mask(values.abs() < 1e-12 * values.abs().max(), 0)  # errors of rounding
    axes.bar_label(drawn, [f"{v:.1%}" if percent else number(v) for v in shown], padding=3, size=8)
    axes.set_yticks(range(len(values)), [short(name, 46) for name in values.index])
    axes.set(xlabel=axis, ylim=(len(values) - 0.4, -0.6))
    axes.margins(x=0.16)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if percent:
        axes.xaxis.set_major_formatter(percentages)
    return figure


def percentages(value: float, _: object) -> str:
    return f"{100 * value:g}%"


def number(value: float) -> str:
    return rounded(value, 3)


def heat_map(
    title: str,
    table: pd.DataFrame,
    labels: tuple[str, str, str],
    cell: str,
    colours: str = "Blues",
    limits: tuple[float | None, float | None] = (None, None),
) -> Figure:
    """`labels` name the columns, the rows and the values. `cell` formats a value."""
    down, across = table.shape
    values = table.to_numpy(dtype=float)
    numbered = table.size <= MOST_NUMBERED_CELLS
    letters = max(len(format(value, cell)) for value in values.flat) if numbered else 0
    wide = max(0.24, 0.09 * letters + 0.14 * numbered, min(0.9, 3.4 / across))
    tall = max(0.26 if numbered else 0.2, min(0.7, 2.6 / down))
    rows, columns = ([short(name, 28) for name in names] for names in table.axes)
    longest = max(map(len, columns))
    turned = 0.085 * longest > wide
    width = max(5.6, 2.0 + 0.075 * max(map(len, rows)) + wide * across)
    figure, axes = single(title, width, 1.0 + tall * down + turned * 0.055 * longest)
    image = axes.imshow(values, colours, vmin=limits[0], vmax=limits[1], aspect="auto")
    figure.colorbar(image, label=labels[2], aspect=25, format=percentages if "%" in cell else None)
    slant: dict[str, Any] = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if turned else {}
    )
    axes.set_xticks(range(across), columns, **slant)
    axes.set_yticks(range(down), rows)
    axes.set(xlabel=short(labels[0], 50), ylabel=short(labels[1], 40))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for (row, column), value in np.ndenumerate(values) if numbered else ():
        if not np.isnan(value):
            light = np.dot(image.cmap(image.norm(value))[:3], [0.3, 0.59, 0.11]) > 0.5
            ink = "black" if light else "white"
            text = format(value, "z" + cell)
            axes.text(
                column, row, text, ha="center", va="center", color=ink, size=8.5, in_layout=False
            )
    return figure


def sampled(count: int, most: int = MOST_POINTS) -> tuple[np.ndarray, str]:
    """Rows to draw, shuffled so that no group covers another, and words that admit a sample."""
    rows = np.random.default_rng(0).permutation(count)[:most]
    return rows, f" (sample of {most:,} rows)" if count > most else ""


def dot_style(count: int) -> dict[str, Any]:
    return {"s": float(np.clip(9000 / max(count, 1), 4, 22)), "alpha": 0.7, "linewidths": 0}


def scatter_groups(
    axes: Axes, points: np.ndarray, codes: np.ndarray, names: Sequence[str]
) -> Entries:
    """Colour points by group. Past the palette, the marker changes; past that, they are grey."""
    shades = np.array([colour(code) if 0 <= code < MOST_GROUPS else GREY for code in codes])
    shapes = np.clip(codes, 0, MOST_GROUPS) // len(PALETTE)
    for shape in np.unique(shapes):
        rows = shapes == shape
        axes.scatter(
            points[rows, 0],
            points[rows, 1],
            c=shades[rows],
            marker=MARKERS[shape],
            **dot_style(len(codes)),
        )
    entries = [
        (
            Line2D([], [], color=colour(code), marker=MARKERS[code // len(PALETTE)], ls="", ms=6),
            name,
        )
        for code, name in enumerate(names[:MOST_GROUPS])
    ]
    if (shades == GREY).any():
        entries.append((Line2D([], [], color=GREY, marker="o", ls="", ms=6), "other"))
    return entries


def scatter_target(axes: Axes, points: np.ndarray, y: np.ndarray, target: Target) -> Any:
    """Gives what `target_key` needs to explain the colours."""
    if target.classes:
        return scatter_groups(axes, points, y, target.names)
    if not target.exists:
        return axes.scatter(points[:, 0], points[:, 1], color=BLUE, **dot_style(len(y)))
    low, high = np.quantile(y, [0.01, 0.99])
    return axes.scatter(
        points[:, 0], points[:, 1], c=y, cmap="viridis", vmin=low, vmax=high, **dot_style(len(y))
    )


def target_key(figure: Figure, drawn: Any, target: Target, axes: Any) -> None:
    if target.classes:
        legend_below(figure, drawn, target.column)
    elif target.exists:
        figure.colorbar(drawn, ax=axes, label=short(target.column), aspect=30)


def label_plane(axes: Axes, plane: pd.DataFrame) -> None:
    axes.set(xlabel=short(plane.columns[0], 40), ylabel=short(plane.columns[1], 40))


def scatter_clusters(axes: Axes, plane: pd.DataFrame, labels: np.ndarray, rows: np.ndarray) -> None:
    """The largest clusters' centres are marked with their numbers."""
    # The first two colours come last here, so that a cluster does not pass for a class.
    codes = np.where(
        labels > 0, (labels - 1) // len(PALETTE) * len(PALETTE) + (labels + 1) % len(PALETTE), -1
    )
    scatter_groups(axes, plane.to_numpy()[rows], codes[rows], [])
    centres = plane[labels > 0].groupby(labels[labels > 0]).mean()
    for label, centre in centres[:MOST_CENTRES].iterrows():
        ring = {"boxstyle": "circle,pad=0.25", "fc": "white", "ec": "black"}
        axes.text(
            centre.iloc[0],
            centre.iloc[1],
            str(label),
            ha="center",
            va="center",
            bbox=ring,
            weight="bold",
            size=8,
        )
    label_plane(axes, plane)


def both_sides(axes: Axes, x: Any, table: pd.DataFrame, metric: Metric) -> Entries:
    """Training and validation scores, each with a band of one standard deviation over folds."""
    entries = []
    for side, shade, marker in (("training", ORANGE, "s"), ("validation", BLUE, "o")):
        mean, spread = table[side].to_numpy(float), table[f"{side}_spread"].to_numpy(float)
        (line,) = axes.plot(x, mean, color=shade, marker=marker)
        # No score passes 1, and no error is below 0.
        ends = np.clip(
            [mean - spread, mean + spread], *((None, 1) if metric.sign > 0 else (0, None))
        )
        band = axes.fill_between(x, *ends, color=shade, alpha=0.18, lw=0)
        entries.append(((band, line), f"{side} (mean ± 1 SD)"))
    axes.grid(axis="y")
    return entries


def whole_ticks(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))

"""The figures of `explore`."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from tabstudy.columns.kinds import as_floats
from tabstudy.columns.target import Target
from tabstudy.exploration.explore import Exploration
from tabstudy.exploration.ranking import OTHER
from tabstudy.features.images import ImageParams
from tabstudy.figures import charts
from tabstudy.figures.canvas import BLUE, GREY, Drawing, colour, legend_below, panels, short, single
from tabstudy.figures.gallery import MOST_IMAGES, gallery

MOST_CLASSES, MOST_PAIRED, MOST_LEVELS = 8, 5, 8


def exploration_figures(found: Exploration, most: int, images: ImageParams) -> dict[str, Drawing]:
    summary = found.tables["summary"].set_index("column")
    drawings: dict[str, Drawing] = {}
    if len(found.numbers) > 1:  # the slowest comes first, so that the others draw beside it
        drawings["scatter_matrix"] = partial(_scatter_matrix, found)
    if found.numbers:
        drawings["histograms"] = partial(_histograms, found, most)
    if found.numbers and found.target.exists:
        drawings["by_target"] = partial(_violins if found.target.classes else _trends, found, most)
    if len(found.correlations) > 1:
        title = "Correlations" + _which(
            found, len(found.correlations), found.numbers, sampled=False
        )
        labels = ("", "", "Pearson correlation")
        drawings["correlations"] = partial(
            charts.heat_map, title, found.correlations, labels, ".2f", "RdBu", (-1, 1)
        )
    if "category_rates" in found.tables:
        drawings["category_rates"] = partial(_rates, found, most)
    if found.target.exists:
        drawings["target"] = partial(_target, found)
    if images.shape:
        rows = found.sample[:MOST_IMAGES]
        captions = list(map(str, rows[found.target.column])) if found.target.exists else []
        drawings["gallery"] = partial(
            gallery,
            "A sample of the training rows",
            images.pictures_of(rows[found.names]),
            captions,
        )
    for name, title in (("missing", "Missing cells"), ("outliers", "Outliers")):
        if name in summary and (counts := summary[name][summary[name] > 0]).size:
            axis = f"Rows of {found.rows:,}" + (
                ", over 3 interquartile ranges out" if name == "outliers" else ""
            )
            counts = counts.sort_values(ascending=False, kind="stable")
            drawings[name] = partial(charts.bars, f"{title} in each column", counts, axis)
    if "words" in found.tables:
        for at, (name, words) in enumerate(found.tables["words"].groupby("column", sort=False), 1):
            title, counts = (
                f"Frequent words in {short(name)}",
                words.set_index("word")["count"][:20],
            )
            drawings[f"words_{at}"] = partial(
                charts.bars, title, counts, "Occurrences, stop words apart"
            )
    return drawings


def _which(found: Exploration, shown: int, names: list[str], *, sampled: bool = True) -> str:
    chosen = f"{shown} most informative" if found.target.exists else f"first {shown}"
    parts = [f"the {chosen} of {len(names):,} columns"] if len(names) > shown else []
    if sampled and len(found.sample) < found.rows:
        parts.append(f"sample of {len(found.sample):,} rows")
    return f" ({'; '.join(parts)})" if parts else ""


def _by_class(found: Exploration, name: str) -> list[tuple[int, np.ndarray]]:
    """One column's values in each of the first classes, or all together."""
    values, target = as_floats(found.sample[name]), found.target
    codes = target.encode(found.sample) if target.classes else np.zeros(len(values))
    groups = [values[(codes == code) & ~np.isnan(values)] for code in range(MOST_CLASSES)]
    return [(code, group) for code, group in enumerate(groups) if len(group)]


def _class_key(figure: Figure, found: Exploration) -> None:
    if names := found.target.names:
        entries = [
            (Patch(color=colour(code)), name) for code, name in enumerate(names[:MOST_CLASSES])
        ]
        which = f" (first {MOST_CLASSES} classes)" if len(names) > MOST_CLASSES else ""
        legend_below(figure, entries, short(found.target.column) + which)


def _histogram(axes: Axes, groups: list[tuple[int, np.ndarray]]) -> None:
    values = np.concatenate([group for _, group in groups] or [np.zeros(1)])
    low, high = values.min(), values.max()
    if high - low < 60 and not (values % 1).any():
        edges = np.arange(low - 0.5, high + 1)
    else:
        edges = np.linspace(low, high, 26)
    for code, group in groups:
        counts = np.histogram(group, edges)[0]
        axes.stairs(
            counts, edges, color=colour(code), fill=True, alpha=0.3 if len(groups) > 1 else 0.8
        )
        axes.stairs(counts, edges, color=colour(code))


def _histograms(found: Exploration, most: int) -> Figure:
    names = found.numbers[:most]
    figure, grid = panels(
        "Histograms" + _which(found, most, found.numbers), len(names), 4, (2.7, 2.0)
    )
    for axes, name in zip(grid, names, strict=True):
        _histogram(axes, _by_class(found, name))
        axes.set_xlabel(short(name))
        axes.locator_params(nbins=4)
    figure.supylabel("Rows")
    _class_key(figure, found)
    return figure


def _violins(found: Exploration, most: int) -> Figure:
    names = found.numbers[:most]
    title = "Violin and box plots by class" + _which(found, most, found.numbers)
    figure, grid = panels(title, len(names), 4, (2.7, 2.1))
    for axes, name in zip(grid, names, strict=True):
        for code, group in _by_class(found, name):
            if np.ptp(group) > 0:
                axes.violinplot(group, [code], widths=0.85, showextrema=False)
                axes.collections[-1].set(color=colour(code), alpha=0.7, lw=0)
            axes.boxplot(
                group,
                positions=[code],
                widths=0.12,
                showcaps=False,
                manage_ticks=False,
                patch_artist=True,
                boxprops={"fc": "white", "lw": 0.8},
                medianprops={"color": "black"},
                flierprops={"marker": ".", "ms": 2, "mec": GREY},
            )
        axes.set(title=short(name, 26), xticks=[])
        axes.locator_params(axis="y", nbins=4)
    _class_key(figure, found)
    return figure


def _trends(found: Exploration, most: int) -> Figure:
    names, y = found.numbers[:most], found.target.encode(found.sample)
    title = f"{short(found.target.column)} against each number" + _which(found, most, found.numbers)
    figure, grid = panels(title, len(names), 4, (2.8, 2.3), sharey=True)
    for axes, name in zip(grid, names, strict=True):
        axes.scatter(as_floats(found.sample[name]), y, color=BLUE, **charts.dot_style(3 * len(y)))
        axes.set_xlabel(short(name))
        axes.locator_params(nbins=4)
    figure.supylabel(short(found.target.column))
    return figure


def _unlike(found: Exploration) -> list[str]:
    """The most informative columns. One that nearly copies an earlier one goes to the back."""
    names = [name for name in found.numbers if name in found.correlations]
    likeness = np.triu(found.correlations.loc[names, names].abs().fillna(0), 1).max(axis=0)
    return [names[at] for at in np.argsort(likeness > 0.95, kind="stable")[:MOST_PAIRED]]


def _scatter_matrix(found: Exploration) -> Figure:
    names, y = _unlike(found), found.target.encode(found.sample)
    values, size = as_floats(found.sample[names]), len(names)
    title = "Scatter matrix" + _which(found, size, found.numbers)
    if names != found.numbers[:size]:
        title = title.replace(" columns", " columns, near-copies apart")
    figure, grid = panels(title, size**2, size, (1.9, 1.75), sharex="col")
    for at, axes in enumerate(grid):
        row, column = divmod(at, size)
        if column > row:
            axes.set_visible(False)
            continue
        if row == column:
            _histogram(axes, _by_class(found, names[row]))
        else:
            drawn = charts.scatter_target(axes, values[:, [column, row]], y, found.target)
            for dots in axes.collections:
                dots.set(sizes=[charts.dot_style(4 * len(y))["s"]])
        axes.set(xlabel=short(names[column], 22), ylabel=short(names[row], 22) if row else "Rows")
        axes.locator_params(nbins=3)
        axes.label_outer(remove_inner_ticks=True)
    figure.align_ylabels(grid[::size])
    charts.target_key(figure, drawn, found.target, grid)
    return figure


def _rates(found: Exploration, most: int) -> Figure:
    target, names = found.target, found.categories[:most]
    what = {"binary": "Share of {}", "multiclass": "Class shares", "regression": "Mean {}"}[
        target.task
    ]
    what = what.format(short((target.names or [target.column])[-1]))
    title = f"{what} in the commonest levels of each category" + _which(
        found, most, found.categories, sampled=False
    )
    figure, grid = panels(title, len(names), 3, (3.9, 2.1), sharex=True)
    by_column = dict(iter(found.tables["category_rates"].groupby("column")))
    for axes, name in zip(grid, names, strict=True):
        rates = by_column[name]
        sizes = rates[rates["level"] != OTHER].groupby("level")["rows"].first()
        sizes = sizes.nlargest(MOST_LEVELS).sort_index()
        wide = rates.pivot(index="level", columns="of", values="rate").loc[sizes.index]
        if target.classes:
            _stacked_shares(axes, wide, target)
        else:  # bars from zero would all look alike for a target such as a year
            axes.axvline(np.average(rates["rate"], weights=rates["rows"]), color=GREY, lw=1)
            axes.plot(wide[target.column], range(len(wide)), "o", color=BLUE, ms=6)
            axes.margins(x=0.1)
        axes.set_yticks(
            range(len(wide)),
            [f"{short(level, 18)} ({rows:,})" for level, rows in sizes.items()],
            size=8,
        )
        axes.set(title=short(name, 26), ylim=(len(wide) - 0.4, -0.6))
        axes.tick_params(labelbottom=True)
        axes.locator_params(axis="x", nbins=3)
        axes.grid(axis="x")
    figure.supylabel("Level (rows)")
    if target.task == "multiclass":
        _class_key(figure, found)
    else:
        figure.supxlabel(what if target.classes else f"{what} (the line is that of all rows)")
    return figure


def _stacked_shares(axes: Axes, shares: pd.DataFrame, target: Target) -> None:
    start = np.zeros(len(shares))
    for code, label in list(enumerate(target.names))[target.task == "binary" : MOST_CLASSES]:
        axes.barh(range(len(shares)), shares[label], 0.7, start, color=colour(code))
        start = start + shares[label].to_numpy()
    axes.xaxis.set_major_formatter(charts.percentages)


def _target(found: Exploration) -> Figure:
    name = short(found.target.column)
    if found.target.classes:
        counts: pd.Series = found.tables["classes"].set_index("class")["rows"]
        return charts.bars(
            f"Class balance of {name}",
            counts.sort_values(ascending=False, kind="stable"),
            "Training rows",
        )
    figure, axes = single(f"Distribution of {name}" + _which(found, 1, []), 6, 3)
    _histogram(axes, _by_class(found, found.target.column))
    axes.set(xlabel=name, ylabel="Training rows")
    return figure

"""The figures of `diagnose`."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tabstudy.columns.target import Target
from tabstudy.diagnosis.diagnose import Diagnosis
from tabstudy.diagnosis.inspection import INTERCEPT
from tabstudy.figures import charts
from tabstudy.figures.canvas import (
    BLUE,
    GREY,
    ORANGE,
    Drawing,
    capital,
    colour,
    legend_below,
    noted,
    panels,
    short,
    single,
)
from tabstudy.figures.tree import draw_tree
from tabstudy.scoring.metrics import Metric
from tabstudy.scoring.names import BASELINE


def diagnosis_figures(
    found: Diagnosis, target: Target, metric: Metric, winner: str
) -> dict[str, Drawing]:
    tables, change = found.tables, "Fall" if metric.sign > 0 else "Rise"
    permuted = tables["permutation_importance"].set_index("column")
    drawings: dict[str, Drawing] = {
        "fold_scores": partial(_fold_scores, found.fold_scores, metric),
        "permutation_importance": partial(
            charts.bars,
            f"Permutation importance for {winner}, on held-out training rows",
            permuted["importance"],
            f"{change} in {metric.label} when the column is shuffled (± 1 SD)",
            permuted["spread"],
        ),
    }
    if len(tables["learning_curves"]):
        drawings["learning_curves"] = partial(_learning, tables["learning_curves"], metric)
    if len(tables["split_spread"]):
        drawings["split_spread"] = partial(_spread, tables["split_spread"], metric)
    if len(tables["partial_dependence"]):
        drawings["partial_dependence"] = partial(
            _dependence, tables["partial_dependence"], target, winner
        )
    for name, curves in tables["validation_curves"].groupby("model"):
        drawings[f"validation_{name}"] = partial(_validation, curves, str(name), metric)
    for name, grid in found.heat_maps.items():
        labels = (str(grid.columns.name), str(grid.index.name), f"Cross-validated {metric.label}")
        colours = "Blues" if metric.sign > 0 else "Blues_r"
        title = f"Best {metric.label} of {name} at each pair of values"
        cell = ".3f" if 0.1 <= grid.abs().max().max() < 100 else ".4g"
        drawings[f"grid_{name}"] = partial(charts.heat_map, title, grid, labels, cell, colours)
    for name, table in found.importances.items():
        shares = table.set_index("column")["importance"]
        shares = shares[shares > 0] if shares.any() else shares
        drawings[f"importances_{name}"] = partial(
            charts.bars,
            f"Importance of each column in {name}",
            shares,
            "Share of the gain from all splits",
            percent=True,
        )
    for name, table in found.coefficients.items():
        drawings[f"coefficients_{name}"] = partial(_coefficients, table, name, target)
    for name, root in found.trees.items():
        drawings[f"tree_{name}"] = partial(draw_tree, root, name, target)
    for name, rows in found.samples.items():
        names = ("learning_curves", "split_spread", "validation_") if name == "refits" else (name,)
        drawings = noted(drawings, names, f"from samples of {rows:,} rows")
    return drawings


def _fold_scores(table: pd.DataFrame, metric: Metric) -> Figure:
    """The baseline is only named: on the same axis it would squeeze the models together."""
    models = table[table.index != BASELINE]
    figure, axes = single(
        f"{capital(metric.label)} on each fold, of the models that ran on all",
        6.8,
        1.5 + 0.42 * len(models),
    )
    scores = [row.dropna().to_numpy() for _, row in models.iterrows()]
    axes.boxplot(
        scores,
        positions=range(len(scores)),
        orientation="horizontal",
        widths=0.55,
        showfliers=False,
        medianprops={"color": "black"},
        boxprops={"color": GREY},
        whiskerprops={"color": GREY},
        capprops={"color": GREY},
    )
    for at, found in enumerate(scores):
        (dots,) = axes.plot(
            found, at + np.linspace(-0.17, 0.17, len(found)), "o", color=BLUE, alpha=0.7, mew=0
        )
        (mean,) = axes.plot(found.mean(), at, "D", color=ORANGE, mec="black", mew=0.6, ms=6)
    axes.set_yticks(range(len(scores)), [short(name) for name in models.index])
    scale = "higher is better" if metric.sign > 0 else "lower is better"
    if BASELINE in table.index:  # its correlation, for one, is undefined
        scale += f"; the baseline scores {charts.number(table.loc[BASELINE].mean())}"
    axes.set_xlabel(f"{capital(metric.label)} ({scale})")
    axes.invert_yaxis()
    axes.locator_params(axis="x", nbins=7)
    axes.grid(axis="x")
    legend_below(figure, [(dots, "fold"), (mean, "mean")])
    return figure


def _learning(table: pd.DataFrame, metric: Metric) -> Figure:
    curves = list(table.groupby("model", sort=False))
    figure, grid = panels("Learning curves", len(curves), size=(3.3, 3.2), sharey=True)
    for axes, (name, curve) in zip(grid, curves, strict=True):
        entries = charts.both_sides(axes, curve["rows"], curve, metric)
        axes.set(title=short(name), xlabel="Training rows")
    grid[0].set_ylabel(capital(metric.label))
    legend_below(figure, entries)
    return figure


def _validation(table: pd.DataFrame, model: str, metric: Metric) -> Figure:
    curves = list(table.groupby("param", sort=False))
    title = f"Validation curves of {model}" + (
        ", the other params at their best" if len(curves) > 1 else ""
    )
    figure, grid = panels(title, len(curves), size=(3.2, 2.8), sharey=True)
    for axes, (name, curve) in zip(grid, curves, strict=True):
        places = np.arange(len(curve))
        entries = charts.both_sides(axes, places, curve, metric)
        entries.append((axes.axvline(curve["chosen"].argmax(), color=GREY, ls=":"), "chosen"))
        labels = [short(value, 16) for value in curve["value"]]
        crowded = len(labels) * max(map(len, labels)) > (28 if len(curves) > 1 else 50)
        axes.set_xticks(places, labels, rotation=45 * crowded, ha="right" if crowded else "center")
        axes.set(xlabel=short(name), xlim=(-0.3, len(places) - 0.7))
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel(capital(metric.label))
    legend_below(figure, entries)
    return figure


def _spread(table: pd.DataFrame, metric: Metric) -> Figure:
    models = list(table.groupby("model", sort=False))
    title = (
        f"{capital(metric.label)} over {table['split'].max():,} random splits of the training rows"
    )
    figure, grid = panels(title, len(models), size=(3.3, 2.8), sharex=True, sharey=True)
    edges = np.histogram_bin_edges(table["score"], "auto")
    for axes, (name, found) in zip(grid, models, strict=True):
        axes.hist(found["score"], list(edges), color=BLUE, edgecolor="white")
        ends = " to ".join(map(charts.number, found["score"].agg(["min", "max"])))
        axes.set(title=f"{short(name, 18)}: {ends}", xlabel=capital(metric.label))
        axes.locator_params(axis="y", integer=True)
        axes.locator_params(axis="x", nbins=5)
    grid[0].set_ylabel("Splits")
    return figure


def _dependence(table: pd.DataFrame, target: Target, winner: str) -> Figure:
    columns = list(table.groupby("column", sort=False))
    figure, grid = panels(
        f"Partial dependence of {winner} on its most important columns", len(columns), sharey=True
    )
    for axes, (name, curves) in zip(grid, columns, strict=True):
        entries, numeric = [], curves["kind"].iloc[0] == "number"
        for at, (label, curve) in list(enumerate(curves.groupby("predicts", sort=False)))[:8]:
            x = curve["value"].astype(float) if numeric else np.arange(len(curve))
            style = {"ms": 3} if numeric else {"ls": "", "ms": 6}
            entries.append(
                (axes.plot(x, curve["mean"], color=colour(at), marker="o", **style)[0], str(label))
            )
        if numeric:
            axes.locator_params(axis="x", nbins=4)
        else:
            axes.set_xticks(
                x, [short(level, 14) for level in curve["value"]], rotation=35, ha="right"
            )
            axes.margins(x=0.15)
        axes.set_xlabel(short(name))
        axes.grid(axis="y")
    of = {"binary": f"probability of {short(entries[0][1])}", "multiclass": "probability"}
    figure.supylabel("Mean " + of.get(target.task, f"predicted {short(target.column)}"))
    if target.task == "multiclass":
        legend_below(figure, entries)
    return figure


def _coefficients(table: pd.DataFrame, model: str, target: Target) -> Figure:
    wide = table[table["term"] != INTERCEPT].pivot(
        index="term", columns="predicts", values="scaled"
    )
    wide = wide.loc[
        wide.abs().max(axis="columns").sort_values(ascending=False, kind="stable").index
    ]
    title = f"Coefficients of {model}, largest first"
    if wide.shape[1] == 1:
        effect = "Towards" if target.classes else "Change in"
        return charts.bars(
            title,
            wide.iloc[:, 0],
            f"{effect} {short(wide.columns[0])}, per unit of the scaled feature",
        )
    wide = wide.iloc[: charts.MOST_BARS, :30]
    reach = wide.abs().max().max()
    return charts.heat_map(
        title, wide, ("Class", "", "Per unit of the scaled feature"), ".2f", "RdBu", (-reach, reach)
    )

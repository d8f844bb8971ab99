"""A model of one feature as a curve over the data, and of two as regions."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tabstudy.evaluation.shapes import Shapes
from tabstudy.figures import charts
from tabstudy.figures.canvas import GREY, Drawing, colour, legend_below, short, single
from tabstudy.prediction.model import Model
from tabstudy.scoring.predictions import Prediction

DASHES = ["-", "--", "-.", ":"]


def shape_figures(found: Shapes | None, model: Model) -> dict[str, Drawing]:
    if found is None:
        return {}
    if found.grid.shape[1] == 2:
        return {"fit": partial(_regions, found, model)}
    curves = {model.predictor.name: found.winner} | found.others
    drawings: dict[str, Drawing] = {"fit": partial(_curves, found, model, curves, decided=True)}
    if found.epochs:
        drawings["fit_by_epoch"] = partial(_curves, found, model, found.epochs, decided=False)
    return drawings


def _rows(axes: Axes, found: Shapes) -> charts.Entries:
    styles: dict[str, Any] = {
        "training": {"color": "#BBBBBB", "mew": 0},
        "test": {"color": "black", "mfc": "none"},
    }
    entries = []
    for side, (X, y) in found.sides.items():
        rows, sample = charts.sampled(len(y), 1500)
        entries.append(
            (axes.plot(X[rows, 0], y[rows], "o", **styles[side])[0], f"{side} rows{sample}")
        )
    return entries


def _curves(found: Shapes, model: Model, curves: dict[str, Prediction], *, decided: bool) -> Figure:
    target, name = model.target, found.grid.columns[0]
    title = "Fitted curves" if decided else "The fit as it learns"
    figure, axes = single(f"{title}: {short(target.column)} against {short(name)}", 6.8, 4.6)
    entries, x = _rows(axes, found), found.grid[name]
    for at, (label, made) in enumerate(curves.items()):
        heights = made.outputs[:, 1] if target.task == "binary" else made.point
        entries.append(
            (axes.plot(x, heights, color=colour(at), ls=DASHES[at % len(DASHES)])[0], label)
        )
    if target.task == "binary" and decided:
        (line,) = axes.step(x, found.winner.point, where="mid", color="black", lw=0.8)
        entries.append((line, f"prediction at {model.threshold:.2g}"))
    axes.set(xlabel=short(name), ylabel=short(target.column))
    if target.task == "binary":
        axes.set_ylabel(f"Probability of {short(target.names[1])}")
    elif target.classes:
        axes.set_yticks(range(len(target.names)), [short(label, 20) for label in target.names])
    legend_below(figure, entries)
    return figure


def _regions(found: Shapes, model: Model) -> Figure:
    target, side = model.target, round(len(found.grid) ** 0.5)
    what = "Decision regions" if target.classes else "Predictions"
    figure, axes = single(f"{what} of {model.predictor.name}", 6.6, 5.2)
    x, y = (found.grid[name].to_numpy().reshape(side, side) for name in found.grid)
    made = found.winner.point.reshape(side, side)
    if target.classes:
        shades = ListedColormap([colour(code) for code in range(len(target.classes))])
        scale: dict[str, Any] = {"cmap": shades, "vmin": -0.5, "vmax": len(target.classes) - 0.5}
    else:
        scale = {"cmap": "viridis", "vmin": made.min(), "vmax": made.max()}
    axes.imshow(
        made,
        origin="lower",
        extent=(x.min(), x.max(), y.min(), y.max()),
        aspect="auto",
        alpha=0.25,
        interpolation="nearest",
        **scale,
    )
    entries = [
        (Line2D([], [], color=colour(code), marker="s", ls=""), label)
        for code, label in enumerate(target.names[: charts.MOST_GROUPS])
    ]
    for name, (X, truth) in found.sides.items():
        rows, sample = charts.sampled(len(truth), 1500)
        edge = "black" if name == "test" else "none"
        dots = axes.scatter(
            X[rows, 0],
            X[rows, 1],
            36 if name == "test" else 14,
            truth[rows],
            edgecolors=edge,
            **scale,
        )
        key = Line2D([], [], color=GREY, marker="o", ls="", mec=edge, ms=6 if name == "test" else 4)
        entries.append((key, f"{name} rows{sample}"))
    if not target.classes:
        figure.colorbar(dots, label=short(target.column))
    charts.label_plane(axes, found.grid)
    legend_below(figure, entries)
    return figure

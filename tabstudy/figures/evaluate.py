"""The figures of `evaluate`."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tabstudy.evaluation.evaluate import Evaluation
from tabstudy.features.images import ImageParams
from tabstudy.figures import charts
from tabstudy.figures.canvas import (
    BLUE,
    GREY,
    PALETTE,
    Drawing,
    capital,
    colour,
    legend_below,
    panels,
    short,
    single,
)
from tabstudy.figures.gallery import MOST_IMAGES, gallery

MOST_CLASSES = 30
CURVE_TITLES = {
    "roc": "ROC curve",
    "precision_recall": "Precision and recall",
    "calibration": "Calibration",
}
AXIS_LABELS = {"predicted": "Mean predicted probability", "observed": "Observed share"}


def evaluation_figures(
    found: Evaluation, features: pd.DataFrame, images: ImageParams
) -> dict[str, Drawing]:
    rows = f"{len(found.predictions):,} {found.scored_on} rows"
    drawings = _galleries(found, images.pictures_of(features)) if images.shape else {}
    if not found.target.classes:
        drawings["predicted"] = partial(_predicted, found, rows)
        return drawings | {"residuals": partial(_residuals, found, rows)}
    for name, (cut, counts) in zip(
        ["confusion", "confusion_at_half"], found.confusions.items(), strict=False
    ):
        at = f", threshold {cut:.3g}" if found.target.task == "binary" else ""
        drawings[name] = partial(_confusion, counts, f"Confusion matrix on {rows}{at}")
    for name, title in CURVE_TITLES.items():
        if len(found.curves[name]):
            drawings[name] = partial(_curves, found, name, f"{title} on {rows}")
    if found.thresholds is not None:
        drawings["threshold"] = partial(
            _thresholds, found.thresholds, found.threshold, found.target.names[1]
        )
    return drawings


def _galleries(found: Evaluation, pictures: np.ndarray) -> dict[str, Drawing]:
    truth, made = (found.predictions[name].to_numpy() for name in ("truth", "prediction"))
    wrong = np.flatnonzero(truth != made) if found.target.classes else np.arange(0)
    captions = [
        str(value) if found.target.classes else charts.number(value) for value in made[:MOST_IMAGES]
    ]
    title = f"Predictions for the first {found.scored_on} rows" + ", wrong ones framed" * bool(
        len(wrong)
    )
    drawings: dict[str, Drawing] = {
        "gallery": partial(gallery, title, pictures[:MOST_IMAGES], captions, marked=set(wrong))
    }
    if len(shown := wrong[:MOST_IMAGES]):
        title = f"{len(shown)} of the {len(wrong):,} mistakes: predicted (true)"
        captions = [f"{made[at]} ({truth[at]})" for at in shown]
        drawings["gallery_mistakes"] = partial(gallery, title, pictures[shown], captions)
    return drawings


def _confusion(counts: pd.DataFrame, title: str) -> Figure:
    if len(counts) > MOST_CLASSES:
        largest = np.sort(np.argsort(-counts.sum(axis=1).to_numpy(), kind="stable")[:MOST_CLASSES])
        counts = counts.iloc[largest, largest]
        title += f" ({MOST_CLASSES} largest classes)"
    return charts.heat_map(title, counts, ("Predicted", "True", "Rows"), ",.0f", limits=(0, None))


def _curves(found: Evaluation, name: str, title: str) -> Figure:
    table, binary = found.curves[name], found.target.task == "binary"
    curves = list(table.groupby("class", sort=False))
    if len(curves) > charts.MOST_GROUPS:
        title += f" (first {charts.MOST_GROUPS} classes)"
    figure, axes = single(title + ("" if binary else ", each class against the rest"), 5.6, 5.0)
    x, y = table.columns[:2]
    entries = []
    for at, (label, curve) in enumerate(curves[: charts.MOST_GROUPS]):
        dashes, marker = "-" if at < len(PALETTE) else "--", "o" if name == "calibration" else ""
        (line,) = axes.plot(curve[x], curve[y], color=colour(at), ls=dashes, marker=marker)
        area = f" (AUC {found.metrics['roc_auc']:.3f})" if binary and name == "roc" else ""
        entries.append((line, f"{short(label)}{area}"))
    if name != "precision_recall":
        (line,) = axes.plot([0, 1], [0, 1], color=GREY, ls=":")
        entries.append((line, "chance" if name == "roc" else "perfect calibration"))
    elif binary:
        share = (found.predictions["truth"] == found.target.classes[1]).mean()
        entries.append((axes.axhline(share, color=GREY, ls=":"), "chance"))
    names = [AXIS_LABELS.get(side, capital(side.replace("_", " "))) for side in (x, y)]
    axes.set(xlabel=names[0], ylabel=names[1], xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.grid()
    legend_below(figure, entries)
    return figure


def _thresholds(table: pd.DataFrame, chosen: float, positive: str) -> Figure:
    figure, axes = single("Scores at each decision threshold, on out-of-fold rows")
    names = {
        "accuracy": "accuracy",
        "recall": "recall (sensitivity)",
        "specificity": "specificity",
        "f1": "F1",
    }
    entries = [
        (axes.plot(table["threshold"], table[name], color=colour(at))[0], label)
        for at, (name, label) in enumerate(names.items())
    ]
    entries.append((axes.axvline(chosen, color=GREY, ls="--"), f"in use: {chosen:.3g}"))
    axes.set(xlabel=f"Probability above which the prediction is {short(positive)}", ylabel="Score")
    axes.grid(axis="y")
    legend_below(figure, entries)
    return figure


def _predicted(found: Evaluation, rows: str) -> Figure:
    drawn, sample = charts.sampled(len(found.predictions))
    table, name = found.predictions.iloc[drawn], short(found.target.column)
    figure, axes = single(f"Predicted against true on {rows}{sample}", 5.6, 5.2)
    axes.scatter(table["truth"], table["prediction"], color=BLUE, **charts.dot_style(len(table)))
    ends = [table[["truth", "prediction"]].min().min(), table[["truth", "prediction"]].max().max()]
    (line,) = axes.plot(ends, ends, color="black", ls="--", lw=1)
    axes.set(xlabel=f"True {name}", ylabel=f"Predicted {name}")
    axes.locator_params(nbins=6)
    axes.grid()
    scores = [charts.number(found.metrics[metric]) for metric in ("rmse", "r2")]
    axes.set_title("RMSE {}, R² {}".format(*scores))
    legend_below(figure, [(line, "perfect prediction")])
    return figure


def _residuals(found: Evaluation, rows: str) -> Figure:
    drawn, sample = charts.sampled(len(found.predictions))
    predicted = found.predictions["prediction"].to_numpy()
    errors = found.predictions["truth"].to_numpy() - predicted
    figure, (left, right) = panels(
        f"Residuals on {rows}{sample}", 2, size=(4, 3.4), sharey=True, width_ratios=[3, 1]
    )
    left.scatter(predicted[drawn], errors[drawn], color=BLUE, **charts.dot_style(len(drawn)))
    left.set(xlabel=f"Predicted {short(found.target.column)}", ylabel="True minus predicted")
    left.locator_params(nbins=6)
    right.hist(errors, 30, color=BLUE, orientation="horizontal")
    right.set(xlabel="Rows")
    for axes in (left, right):
        axes.axhline(0, color="black", ls="--", lw=1)
    return figure

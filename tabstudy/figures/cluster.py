"""The figures of `cluster`."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tabstudy.clustering.cluster import SILHOUETTE_ROWS, Clustering
from tabstudy.columns.target import Target
from tabstudy.features.images import ImageParams
from tabstudy.figures import charts
from tabstudy.figures.canvas import (
    BLUE,
    GREY,
    ORANGE,
    Drawing,
    legend_below,
    noted,
    panels,
    short,
    single,
)
from tabstudy.figures.gallery import MOST_IMAGES, gallery

MOST_SHOWN, MANY = 45, 8


def cluster_figures(found: Clustering, images: ImageParams) -> dict[str, Drawing]:
    target, y = found.beside
    centroids = found.tables["centroids"]
    sizes = centroids["rows"].set_axis(
        [f"cluster {at}" if at else "no cluster" for at in centroids["cluster"]]
    )
    drawings: dict[str, Drawing] = {
        "sizes": partial(charts.bars, "Size of each cluster", sizes, "Training rows")
    }
    if found.agreement is not None and len(sizes) > MANY:
        drawings["sizes"] = partial(_sizes_beside, found.agreement, target.column)
    if target.exists:
        drawings["beside_target"] = partial(_beside_target, found, y, target)
    if images.shape:
        pictures, labels = images.pictures_of(found.features), found.labels[found.k]
        means = np.array(
            [pictures[labels == at].mean(axis=0) for at in centroids["cluster"][:MOST_IMAGES]]
        )
        drawings["gallery"] = partial(
            gallery, "The mean image of each cluster", means, list(sizes.index)
        )
    if len(found.profile) and not images.shape:
        drawings["centres"] = partial(_centres, found.profile)
    if len(found.labels) > 1 or not target.exists:
        drawings["side_by_side"] = partial(_side_by_side, found)
    if len(found.tables["elbow"]) > 1:
        drawings["elbow"] = partial(_elbow, found.tables["elbow"], found.k, len(y))
    if found.agreement is not None:
        drawings["agreement"] = partial(
            charts.heat_map,
            f"{short(target.column)} in each cluster (adjusted Rand {found.metrics['ari']:.2f})",
            found.agreement.iloc[:MOST_SHOWN, :MOST_SHOWN],
            (target.column, "Cluster", "Rows"),
            ",.0f",
        )
    sample = f"from a sample of {len(y):,} rows" if "sampled_rows" in found.metrics else ""
    return noted(drawings, ("sizes", "gallery", "centres", "elbow", "agreement"), sample)


def _sizes_beside(agreement: pd.DataFrame, column: str) -> Figure:
    figure, axes = single(f"Cluster sizes beside the counts of {short(column)}", 6.8, 3.8)
    entries = []
    for side, shift, shade, label in ((1, -0.2, BLUE, "clusters"), (0, 0.2, ORANGE, column)):
        counts = np.sort(agreement.sum(axis=side))[::-1]
        entries.append(
            (axes.bar(np.arange(len(counts)) + 1 + shift, counts, 0.4, color=shade), label)
        )
    axes.set(xlabel="Rank by size", ylabel="Training rows")
    charts.whole_ticks(axes)
    legend_below(figure, entries)
    return figure


def _side_by_side(found: Clustering) -> Figure:
    rows, sample = charts.sampled(len(found.plane))
    title = f"Clusters at each k, with their centres numbered{sample}"
    figure, grid = panels(title, len(found.labels), size=(3.5, 3.2), sharex=True, sharey=True)
    for axes, (k, labels) in zip(grid, found.labels.items(), strict=True):
        charts.scatter_clusters(axes, found.plane, labels, rows)
        axes.set_title(f"k = {k}")
        axes.label_outer()
    return figure


def _beside_target(found: Clustering, y: np.ndarray, target: Target) -> Figure:
    rows, sample = charts.sampled(len(y))
    title = f"Clusters beside the true {short(target.column)}{sample}"
    figure, (left, right) = panels(title, 2, size=(4.4, 3.8), sharex=True, sharey=True)
    charts.scatter_clusters(left, found.plane, found.labels[found.k], rows)
    drawn = charts.scatter_target(right, found.plane.to_numpy()[rows], y[rows], target)
    charts.label_plane(right, found.plane)
    left.set_title("Clusters, with their centres numbered")
    right.set(title=f"True {short(target.column)}", ylabel="")
    if target.classes:
        handles, labels = zip(*drawn, strict=True)
        right.legend(
            handles,
            [short(label, 20) for label in labels],
            loc="center left",
            bbox_to_anchor=(1, 0.5),
        )
    else:
        charts.target_key(figure, drawn, target, right)
    return figure


def _elbow(table: pd.DataFrame, chosen: int, rows: int) -> Figure:
    figure, grid = panels("How many clusters?", 2, size=(4, 3))
    sample = f", {SILHOUETTE_ROWS:,} sampled rows" if rows > SILHOUETTE_ROWS else ""
    sides = {
        "inertia": ("Elbow (look for a bend)", "Sum of squares within clusters"),
        "silhouette": ("Silhouette (higher is better)", f"Mean silhouette{sample}"),
    }
    for axes, (name, (title, label)) in zip(grid, sides.items(), strict=True):
        axes.plot(table["k"], table[name], color=BLUE, marker="o")
        line = axes.axvline(chosen, color=GREY, ls=":")
        axes.set(title=title, xlabel="Number of clusters, k", ylabel=label)
        axes.grid(axis="y")
        charts.whole_ticks(axes)
    legend_below(figure, [(line, f"chosen k = {chosen}")])
    return figure


def _centres(profile: pd.DataFrame) -> Figure:
    table, title = profile[:MOST_SHOWN].T, "Cluster centres"
    if len(table) > charts.MOST_BARS:
        title += f", on the {charts.MOST_BARS} of {len(table):,} features that part them most"
        table = table.iloc[
            np.argsort(-table.std(axis=1).to_numpy(), kind="stable")[: charts.MOST_BARS]
        ]
    reach = table.abs().max().max() or 1
    labels = ("Cluster", "", "Standard deviations from the mean")
    return charts.heat_map(title, table, labels, ".1f", "RdBu", (-reach, reach))

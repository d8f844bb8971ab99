"""A grid of small images."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib.figure import Figure

from tabstudy.figures.canvas import PALETTE, panels, short

MOST_IMAGES, ACROSS = 40, 10
ALARM = PALETTE[5]


def gallery(
    title: str,
    images: np.ndarray,
    captions: Sequence[str] = (),
    *,
    marked: Collection[int] = (),
    rows: Sequence[str] = (),
    signed: bool = False,
) -> Figure:
    """`rows` labels each row of the grid. `signed` images are red below zero and blue above."""
    across = len(images) // len(rows) if rows else ACROSS
    figure, grid = panels(title, len(images), across, (0.85, 0.95 if captions else 0.75))
    # With labelled rows, the first holds the originals and sets the scale.
    scaled = images[:across] if rows else images
    low, high = np.nanmin(scaled), np.nanmax(scaled)
    for at, (axes, image) in enumerate(zip(grid, images, strict=True)):
        if signed:
            high = np.abs(image).max()
            low = -high
        shades = np.clip((image - low) / (high - low or 1), 0, 1)
        axes.imshow(shades, "RdBu" if signed else "gray_r", vmin=0, vmax=1, interpolation="nearest")
        axes.set(xticks=[], yticks=[])
        wrong = at in marked
        axes.spines[:].set(
            visible=True, color=ALARM if wrong else "#CCCCCC", lw=2 if wrong else 0.5
        )
        if captions:
            axes.set_xlabel(short(captions[at], 12), color=ALARM if wrong else "black", size=8)
        if rows and at % across == 0:
            axes.set_ylabel(rows[at // across], rotation=0, ha="right", va="center", size=8)
    return figure

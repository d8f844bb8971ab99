"""One look for every figure, and saving them."""

import math
import re
import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tabstudy.core.files import keep_folder
from tabstudy.core.workers import parallel_map

Drawing = Callable[[], Figure]

# Okabe and Ito's palette, which stays distinct under colour blindness, then two of Tol's.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#222222", "#D9C926"]
PALETTE += ["#882255", "#332288"]
BLUE, ORANGE = PALETTE[:2]
GREY = "#8A8A8A"
MARKERS = "o^sD"
OTHER_SCRIPTS = ["Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS"]
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a user's label is a dollar sign
    "font.size": 9.5,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "figure.labelsize": 9.5,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 7),
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "savefig.dpi": 150,
}


def colour(position: int) -> str:
    return PALETTE[position % len(PALETTE)]


def short(label: object, most: int = 30) -> str:
    """Cut the middle out of a long label: similar names tend to differ at their ends."""
    text = re.sub(r"[ \t\r\n]+", " ", str(label))
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _figure(title: str, width: float, height: float) -> Figure:
    lines = textwrap.wrap(title, int(width * 9.3))
    even = textwrap.wrap(title, len(title) // len(lines) + 8)
    lines = even if len(even) == len(lines) and max(map(len, even)) < len(lines[0]) else lines
    figure = Figure((width, height + 0.22 * len(lines)), layout="constrained")
    figure.suptitle("\n".join(lines))
    return figure


def single(title: str, width: float = 6.4, height: float = 4.2) -> tuple[Figure, Axes]:
    figure = _figure(title, width, height)
    return figure, figure.subplots()


def panels(
    title: str, count: int, across: int = 3, size: tuple[float, float] = (3.1, 2.6), **sharing: Any
) -> tuple[Figure, list[Axes]]:
    down = math.ceil(count / across)
    across = math.ceil(count / down)
    figure = _figure(title, max(5.5, size[0] * across), size[1] * down + 0.5)
    axes = list(figure.subplots(down, across, squeeze=False, **sharing).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def noted(drawings: dict[str, Drawing], names: tuple[str, ...], note: str) -> dict[str, Drawing]:
    """Put a note, such as the size of a sample, under the titles of the figures so named."""
    return {
        name: partial(_with_note, drawing, note) if note and name.startswith(names) else drawing
        for name, drawing in drawings.items()
    }


def sample_note(rows: int, most: int, doing: str) -> str:
    return f"{doing} a sample of {most:,} rows" if rows > most else ""


def _with_note(drawing: Drawing, note: str) -> Figure:
    figure = drawing()
    figure.suptitle(f"{figure.get_suptitle()}\n({note})")
    figure.set_figheight(figure.get_figheight() + 0.22)
    return figure


def legend_below(figure: Figure, entries: list[tuple[Any, str]], title: str | None = None) -> None:
    """Labels are passed apart from their artists, or one that starts with _ would be hidden."""
    labels = [
        short(label, 45).replace("_", "\u200b_", label.startswith("_")) for _, label in entries
    ]
    widths = [0.62 + 0.07 * len(label) for label in labels]
    room = figure.get_figwidth()
    fitting = len(labels) if sum(widths) < room else int(room / max(widths))
    figure.legend(
        [artist for artist, _ in entries],
        labels,
        loc="outside lower center",
        ncols=math.ceil(len(labels) / math.ceil(len(labels) / max(1, fitting))),
        title=title and short(title, 50),
    )


def save_figures(folder: str | Path, drawings: Mapping[str, Drawing]) -> None:
    """Each PNG carries its title, which the report uses as its text alternative."""
    if not drawings:
        keep_folder(folder)
    Path(folder).mkdir(parents=True, exist_ok=True)
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in OTHER_SCRIPTS if name in installed)]
    style = STYLE | {"font.family": fonts}
    parallel_map(_save, (Path(folder), drawings, style), list(drawings), "draw")


def _save(shared: tuple[Path, Mapping[str, Drawing], dict[Any, Any]], name: str) -> None:
    folder, drawings, style = shared
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # a user's own matplotlibrc would change the bytes
        matplotlib.rcParams.update(style)
        figure = drawings[name]()
        title = " ".join(figure.get_suptitle().split())
        path = folder / (re.sub(r"[^\w-]", "_", name) + ".png")
        figure.savefig(path, metadata={"Title": title, "Software": None})

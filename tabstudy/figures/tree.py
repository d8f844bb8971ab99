"""Draw the top of a decision tree, left to right, so that its boxes never collide."""

import textwrap
from itertools import count

from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from tabstudy.columns.target import Target
from tabstudy.core.text import counted
from tabstudy.diagnosis.inspection import TreeNode
from tabstudy.figures.canvas import BLUE, GREY, colour, short, single
from tabstudy.figures.charts import number

Placed = tuple[TreeNode, int, float, list[float]]


def _placed(root: TreeNode) -> list[Placed]:
    """Each node with its level, its height on the page and its children's heights."""
    found: list[Placed] = []
    slots = count()

    def place(node: TreeNode, level: int) -> float:
        below = [place(child, level + 1) for child in node.children]
        height = sum(below) / 2 if below else next(slots)
        found.append((node, level, height, below))
        return height

    place(root, 0)
    return found


def draw_tree(root: TreeNode, model: str, target: Target) -> Figure:
    nodes = _placed(root)
    levels = max(level for _, level, _, _ in nodes) + 1
    slots = max(height for _, _, height, _ in nodes) + 1
    cut = any(node.question and not node.children for node, *_ in nodes)
    title = f"How {model} decides" + (f" (first {levels - 1} splits; … marks more)" if cut else "")
    figure, axes = single(title, max(6, 2.6 * levels), 0.6 + 0.64 * slots)
    for node, level, height, below in nodes:
        for answer, child in zip(["yes", "no"], below, strict=False):
            axes.plot([level, level, level + 1], [height, child, child], color=GREY, lw=1, zorder=1)
            axes.text(
                level + 0.5,
                child,
                answer,
                ha="center",
                va="center",
                size=8,
                backgroundcolor="white",
            )
        if target.classes:
            code, share = int(node.value.argmax()), node.value.max()
            says, shade = f"{share:.0%} {short(target.names[code], 16)}", colour(code)
            depth = 0.55 * (share - 1 / len(node.value)) / (1 - 1 / len(node.value))
        else:
            says, shade, depth = f"mean {number(node.value[0])}", BLUE, 0.15
        lines = textwrap.wrap(short(node.question, 46) + "?", 26) if below else []
        lines.append(
            f"{says}\n{counted(node.rows, 'row')}" + (" …" if node.question and not below else "")
        )
        fill = [1 - depth * (1 - part) for part in to_rgb(shade)]
        box = {"boxstyle": "round,pad=0.35", "fc": fill, "ec": GREY}
        axes.text(level, height, "\n".join(lines), ha="center", va="center", size=8.5, bbox=box)
    axes.set(xlim=(-0.5, levels - 0.5), ylim=(slots - 0.5, -0.5))
    axes.axis("off")
    return figure

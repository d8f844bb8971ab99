"""The heats of a race on a big table: two folds, cut down to growing samples of their rows."""

import numpy as np

from tabstudy.core.samples import sampled_rows
from tabstudy.fitting.problem import Problem
from tabstudy.splitting.folds import Fold

GROWTH, FEWEST_ROWS, FEWEST_IN_CLASS, VALID_ROWS = 8, 1000, 20, 20_000


def heat_folds(problem: Problem, folds: range) -> list[list[Fold]]:
    """Smallest first. There are none unless there can be two, to show who gains from more rows."""
    pair = [problem.folds[at] for at in folds[-2:]]  # under a split by time, the longest
    rarest = np.bincount(problem.y).min() / len(problem.y) if problem.target.classes else 1
    sizes = [min(len(fold.train) for fold in pair)]
    while (size := sizes[0] // GROWTH) >= FEWEST_ROWS and size * rarest >= FEWEST_IN_CLASS:
        sizes.insert(0, size)
    if len(sizes) < 3:
        return []

    def cut(rows: np.ndarray, most: int) -> np.ndarray:
        return rows[sampled_rows(len(rows), most, problem.seed)]

    return [
        [Fold(cut(fold.train, size), cut(fold.valid, VALID_ROWS)) for fold in pair]
        for size in sizes[:-1]
    ]

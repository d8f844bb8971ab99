"""Curves that need new fits: over the training size, over one param, and over other splits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tabstudy.core import yaml12
from tabstudy.fitting.fitter import Fitter
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.splitting.folds import Fold, Units
from tabstudy.splitting.holdout import draw_holdout

SHARES = np.array([0.1, 0.25, 0.45, 0.7, 1.0])
HELD_SHARE = 0.2
SIDES = ["training", "training_spread", "validation", "validation_spread"]


def _both_sides(problem: Problem, candidates: Sequence[Candidate], folds: list[Fold]) -> np.ndarray:
    """Scores by candidate, fold and side (training, validation). NaN where a fit fails."""
    joined = [Fold(fold.train, np.concatenate([fold.train, fold.valid])) for fold in folds]
    with Fitter(problem.on_folds(joined), "diagnose") as fitter:
        results = fitter.fit(candidates, range(len(folds)))
    scores = np.full((len(candidates), len(folds), 2), np.nan)
    for position, candidate in enumerate(candidates):
        for at, fit in results[candidate].items():
            if not fit.error:
                y, cut = problem.y[joined[at].valid], len(folds[at].train)
                for side, rows in enumerate([slice(cut), slice(cut, None)]):
                    scores[position, at, side] = problem.metric(
                        y[rows], fit.predictions[0].take(rows)
                    )
    return scores


def _summary(scores: np.ndarray) -> list[float]:
    """The mean and the standard deviation over folds, for each side."""
    sides = pd.DataFrame(scores)
    return [found for side in sides for found in (sides[side].mean(), sides[side].std())]


def sampled_folds(problem: Problem, max_rows: int) -> list[Fold]:
    """The first repeat's folds, with their rows shuffled and cut to size."""
    rng = np.random.default_rng(problem.seed)
    return [
        Fold(rng.permutation(fold.train)[:max_rows], rng.permutation(fold.valid)[:max_rows])
        for fold in problem.folds
        if not fold.repeat
    ]


def learning_curves(
    problem: Problem, candidates: Sequence[Candidate], max_rows: int
) -> pd.DataFrame:
    folds = sampled_folds(problem, max_rows)
    smaller = [
        Fold(np.sort(fold.train[: max(2, round(share * len(fold.train)))]), fold.valid)
        for share in SHARES
        for fold in folds
    ]
    sizes = np.reshape([len(fold.train) for fold in smaller], (len(SHARES), -1)).mean(axis=1)
    scores = _both_sides(problem, candidates, smaller).reshape(len(candidates), len(SHARES), -1, 2)
    rows = [
        [candidate.model, round(size), *_summary(found)]
        for candidate, by_size in zip(candidates, scores, strict=True)
        for size, found in zip(sizes, by_size, strict=True)
    ]
    return pd.DataFrame(rows, columns=["model", "rows", *SIDES]).dropna(subset="validation")


def validation_curves(
    problem: Problem,
    sweeps: Mapping[Candidate, Mapping[str, Sequence[Any]]],
    max_rows: int,
) -> pd.DataFrame:
    """Vary one param of each best candidate at a time, with the others held at their best."""
    points = [
        (best, name, value)
        for best in sweeps
        for name in sweeps[best]
        for value in sweeps[best][name]
    ]
    varied = [replace(best, params=best.params | {name: value}) for best, name, value in points]
    folds = [Fold(np.sort(fold.train), fold.valid) for fold in sampled_folds(problem, max_rows)]
    rows = [
        [
            best.model,
            name,
            yaml12.inline(value),
            repr(value) == repr(best.point[name]),
            *_summary(found),
        ]
        for (best, name, value), found in zip(
            points, _both_sides(problem, varied, folds), strict=True
        )
    ]
    return pd.DataFrame(rows, columns=["model", "param", "value", "chosen", *SIDES])


def split_spread(
    problem: Problem, candidates: Sequence[Candidate], units: Units, splits: int, max_rows: int
) -> pd.DataFrame:
    """The score on many random holdouts. A split by time has no others to try."""
    folds = []
    labels = problem.y if problem.target.classes else None
    for number in range(0 if units.by_time else splits):
        seed = problem.seed + 1 + number
        rng = np.random.default_rng(seed)
        sides = draw_holdout(units.numbers, labels, HELD_SHARE, seed)
        train, valid = (np.sort(rng.permutation(rows)[:max_rows]) for rows in sides)
        folds.append(Fold(train, valid))
    with Fitter(problem.on_folds(folds), "diagnose") as fitter:
        results = fitter.fit(candidates, range(len(folds)))
    rows = [
        (candidate.model, at + 1, fit.scores[0])
        for candidate, fits in results.items()
        for at, fit in fits.items()
        if not fit.error
    ]
    return pd.DataFrame(rows, columns=["model", "split", "score"]).dropna()

"""How the winner uses each column: permutation importance and partial dependence."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import as_floats, kind_of
from tabstudy.core.workers import parallel_map
from tabstudy.exploration.ranking import rank_columns
from tabstudy.fitting.fitter import Fitter
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.prediction.predictor import Fitted, Predictor

MOST_FOLDS, MOST_ROWS, MOST_COLUMNS, SHUFFLES = 3, 1500, 60, 3
MOST_REFITTED_ROWS = 50_000
CURVES, CURVE_POINTS, CURVE_ROWS = 6, 12, 300


class Held(NamedTuple):
    """A fold's own winner, and a sample of the rows that the fold held out."""

    winner: Predictor
    features: pd.DataFrame
    y: np.ndarray
    out_of: int


def fold_winners(problem: Problem, winner: Predictor, best: Mapping[str, Candidate]) -> list[Held]:
    """On rows that it was trained on, a model would look to need the columns that it memorised."""
    folds = [at for at, fold in enumerate(problem.folds) if not fold.repeat]
    # A model with several pipelines is the average of its first folds' own.
    averaged = [len(own.pipelines) for own in winner.members.values() if len(own.pipelines) > 1]
    count = 1 if len(problem.y) > MOST_REFITTED_ROWS else MOST_FOLDS
    folds = folds[: min(count, *averaged)] if averaged else folds[-count:]
    refitted = {
        name: replace(best[name], kept=True)
        for name, own in winner.members.items()
        if len(own.pipelines) == 1
    }
    with Fitter(problem, "diagnose") as fitter:
        fits = fitter.fit(list(refitted.values()), folds)

    def on_fold(name: str, at: int) -> Fitted:
        own = winner.members[name]
        found = (
            fits[refitted[name]][at].model(own.rounds) if name in refitted else own.pipelines[at]
        )
        return replace(own, pipelines=[found])

    held = []
    for at in folds:
        predictor = replace(winner, members={name: on_fold(name, at) for name in winner.members})
        valid = np.random.default_rng(problem.seed).permutation(problem.folds[at].valid)
        rows = valid[: MOST_ROWS * MOST_FOLDS // len(folds)]
        held.append(Held(predictor, problem.features.iloc[rows], problem.y[rows], len(valid)))
    return held


def sample_sizes(held: list[Held]) -> dict[str, tuple[int, int]]:
    """For each table, the most rows of a fold that it uses, and the rows that there were."""
    largest = max(held, key=lambda fold: fold.out_of)
    return {
        "permutation_importance": (len(largest.y), largest.out_of),
        "partial_dependence": (CURVE_ROWS, held[-1].out_of),
    }


def _with_column(table: pd.DataFrame, name: str, values: pd.Series) -> pd.DataFrame:
    """Copies of the table, one under another, as many as `values` is long for."""
    stacked = table.iloc[np.arange(len(values)) % len(table)].reset_index(drop=True)
    stacked[name] = values.reset_index(drop=True)
    return stacked


def _shuffled_scores(shared: tuple[Problem, list[Held]], name: str) -> list[float]:
    problem, held = shared
    rng = np.random.default_rng(problem.seed)
    scores = []
    for predictor, table, y, _ in held:
        order = np.concatenate([rng.permutation(len(y)) for _ in range(SHUFFLES)])
        found = predictor.predict(_with_column(table, name, table[name].iloc[order]))
        scores += [
            problem.metric(y, found.take(rows))
            for rows in np.arange(len(order)).reshape(SHUFFLES, -1)
        ]
    return scores


def permutation_importance(problem: Problem, held: list[Held]) -> pd.DataFrame:
    """The score lost when one column is shuffled. A wide table gives its most informative ones."""
    names = list(problem.features.columns)
    if len(names) > MOST_COLUMNS:
        names = rank_columns(problem.features, problem.y, problem.target)[:MOST_COLUMNS]
    whole = np.repeat(
        [problem.metric(fold.y, fold.winner.predict(fold.features)) for fold in held], SHUFFLES
    )
    shuffled = parallel_map(_shuffled_scores, (problem, held), names, "permute")
    lost = pd.DataFrame(problem.metric.sign * (whole - np.array(shuffled)))
    table = pd.DataFrame(
        {"column": names, "importance": lost.mean(axis=1), "spread": lost.std(axis=1)}
    )
    return table.sort_values("importance", ascending=False, kind="stable")


def partial_dependence(problem: Problem, held: list[Held], ranked: list[str]) -> pd.DataFrame:
    """The mean prediction when every row is given one value of a column."""
    predictor, table, target = held[-1].winner, held[-1].features[:CURVE_ROWS], problem.target
    parts = [pd.DataFrame(columns=["column", "kind", "value", "predicts", "mean"])]
    drawable = [name for name in ranked if kind_of(table[name]) in ("number", "category")]
    for name in [name for name in drawable if problem.features[name].nunique() > 1][:CURVES]:
        column, kind = problem.features[name], kind_of(table[name])
        if kind == "number":
            shares = np.linspace(0.02, 0.98, CURVE_POINTS)
            values = np.unique(np.nanquantile(as_floats(column), shares, method="nearest"))
        else:
            values = np.sort(column.dropna().astype("str").value_counts().index[:8].to_numpy())
        found = predictor.predict(_with_column(table, name, pd.Series(values.repeat(len(table)))))
        means = found.outputs.reshape(len(values), len(table), -1).mean(axis=1)
        labels = list(enumerate(target.names or [target.column]))[target.task == "binary" :]
        for code, label in labels:
            curve = {"column": name, "kind": kind, "value": values, "predicts": label}
            parts.append(pd.DataFrame(curve | {"mean": means[:, code]}))
    return pd.concat(parts[1:] or parts, ignore_index=True)

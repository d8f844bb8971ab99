"""Gather every diagnosis of a finished search."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from tabstudy.core.errors import suggest
from tabstudy.diagnosis import effects, grids, inspection, learning, mistakes, refits
from tabstudy.diagnosis.inspection import TreeNode
from tabstudy.diagnosis.params import DiagnoseParams
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.prediction.predictor import Tuned
from tabstudy.scoring.names import BASELINE
from tabstudy.splitting.folds import Units, most_trained

T = TypeVar("T")


@dataclass
class Diagnosis:
    """The mappings go by model."""

    fold_scores: pd.DataFrame
    heat_maps: dict[str, pd.DataFrame]
    importances: dict[str, pd.DataFrame]
    coefficients: dict[str, pd.DataFrame]
    trees: dict[str, TreeNode]
    tables: dict[str, pd.DataFrame]
    notes: list[str]
    # The size of the sample behind each table that left some rows out.
    samples: dict[str, int]

    @property
    def first_learning_curve(self) -> pd.DataFrame:
        curves = self.tables["learning_curves"]
        return curves[curves["model"].isin(curves["model"][:1])]


def diagnose(
    problem: Problem,
    tuned: Tuned,
    by_model: Mapping[str, Sequence[Candidate]],
    trials: pd.DataFrame,
    leaderboard: pd.DataFrame,
    units: Units,
    out_of_fold: pd.DataFrame,
    params: DiagnoseParams,
) -> Diagnosis:
    target, known = problem.target, list(by_model)
    best = {
        name: next(found for found in by_model[name] if repr(found.point) == repr(fitted.point))
        for name, fitted in tuned.models.items()
        if name != BASELINE
    }
    notes = [
        f"diagnose: no model {name!r} was fitted. {suggest(name, known)}"
        for name in [*params.models, params.reference]
        if name and name not in best
    ]
    stopped = {name: best[name].stopped_at(tuned.models[name].rounds) for name in best}
    shown = [stopped[name] for name in [n for n in params.models if n in best] or list(best)[:1]]

    def for_each(find: Callable[[str], T | None]) -> dict[str, T]:
        return {name: found for name in best if (found := find(name)) is not None}

    searched = dict(iter(trials.groupby("model")))
    sweeps = {stopped[name]: grids.swept_values(searched[name], best[name].point) for name in best}
    held = effects.fold_winners(problem, tuned.winner, best)
    permuted = effects.permutation_importance(problem, held)
    sizes = effects.sample_sizes(held) | {"refits": (params.max_rows, most_trained(problem.folds))}
    diagnosis = Diagnosis(
        leaderboard.dropna(subset="score").set_index("model").filter(regex=r"^fold_\d+$"),
        for_each(lambda name: grids.heat_map(searched[name], problem.metric.sign)),
        for_each(lambda name: inspection.importances(tuned.models[name])),
        for_each(lambda name: inspection.coefficients(tuned.models[name], problem)),
        for_each(lambda name: inspection.tree_nodes(tuned.models[name], target, params.tree_depth)),
        {
            "learning_curves": refits.learning_curves(problem, shown, params.max_rows),
            "validation_curves": refits.validation_curves(problem, sweeps, params.max_rows),
            "split_spread": refits.split_spread(
                problem, shown, units, params.splits, params.max_rows
            ),
            "permutation_importance": permuted,
            "partial_dependence": effects.partial_dependence(
                problem, held, list(permuted["column"])
            ),
            "worst_errors": mistakes.worst_errors(problem.features, out_of_fold, target),
            "weakest_slices": mistakes.weakest_slices(problem.features, out_of_fold, target),
        },
        notes,
        {name: used for name, (used, offered) in sizes.items() if used < offered},
    )
    diagnosis.tables |= learning.epoch_tables(problem, best)
    if params.reference in best:
        gaps = learning.gaps_to_reference(problem, by_model, str(params.reference))
        diagnosis.tables["reference_gaps"] = gaps
    for kind in ("importances", "coefficients"):
        if found := getattr(diagnosis, kind):
            diagnosis.tables[kind] = pd.concat(found, names=["model"]).reset_index("model")
    if "std_error" in (table := diagnosis.tables.get("coefficients", pd.DataFrame())):
        tested = table["model"].isin(table.dropna(subset="std_error")["model"])
        diagnosis.tables["inference"] = table[tested].drop(columns=["predicts", "scaled"])
    return diagnosis

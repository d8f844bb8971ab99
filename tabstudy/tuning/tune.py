"""Run the search, choose the winner, and fit the best candidate of each model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tabstudy.core.errors import StudyError, params_error
from tabstudy.core.text import aligned, counted, rounded
from tabstudy.fitting.fitter import Fitter
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.prediction.predictor import Fitted, Predictor, Tuned
from tabstudy.scoring.names import BASELINE
from tabstudy.splitting.folds import Fold
from tabstudy.tuning import tables
from tabstudy.tuning.capacity import cannot_scale
from tabstudy.tuning.params import TuneParams
from tabstudy.tuning.search import SEARCHES
from tabstudy.tuning.selection import corrected_score, finalists, unflattered
from tabstudy.tuning.trials import Trial, best_trials, failure, list_trials, mean_score

# Models of many rows hardly differ, so averaging more than a few would only slow each prediction.
AVERAGED_ROWS = 500_000


@dataclass
class Tuning:
    tuned: Tuned
    trials: pd.DataFrame
    leaderboard: pd.DataFrame
    out_of_fold: pd.DataFrame
    fold_scores: pd.DataFrame
    metrics: dict[str, Any]
    notes: list[str]

    @property
    def summary(self) -> str:
        rows = [
            [
                row["model"],
                "" if math.isnan(row["score"]) else rounded(row["score"]),
                row["against_best"] or row["status"].split(":")[0],
            ]
            for row in self.leaderboard.to_dict("records")
        ]
        heading = ["model", self.tuned.metric, "against the best, fold by fold"]
        verdicts = self.leaderboard["against_best"]
        looks_odd = (verdicts.eq("behind").cummax() & verdicts.eq("within noise")).any()
        key = ["A model whose scores vary widely can be worse on average, yet within noise."]
        return "\n".join([aligned([heading, *rows]), *key * int(looks_odd), *self.notes])


def tune(
    problem: Problem, by_model: dict[str, list[Candidate]], params: TuneParams, *, by_time: bool
) -> Tuning:
    folds, metric = range(len(problem.folds)), problem.metric
    averaged = not params.refit and not by_time
    left_out = _left_out(by_model, problem, params)
    candidates = [
        replace(candidate, kept=averaged and len(grid) == 1 and _can_average(candidate))
        for name, grid in by_model.items()
        if name not in left_out
        for candidate in grid
    ]
    # A refit is one more fold, which holds nothing out.
    whole = Fold(np.arange(len(problem.y)), np.arange(0))
    with Fitter(replace(problem, folds=[*problem.folds, whole]), "tune") as fitter:
        results, absent = SEARCHES[params.search](candidates, fitter, folds, params)
        errors = {found: error for found, fits in results.items() if (error := failure(fits))}
        trials = list_trials(results, len(folds))
        finished = [trial for trial in trials if len(trial.fits) == len(folds)]
        rivals = [trial for trial in finished if trial.candidate.model != BASELINE]
        _check_any_scored(rivals, errors, problem)
        best = best_trials(finished, folds, metric.sign)
        models = _final_fits(best, fitter, len(folds))

    choices = finalists(rivals, problem, folds, ensemble=params.ensemble)
    winner = choices[0]
    weights = {trial.candidate.model: share for trial, share in winner.weights.items()}
    members = {name: models[name] for name in weights}
    features, classes = list(problem.features.columns), len(problem.target.classes)
    predictor = Predictor(winner.name, members, weights, winner.centre, features, classes)

    record = tables.fold_table(
        unflattered(rivals, problem, folds, ensemble=params.ensemble), problem
    )
    score = mean_score(winner.scores(problem, folds))
    baseline = next(trial.scores for trial in best if trial.candidate.model == BASELINE)
    unscored = {found: absent[found] for found in candidates if found in absent}
    unscored |= {found: f"failed: {error}" for found, error in errors.items()}
    unscored |= {by_model[name][0]: f"left out: {reason}" for name, reason in left_out.items()}
    table = tables.trial_table(trials, unscored, len(folds))
    return Tuning(
        Tuned(predictor, models, metric.name),
        table,
        tables.leaderboard(table, trials, choices, problem),
        tables.out_of_fold(winner, problem),
        record,
        {
            "model": winner.name,
            "metric": metric.name,
            "score": score,
            "corrected": corrected_score(score, record["score"].to_numpy(), baseline, problem),
            "baseline": mean_score(baseline),
        },
        _notes(fitter, len(folds), params, left_out) + _failures(errors),
    )


def _can_average(candidate: Candidate) -> bool:
    return candidate.model != BASELINE and not candidate.is_for_inference


def _left_out(
    by_model: dict[str, list[Candidate]], problem: Problem, params: TuneParams
) -> dict[str, str]:
    """Each model that cannot scale, with the reason, unless it is asked for or none is left."""
    reasons = {name: cannot_scale(by_model[name][0], problem) for name in params.chosen}
    if params.use or all(reasons.values()):
        return {}
    return {name: reason for name, reason in reasons.items() if reason}


def _failures(errors: dict[Candidate, str]) -> list[str]:
    by_model: dict[str, list[str]] = {}
    for candidate, error in errors.items():
        by_model.setdefault(candidate.model, []).append(error)
    return [
        f"{name}: {counted(len(found), 'candidate')} failed. {found[0]}"
        + " In params.yaml, None is written null." * ("'None'" in found[0])
        for name, found in by_model.items()
    ]


def _check_any_scored(
    rivals: Sequence[Trial], errors: dict[Candidate, str], problem: Problem
) -> None:
    if not rivals:
        raise params_error(
            "tune.models", "\n  ".join(["every candidate failed.", *_failures(errors)])
        )
    if all(np.isnan(trial.scores).all() for trial in rivals):
        raise params_error(
            "tune.metric", f"{problem.metric.name} is undefined on every fold. Choose another."
        )


def _final_fits(best: Sequence[Trial], fitter: Fitter, whole: int) -> dict[str, Fitted]:
    refits = {
        trial: replace(trial.candidate.stopped_at(trial.rounds), kept=True)
        for trial in best
        if not trial.candidate.kept
    }
    fits = fitter.fit(list(refits.values()), [whole])
    models, most = {}, max(2, math.ceil(AVERAGED_ROWS / len(fitter.problem.y)))
    for trial in best:
        name = trial.candidate.model
        found = fits[refits[trial]] if trial in refits else trial.fits
        if error := failure(found):
            raise StudyError(f"{name} fitted on every fold but failed on all rows. {error}")
        pipelines = [fit.model(trial.rounds) for fit in list(found.values())[:most]]
        models[name] = Fitted(pipelines, trial.candidate.point, trial.rounds)
    return models


def _notes(fitter: Fitter, folds: int, params: TuneParams, left_out: dict[str, str]) -> list[str]:
    notes = [f"{counted(fitter.computed, 'fit')} run, {fitter.reused:,} from the cache."]
    if folds < params.folds * params.repeats:
        notes.append(f"Used {folds} folds in all: the rows, groups or times allow no more.")
    notes += [f"Left out {name}: {reason}." for name, reason in left_out.items()]
    return notes + ["A model that is named in tune.use always runs."] * bool(left_out)

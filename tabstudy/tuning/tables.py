"""The tables that record a search."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tabstudy.core import yaml12
from tabstudy.fitting.cache import digest
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.scoring.metrics import reported_metrics
from tabstudy.scoring.names import ENSEMBLE
from tabstudy.scoring.paired import fold_difference
from tabstudy.scoring.predictions import Prediction, concatenate, to_scored_table
from tabstudy.tuning.selection import Choice
from tabstudy.tuning.trials import Trial, best_trials, mean_score

COMPLETE = "complete"


def _row(model: str, point: dict[str, Any], rounds: int, status: str, scores: np.ndarray) -> dict:
    defined = scores[~np.isnan(scores)]
    return {
        "model": model,
        "score": mean_score(scores),
        "spread": defined.std(ddof=1) if len(defined) > 1 else np.nan,
        "params": yaml12.inline(point),
        "rounds": rounds,
        "status": status,
    } | {f"fold_{fold + 1}": score for fold, score in enumerate(scores)}


def trial_table(
    trials: Sequence[Trial], unscored: Mapping[Candidate, str], folds: int
) -> pd.DataFrame:
    """`unscored` gives the status of each candidate that has no trial."""
    rows = []
    for trial in trials:
        status = COMPLETE if len(trial.fits) == folds else f"dropped after {len(trial.fits)} folds"
        if warning := max(fit.warning for fit in trial.fits.values()):
            status += f"; {warning}"
        candidate = trial.candidate
        rows.append(_row(candidate.model, candidate.point, trial.rounds, status, trial.scores))
    for candidate, status in unscored.items():
        rows.append(_row(candidate.model, candidate.point, 0, status, np.full(folds, np.nan)))
    return pd.DataFrame(rows)


def leaderboard(
    table: pd.DataFrame, trials: Sequence[Trial], finalists: Sequence[Choice], problem: Problem
) -> pd.DataFrame:
    """Each model's best trial, and the ensemble. `table` lists `trials` first, in order."""
    folds = range(len(problem.folds))
    ranked = best_trials(trials, folds, problem.metric.sign, by="candidate")
    ranked.sort(key=lambda trial: -len(trial.fits))
    position = {trial: at for at, trial in enumerate(trials)}
    order = [position[trial] for trial in ranked] + list(range(len(trials), len(table)))
    board = table.iloc[order].drop_duplicates("model")
    shares: dict[str, float] = {}
    for choice in finalists:
        if choice.name == ENSEMBLE:
            shares = {trial.candidate.model: share for trial, share in choice.weights.items()}
            row = _row(ENSEMBLE, {}, 0, COMPLETE, choice.scores(problem, folds))
            board = pd.concat([pd.DataFrame([row]), board], ignore_index=True)
    unfinished = ~board["status"].str.startswith(COMPLETE)
    merit = (-problem.metric.sign * board["score"]).astype(np.float32)
    board = board.iloc[np.lexsort((board["model"] != finalists[0].name, merit, unfinished))]
    scores = board.filter(regex=r"^fold_\d+$").to_numpy()
    clear = [fold_difference(scores[0], found, problem.held_ratio).is_clear for found in scores]
    verdicts = np.where(clear, "behind", "within noise").astype(object)
    verdicts[board["score"].isna()] = "undefined"
    verdicts[~board["status"].str.startswith(COMPLETE)] = ""
    verdicts[0] = "best"
    board.insert(3, "against_best", verdicts)
    # A score on fewer folds cannot be set beside the others. The table of trials has it.
    board.loc[verdicts == "", ["score", "spread"]] = np.nan
    if shares:
        board.insert(4, "weight", board["model"].map(shares))
    return board.reset_index(drop=True)


def out_of_fold(choice: Choice, problem: Problem) -> pd.DataFrame:
    """One prediction for each training row that a fold held out, from the first repeat."""
    folds = [at for at, fold in enumerate(problem.folds) if not fold.repeat]
    rows = np.concatenate([problem.folds[at].valid for at in folds])
    found = concatenate([choice.prediction(at) for at in folds])
    table = to_scored_table(problem.y[rows], found, problem.target)
    table["fold"] = np.repeat(np.add(folds, 1), [len(problem.folds[at].valid) for at in folds])
    return table.set_axis(problem.features.index[rows]).iloc[np.argsort(rows)]


def fold_table(predictions: Sequence[Prediction], problem: Problem) -> pd.DataFrame:
    """Every metric on every fold. `rows` is equal between runs that held out the same rows."""
    metrics = reported_metrics(problem.target.task, problem.metric.name)
    rows = []
    for at, (fold, found) in enumerate(zip(problem.folds, predictions, strict=True), 1):
        y = problem.y[fold.valid]
        labels = pd.Series(problem.target.decode(y), problem.features.index[fold.valid])
        hashes = pd.util.hash_pandas_object(labels.sort_index()).to_numpy()
        rows.append(
            {"fold": at, "score": problem.metric(y, found)}
            | {metric.name: metric(y, found) for metric in metrics}
            | {"task": problem.target.task, "held_ratio": problem.held_ratio}
            | {"rows": "r" + digest(hashes.tobytes(), problem.target.classes)[:12]}
        )
    return pd.DataFrame(rows)

"""The search strategies. Each decides which candidates are fitted on which folds."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from tabstudy.fitting.fitter import Fits, Fitter
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.scoring.names import BASELINE
from tabstudy.tuning.heats import heat_folds
from tabstudy.tuning.params import TuneParams
from tabstudy.tuning.selection import contenders, stack_of
from tabstudy.tuning.trials import Trial, best_trials, list_trials, mean_score

MOST_HELD_CELLS = 40_000_000
FOLDS_PER_LAP = 2
CONFIDENCE = 0.95
USEFUL_WEIGHT = 0.05
# The other candidates' noise counts as at most this many folds of a candidate's own.
BORROWED_FOLDS = 8


class Searched(NamedTuple):
    fits: Fits
    # The candidates that never ran on a whole fold, each with its status.
    absent: dict[Candidate, str]


Search = Callable[[Sequence[Candidate], Fitter, range, TuneParams], Searched]


def every_fold(
    candidates: Sequence[Candidate], fitter: Fitter, folds: range, params: TuneParams
) -> Searched:
    """A big search goes in batches, and holds the predictions of those that could still win."""
    problem = fitter.problem
    cells = sum(len(problem.folds[at].valid) for at in folds) * (len(problem.target.classes) + 1)
    results: Fits = {}
    for batch in fitter.batches(candidates, max(1, MOST_HELD_CELLS // cells)):
        results |= fitter.fit(batch, folds)
        results = {found: results[found] for found in candidates if found in results}
        kept = contenders(list_trials(results, len(folds)), problem, folds)
        _free(results, results.keys() - kept)
    return Searched(results, {})


def _free(results: Fits, losers: Iterable[Candidate]) -> None:
    """Only their scores are still needed."""
    for found in losers:
        results[found] = {at: fit.scores_only() for at, fit in results[found].items()}


def race(
    candidates: Sequence[Candidate], fitter: Fitter, folds: range, params: TuneParams
) -> Searched:
    sizes = Counter(candidate.model for candidate in candidates)
    rivals = [found for found in candidates if found.model != BASELINE]
    exempt = {found for found in rivals if sizes[found.model] == 1 and found.is_for_inference}
    beaten = _run_heats(rivals, fitter, folds, sizes, ensemble=params.ensemble)
    absent = {found: status for found, status in beaten.items() if found not in exempt}
    running = [found for found in candidates if found not in absent]
    results: Fits = {candidate: {} for candidate in running}
    for start in folds[::FOLDS_PER_LAP]:
        done = folds[: start + FOLDS_PER_LAP]
        for candidate, fits in fitter.fit(running, done[start:]).items():
            results[candidate] |= fits
        racing = {found: results[found] for found in running if found.model != BASELINE}
        if done != folds and (trials := list_trials(racing, len(folds))):
            kept = _survivors(trials, fitter.problem, done, sizes, ensemble=params.ensemble)
            kept |= exempt
            running = [found for found in running if found in kept or found.model == BASELINE]
            _free(results, racing.keys() - kept)
    return Searched(results, absent)


def _run_heats(
    running: list[Candidate], fitter: Fitter, folds: range, sizes: Counter[str], *, ensemble: bool
) -> dict[Candidate, str]:
    """Drop those that would stay behind even if each larger sample helped as much as the last."""
    heats = heat_folds(fitter.problem, folds) if len(running) > 1 else []
    sign, pair = fitter.problem.metric.sign, range(2)
    before: dict[Candidate, float] = {}
    dropped = {}
    for position, heat in enumerate(heats):
        with Fitter(fitter.problem.on_folds(heat), "heat") as small:
            trials = list_trials(small.fit(running, pair), len(pair))
        fitter.count_in(small)
        best = best_trials(trials, pair, sign, by="candidate")
        now = {trial.candidate: sign * mean_score(trial.scores) for trial in best}
        if before and now:
            kept = _survivors(trials, small.problem, pair, sizes, ensemble=ensemble)
            leader = now[best[0].candidate]
            for found in now.keys() & before.keys() - kept:
                if now[found] + (len(heats) - position) * (now[found] - before[found]) < leader:
                    dropped[found] = f"dropped on a sample of {len(heat[0].train):,} rows"
        running, before = [found for found in running if found not in dropped], now
    return dropped


def _survivors(
    trials: list[Trial], problem: Problem, done: range, sizes: Counter[str], *, ensemble: bool
) -> set[Candidate]:
    """Those not shown to be behind, the leader of each grid, and those that an ensemble uses."""
    sign = problem.metric.sign
    ranked = best_trials(trials, done, sign, by="candidate")
    behind = is_behind(sign * np.array([trial.scores[done] for trial in ranked]))
    kept = [trial for trial, lost in zip(ranked, behind, strict=True) if not lost]
    leaders = best_trials(ranked, done, sign)
    kept += [trial for trial in leaders if sizes[trial.candidate.model] > 1]
    if ensemble:
        weights = stack_of(leaders, problem, done).weights
        kept += [trial for trial, weight in weights.items() if abs(weight) >= USEFUL_WEIGHT]
    return {trial.candidate for trial in kept}


def is_behind(scores: np.ndarray) -> np.ndarray:
    """A one-sided paired t test of each row of fold scores against the first, the leader's.

    Two folds say little about a candidate's noise, so its variance is drawn towards that of the
    others.
    """
    gaps = (scores[0] - scores)[:, ~np.isnan(scores).any(axis=0)]
    folds = gaps.shape[1]
    if folds < 2 or len(gaps) < 2:
        return np.zeros(len(gaps), dtype=bool)
    own = gaps.var(axis=1, ddof=1)
    borrowed = min(BORROWED_FOLDS, (len(gaps) - 2) * (folds - 1))
    freedom = folds - 1 + borrowed
    variance = ((folds - 1) * own + borrowed * np.median(own[1:])) / freedom
    return gaps.mean(axis=1) > stdtrit(freedom, CONFIDENCE) * np.sqrt(variance / folds)


# `random` differs from `grid` only in its candidates.
SEARCHES: dict[str, Search] = {"grid": every_fold, "random": every_fold, "race": race}

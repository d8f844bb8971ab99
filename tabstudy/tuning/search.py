"""The search strategies. Each decides which candidates are fitted on which folds."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import stdtrit

from tabstudy.fitting.fitter import Fits, Fitter
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.scoring.names import BASELINE
from tabstudy.tuning.params import TuneParams
from tabstudy.tuning.selection import stack_of
from tabstudy.tuning.trials import Trial, best_trials, list_trials

Search = Callable[[Sequence[Candidate], Fitter, range, TuneParams], Fits]
FOLDS_PER_LAP = 2
CONFIDENCE = 0.95
USEFUL_WEIGHT = 0.05
# The other candidates' noise counts as at most this many folds of a candidate's own.
BORROWED_FOLDS = 8


def every_fold(
    candidates: Sequence[Candidate], fitter: Fitter, folds: range, params: TuneParams
) -> Fits:
    return fitter.fit(candidates, folds)


def race(candidates: Sequence[Candidate], fitter: Fitter, folds: range, params: TuneParams) -> Fits:
    results: Fits = {candidate: {} for candidate in candidates}
    sizes = Counter(candidate.model for candidate in candidates)
    running = list(candidates)
    for start in folds[::FOLDS_PER_LAP]:
        done = folds[: start + FOLDS_PER_LAP]
        for candidate, fits in fitter.fit(running, done[start:]).items():
            results[candidate] |= fits
        rivals = {found: results[found] for found in running if found.model != BASELINE}
        if done != folds and (trials := list_trials(rivals, len(folds))):
            kept = _survivors(trials, fitter.problem, done, sizes, ensemble=params.ensemble)
            running = [found for found in running if found in kept or found.model == BASELINE]
    return results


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

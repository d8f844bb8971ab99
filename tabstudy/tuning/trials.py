"""A trial is a candidate at one stopping round, with its results on the folds that it ran."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tabstudy.fitting.fits import FoldFit
from tabstudy.fitting.fitter import Fits
from tabstudy.fitting.problem import Candidate
from tabstudy.scoring.predictions import Prediction

# A round is timid until it has this share of its candidate's best gain in log loss.
LEAST_GAIN = 0.95


@dataclass(eq=False)
class Trial:
    candidate: Candidate
    rounds: int
    fits: dict[int, FoldFit]
    # NaN on a fold that was not run, or where the metric is undefined.
    scores: np.ndarray

    def prediction(self, fold: int) -> Prediction:
        fit = self.fits[fold]
        return fit.predictions[fit.reached(self.rounds)]

    def gain(self, folds: Iterable[int]) -> float:
        fits = [self.fits[fold] for fold in folds if fold in self.fits]
        return sum(fit.gains.get(fit.reached(self.rounds), 0) for fit in fits)


def failure(fits: dict[int, FoldFit]) -> str:
    return next((fit.error for fit in fits.values() if fit.error), "")


def list_trials(results: Fits, folds: int) -> list[Trial]:
    """The trials of the candidates that did not fail."""
    trials = []
    for candidate, fits in results.items():
        if not failure(fits):
            first = max(min(fit.scores) for fit in fits.values())
            for rounds in sorted({at for fit in fits.values() for at in fit.scores if at >= first}):
                scores = np.full(folds, np.nan)
                scores[list(fits)] = [fit.scores[fit.reached(rounds)] for fit in fits.values()]
                trials.append(Trial(candidate, rounds, fits, scores))
    return trials


def mean_score(scores: np.ndarray) -> float:
    defined = scores[~np.isnan(scores)]
    return float(defined.mean()) if len(defined) else np.nan


def merits(trials: Sequence[Trial], folds: Iterable[int], sign: int) -> np.ndarray:
    """Mean scores, signed so that higher is better. Rounding lets equal means tie."""
    scores = sign * np.array([trial.scores for trial in trials])[:, list(folds)]
    defined = ~np.isnan(scores)
    means = np.where(defined, scores, 0).sum(axis=1) / np.maximum(defined.sum(axis=1), 1)
    return np.where(defined.any(axis=1), means.astype(np.float32), -np.inf)


def _confident(trials: Sequence[Trial], folds: Sequence[int]) -> list[Trial]:
    """An early round can rank rows well while all its probabilities are near the base rate."""
    gains = {trial: trial.gain(folds) for trial in trials if trial.rounds}
    peaks: dict[Candidate, Trial] = {}
    for trial in sorted(gains, key=lambda trial: -gains[trial]):
        peaks.setdefault(trial.candidate, trial)

    def is_timid(trial: Trial) -> bool:
        peak = peaks[trial.candidate]
        return trial.rounds < peak.rounds and max(gains[trial], 0) < LEAST_GAIN * gains[peak]

    return [trial for trial in trials if not (trial.rounds and is_timid(trial))]


def best_trials(
    trials: Sequence[Trial], folds: Sequence[int], sign: int, by: str = "model"
) -> list[Trial]:
    """The best trial of each model, or of each candidate; best first. The earlier wins a tie."""
    best: dict[object, Trial] = {}
    trials = _confident(trials, folds)
    for at in np.argsort(-merits(trials, folds, sign), kind="stable") if trials else ():
        candidate = trials[at].candidate
        best.setdefault(candidate.model if by == "model" else candidate, trials[at])
    return list(best.values())

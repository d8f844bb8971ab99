"""Choose the winner on out-of-fold predictions, and estimate how much the choosing flatters it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabstudy.fitting.problem import Problem
from tabstudy.scoring.predictions import Prediction, blend, concatenate, sharpen
from tabstudy.tuning.ensemble import best_power, greedy_weights
from tabstudy.tuning.params import ENSEMBLE
from tabstudy.tuning.trials import Trial, best_trials, mean_score


@dataclass
class Choice:
    weights: dict[Trial, float]
    power: float = 1.0

    @property
    def name(self) -> str:
        return next(iter(self.weights)).candidate.model if len(self.weights) == 1 else ENSEMBLE

    def prediction(self, fold: int) -> Prediction:
        found = [trial.prediction(fold) for trial in self.weights]
        return sharpen(blend(found, list(self.weights.values())), self.power)

    def scores(self, problem: Problem, folds: Sequence[int]) -> np.ndarray:
        truths = [problem.y[problem.folds[fold].valid] for fold in folds]
        return np.array(list(map(problem.metric, truths, map(self.prediction, folds))))


def _truth(problem: Problem, folds: Sequence[int]) -> np.ndarray:
    return np.concatenate([problem.y[problem.folds[fold].valid] for fold in folds])


def blend_of(members: Sequence[Trial], problem: Problem, folds: Sequence[int]) -> Choice:
    found = [concatenate([trial.prediction(fold) for fold in folds]) for trial in members]
    weights = greedy_weights(_truth(problem, folds), found)
    return Choice(
        {trial: float(share) for trial, share in zip(members, weights, strict=True) if share}
    )


def _calibrated(choice: Choice, problem: Problem, folds: Sequence[int]) -> Choice:
    """An average of models is less sure than it could be, and a margin is no probability."""
    first = next(iter(choice.weights)).candidate
    if len(choice.weights) == 1 and hasattr(first.build(problem.seed), "predict_proba"):
        return choice
    found = concatenate([choice.prediction(fold) for fold in folds])
    return Choice(choice.weights, best_power(_truth(problem, folds), found))


def finalists(
    trials: Sequence[Trial], problem: Problem, folds: Sequence[int], *, ensemble: bool
) -> list[Choice]:
    """The best single model and, if asked for, the ensemble. The winner is first."""
    members = best_trials(trials, folds, problem.metric.sign)
    choices = [_calibrated(Choice({members[0]: 1.0}), problem, folds)]
    if ensemble and len((blended := blend_of(members, problem, folds)).weights) > 1:
        choices.append(_calibrated(blended, problem, folds))
    return sorted(
        choices, key=lambda choice: -problem.metric.sign * mean_score(choice.scores(problem, folds))
    )


def unflattered(
    trials: Sequence[Trial], problem: Problem, folds: Sequence[int], *, ensemble: bool
) -> list[Prediction]:
    """For each fold, the prediction of the winner that the other folds would have chosen.

    The whole choice is made again (grid points, stopping rounds, weights and calibration) from
    stored predictions, so nothing is refitted. Other repeats hold the same rows, and have no say.
    """
    found = []
    for fold in folds:
        repeat = problem.folds[fold].repeat
        others = [at for at in folds if at != fold and problem.folds[at].repeat == repeat]
        found.append(finalists(trials, problem, others, ensemble=ensemble)[0].prediction(fold))
    return found

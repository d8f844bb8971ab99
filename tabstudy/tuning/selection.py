"""Choose the winner on out-of-fold predictions, and estimate how much the choosing flatters it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.scoring.names import ENSEMBLE
from tabstudy.scoring.paired import fold_difference
from tabstudy.scoring.predictions import Prediction, concatenate, stack
from tabstudy.tuning.ensemble import stack_weights
from tabstudy.tuning.trials import Trial, best_trials, mean_score

# In simulations on pure noise, leaving a fold out of the choice removed two thirds of the flattery.
WITHOUT_SIGNAL = 1.5


@dataclass
class Choice:
    weights: dict[Trial, float]
    centre: float = 0.0

    @property
    def name(self) -> str:
        return next(iter(self.weights)).candidate.model if len(self.weights) == 1 else ENSEMBLE

    def prediction(self, fold: int) -> Prediction:
        found = [trial.prediction(fold) for trial in self.weights]
        return stack(found, list(self.weights.values()), self.centre)

    def scores(self, problem: Problem, folds: Sequence[int]) -> np.ndarray:
        truths = [problem.y[problem.folds[fold].valid] for fold in folds]
        return np.array(list(map(problem.metric, truths, map(self.prediction, folds))))


def stack_of(members: Sequence[Trial], problem: Problem, folds: Sequence[int]) -> Choice:
    y = np.concatenate([problem.y[problem.folds[fold].valid] for fold in folds])
    found = [concatenate([trial.prediction(fold) for fold in folds]) for trial in members]
    centre = float(y.mean())
    weights = stack_weights(y, found, centre).tolist()
    return Choice(dict(zip(members, weights, strict=True)), centre)


def finalists(
    trials: Sequence[Trial], problem: Problem, folds: Sequence[int], *, ensemble: bool
) -> list[Choice]:
    """The best single model and, if asked for, the ensemble. The winner is first."""
    members = best_trials(trials, folds, problem.metric.sign)
    choices = [Choice({members[0]: 1.0})]
    estimator = members[0].candidate.build(problem.seed)
    if problem.target.classes and not hasattr(estimator, "predict_proba"):
        choices = [stack_of(members[:1], problem, folds)]  # a margin is no probability yet
    if ensemble and len(members) > 1:
        choices.append(stack_of(members, problem, folds))
    return sorted(
        choices, key=lambda choice: -problem.metric.sign * mean_score(choice.scores(problem, folds))
    )


def unflattered(
    trials: Sequence[Trial], problem: Problem, folds: Sequence[int], *, ensemble: bool
) -> list[Prediction]:
    """For each fold, the prediction of the winner that the other folds would have chosen.

    The whole choice is made again (grid points, stopping rounds and weights) from
    stored predictions, so nothing is refitted.
    """
    return [
        finalists(trials, problem, _others(at, problem, folds), ensemble=ensemble)[0].prediction(at)
        for at in folds
    ]


def _others(fold: int, problem: Problem, folds: Sequence[int]) -> list[int]:
    """Other repeats hold the same rows, and have no say."""
    repeat = problem.folds[fold].repeat
    return [at for at in folds if at != fold and problem.folds[at].repeat == repeat]


def contenders(trials: Sequence[Trial], problem: Problem, folds: Sequence[int]) -> set[Candidate]:
    """Those whose predictions `finalists` or `unflattered` can ask for."""
    judges = [folds, *(_others(at, problem, folds) for at in folds)]
    sign = problem.metric.sign
    return {trial.candidate for judging in judges for trial in best_trials(trials, judging, sign)}


def corrected_score(
    score: float, held: np.ndarray, baseline: np.ndarray, problem: Problem
) -> float:
    """`held` has the fold scores of `unflattered`. Where there is signal, their mean is right.

    A fold's labels trained the other folds' models, so they still have a faint say in the choice.
    That matters only where the models fit little but noise, and there the gap is widened.
    """
    sign = problem.metric.sign
    flattery = max(sign * (score - mean_score(held)), 0)
    ahead = fold_difference(sign * baseline, sign * held, problem.held_ratio).low > 0
    return score - sign * flattery * (1 if ahead else WITHOUT_SIGNAL)

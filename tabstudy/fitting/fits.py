"""Fit candidates on one fold. This is the work that a worker does."""

import pickle
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning

from tabstudy.core.errors import first_line
from tabstudy.fitting.problem import Candidate, Matrices, Problem
from tabstudy.fitting.shortcuts import find_shortcut
from tabstudy.learners.base import RoundLearner
from tabstudy.scoring.formulas import log_loss
from tabstudy.scoring.predictions import Prediction, from_outputs, over_all_classes, predict

# A fold, and groups of candidates to fit on it.
FitTask = tuple[int, list[list[Candidate]]]
# With more validation cells than this, the folds agree on where to stop, and the predictions of
# earlier rounds would only fill the memory.
MANY_CELLS, LAST_ROUNDS = 30_000, 7


@dataclass
class FoldFit:
    """Predictions and scores go by stopping round, which is 0 for a model without rounds."""

    predictions: dict[int, Prediction] = field(default_factory=dict)
    scores: dict[int, float] = field(default_factory=dict)
    # How far log loss is below that of guessing, where the metric itself would not show it.
    gains: dict[int, float] = field(default_factory=dict)
    # The preprocessor and the estimator stay pickled, so that a fit made here, in a worker or
    # in an earlier run comes back the same way and saves to the same bytes.
    pickled: bytes | None = None
    warning: str = ""
    error: str = ""

    def reached(self, rounds: int) -> int:
        """A fit that stopped sooner answers with its last round."""
        return rounds if rounds in self.scores else max(self.scores)

    def scores_only(self) -> "FoldFit":
        return replace(self, predictions={}, pickled=None)

    def model(self, rounds: int) -> tuple[Any, Any]:
        preprocessor, estimator = pickle.loads(self.pickled or b"")
        if rounds:
            estimator.stop_at(rounds)
        return preprocessor, estimator


def fit_groups(problem: Problem, task: FitTask) -> list[FoldFit]:
    fold, groups = task
    with warnings.catch_warnings(action="ignore"):
        return [fit for group in groups for fit in _fit_group(problem, fold, group)]


def _fit_group(problem: Problem, fold: int, group: Sequence[Candidate]) -> list[FoldFit]:
    """The candidates of a group can share one fit."""
    estimators = [candidate.build(problem.seed) for candidate in group]
    if not group[0].kept and (shortcut := find_shortcut(estimators[0])):
        # If the shared fit fails, the plain way finds which candidates are at fault.
        with suppress(Exception), sklearn.config_context(assume_finite=True):
            data = problem.matrices(fold, group[0].recipe)
            results = shortcut.run([_by_code(found, problem) for found in estimators], data)
            return [_scored(problem, data, {0: _as_prediction(found, data)}) for found in results]
    return [_fit_or_fail(problem, fold, candidate) for candidate in group]


def _fit_or_fail(problem: Problem, fold: int, candidate: Candidate) -> FoldFit:
    try:
        return _fit_plainly(problem, candidate, problem.matrices(fold, candidate.recipe))
    except Exception as error:  # any estimator can fail in any way, and the others must go on
        return FoldFit(error=first_line(error))


def _fit_plainly(problem: Problem, candidate: Candidate, data: Matrices) -> FoldFit:
    np.random.seed(problem.seed)  # for estimators that take no random_state
    estimator = _by_code(candidate.build(problem.seed), problem)
    # Other candidates use these matrices next, and another's estimator may write to its input.
    is_ours = isinstance(estimator, RoundLearner)
    X, valid_X = (matrix if is_ours else matrix.copy() for matrix in (data.X, data.valid_X))
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", ConvergenceWarning)
        if candidate.watched and isinstance(estimator, RoundLearner):
            path = estimator.fit_watching(X, data.y, valid_X, data.valid_y)
            many = len(data.valid_y) * max(data.classes, 1) > MANY_CELLS
            rounds = list(path)[-LAST_ROUNDS:] if many else path
            found = {at: _as_prediction(path[at], data) for at in rounds}
        else:
            estimator.fit(X, data.y.copy())
            found = {0: predict(estimator, valid_X, data.classes)} if len(data.valid_y) else {}
    fit = _scored(problem, data, found)
    fit.warning = "did not converge" if raised else ""
    if candidate.kept:
        fit.pickled = pickle.dumps((data.preprocessor, estimator))
    return fit


def _by_code(estimator: Any, problem: Problem) -> Any:
    """`class_weight` names the user's labels, but estimators see class codes."""
    weights = getattr(estimator, "class_weight", None)
    if isinstance(weights, dict):
        codes = {name: code for code, name in enumerate(problem.target.names)}
        estimator.class_weight = {codes[str(label)]: weights[label] for label in weights}
    return estimator


def _as_prediction(outputs: np.ndarray, data: Matrices) -> Prediction:
    return from_outputs(over_all_classes(outputs, data.present, data.classes))


def _scored(problem: Problem, data: Matrices, predictions: dict[int, Prediction]) -> FoldFit:
    if not all(np.isfinite(found.outputs).all() for found in predictions.values()):
        raise ValueError("Some predictions are not finite.")
    scores = {at: problem.metric(data.valid_y, found) for at, found in predictions.items()}
    if len(predictions) < 2 or not data.classes or problem.metric.name == "log_loss":
        return FoldFit(predictions, scores)
    shares = np.bincount(data.y, minlength=data.classes) / len(data.y)
    guessed = log_loss(data.valid_y, from_outputs(np.tile(shares, (len(data.valid_y), 1))))
    gains = {at: guessed - log_loss(data.valid_y, found) for at, found in predictions.items()}
    return FoldFit(predictions, scores, gains)

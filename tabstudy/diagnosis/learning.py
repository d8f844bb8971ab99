"""How the textbook learners descend, and how near they come to another model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tabstudy.core import yaml12
from tabstudy.diagnosis.inspection import INTERCEPT
from tabstudy.fitting.fitter import Fitter
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.scoring import formulas
from tabstudy.scoring.names import BASELINE
from tabstudy.scoring.predictions import from_outputs, over_all_classes
from tabstudy.textbook.descent import Descent

MOST_EPOCHS, MOST_WEIGHTS = 80, 7


def epoch_tables(problem: Problem, best: Mapping[str, Candidate]) -> dict[str, pd.DataFrame]:
    """The loss on both sides of the last fold, and the largest weights, by epoch."""
    learners = [
        replace(found, kept=True) for found in best.values() if isinstance(found.build(0), Descent)
    ]
    if not learners:
        return {}
    fold, classes = len(problem.folds) - 1, len(problem.target.classes)
    with Fitter(problem, "diagnose") as fitter:
        fits = fitter.fit(learners, [fold])
    loss = formulas.log_loss if classes else formulas.mse
    losses, weights = [], []
    for candidate in learners:
        preprocessor, learner = fits[candidate][fold].model(0)
        outputs, path = (
            learner.predict_proba if classes else learner.predict,
            learner.weights_by_epoch_,
        )
        sides = [
            (preprocessor.transform(problem.features.iloc[rows]), problem.y[rows])
            for rows in problem.folds[fold][:2]
        ]
        present = getattr(learner, "classes_", np.arange(0))
        largest = [0, *1 + np.argsort(-np.abs(path[-1, 1:, -1]), kind="stable")[:MOST_WEIGHTS]]
        terms = [INTERCEPT, *preprocessor.names_]
        for epoch in np.unique(np.geomspace(1, len(path), MOST_EPOCHS).round().astype(int) - 1):
            found = [
                loss(y, from_outputs(over_all_classes(outputs(X, epoch), present, classes)))
                for X, y in sides
            ]
            losses.append((candidate.model, epoch, *found))
            weights += [(candidate.model, epoch, terms[at], path[epoch, at, -1]) for at in largest]
    return {
        "loss_by_epoch": pd.DataFrame(losses, columns=["model", "epoch", "training", "validation"]),
        "weights_by_epoch": pd.DataFrame(weights, columns=["model", "epoch", "term", "weight"]),
    }


def gaps_to_reference(
    problem: Problem, by_model: Mapping[str, Sequence[Candidate]], reference: str
) -> pd.DataFrame:
    """How far other models' out-of-fold outputs lie from the reference's, at each grid point."""
    points = {repr(found.point): found for found in by_model[reference]}
    twins = [
        (found, points[repr(found.point)])
        for name, grid in by_model.items()
        for found in grid
        if name not in (reference, BASELINE) and repr(found.point) in points
    ]
    involved = dict.fromkeys(found for pair in twins for found in pair)
    with Fitter(problem, "diagnose") as fitter:
        results = fitter.fit(list(involved), range(len(problem.folds)))
    rows = []
    for pair in twins:
        fits = [list(results[found].values()) for found in pair]
        if not any(fit.error for side in fits for fit in side):
            ours, theirs = (
                np.concatenate([fit.predictions[fit.reached(0)].outputs for fit in side])
                for side in fits
            )
            gaps = np.abs(ours - theirs)
            rows.append(
                (pair[0].model, yaml12.inline(pair[0].point)[1:-1], gaps.mean(), gaps.max())
            )
    return pd.DataFrame(rows, columns=["model", "params", "mean_gap", "largest_gap"]).assign(
        reference=reference
    )

"""Simulations with a known truth."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from tabstudy.evaluation import intervals
from tabstudy.evaluation.decisions import choose_threshold, conformal_margin
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.scoring.metrics import find_metric
from tabstudy.scoring.predictions import Prediction, from_outputs

RUNS = 300


def classes(rng, rows, gap=1.5):
    """Scores are normal around 0 and `gap`, so accuracy and AUC follow from the gap."""
    y = rng.integers(2, size=rows)
    chance = norm.cdf(rng.normal(gap * y) - gap / 2)
    return y, from_outputs(np.column_stack([1 - chance, chance]))


def coverage(metric, task, truth, draw, copies=1):
    hits = []
    for seed in range(RUNS):
        y, found = draw(np.random.default_rng(seed))
        units = np.arange(len(y)).repeat(copies)
        row = intervals.score_table(
            [find_metric(metric, task)], y[units], found.take(units), units, seed
        ).iloc[0]
        hits.append(row["low"] <= truth <= row["high"])
    return np.mean(hits)


@pytest.mark.parametrize(
    ("metric", "task", "truth", "draw", "copies"),
    [
        ("accuracy", "binary", norm.cdf(0.75), lambda rng: classes(rng, 150), 1),
        ("accuracy", "binary", norm.cdf(0.75), lambda rng: classes(rng, 80), 5),
        ("accuracy", "binary", norm.cdf(2), lambda rng: classes(rng, 100, gap=4), 1),
        ("roc_auc", "binary", norm.cdf(1.5 / 2**0.5), lambda rng: classes(rng, 150), 1),
        (
            "rmse",
            "regression",
            2,
            lambda rng: (rng.normal(0, 2, 150), Prediction(np.zeros(150))),
            1,
        ),
    ],
    ids=["accuracy", "grouped", "few mistakes", "auc", "rmse"],
)
def test_95_percent_intervals_cover(metric, task, truth, draw, copies, monkeypatch):
    monkeypatch.setattr(intervals, "MOST_RESAMPLES", 300)
    assert 0.915 <= coverage(metric, task, truth, draw, copies) <= 0.99


def test_90_percent_prediction_intervals_cover():
    covered = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(650, 3))
        y = X @ [1, 2, 3] + rng.standard_t(3, 650)
        margin = conformal_margin(
            y[:150], cross_val_predict(LinearRegression(), X[:150], y[:150]), 0.9
        )
        errors = y[150:] - LinearRegression().fit(X[:150], y[:150]).predict(X[150:])
        covered.append(np.mean(np.abs(errors) <= margin))
    assert np.mean(covered) == pytest.approx(0.9, abs=0.015)


@pytest.mark.parametrize(
    ("params", "merit"),
    [
        ({"threshold": "roc"}, lambda y, p: p[y].mean() + (~p[~y]).mean()),
        ({"threshold": "f1"}, lambda y, p: 2 * (y & p).sum() / (y.sum() + p.sum())),
        (
            {"threshold": "recall", "recall": 0.95},
            lambda y, p: -p.sum() if p[y].mean() >= 0.95 else -np.inf,
        ),
        (
            {"threshold": "cost", "false_negative_cost": 5},
            lambda y, p: -(p & ~y).sum() - 5 * (~p & y).sum(),
        ),
    ],
)
def test_a_threshold_rule_finds_the_best_of_all_cuts(params, merit):
    y, found = classes(np.random.default_rng(0), 200)
    scores = found.proba[:, 1].round(2)
    chosen = choose_threshold(y, scores, EvaluateParams(**params))
    best = max(merit(y == 1, scores >= cut) for cut in scores)
    assert merit(y == 1, scores > chosen) == pytest.approx(best)


def test_the_precision_of_a_model_that_never_says_yes_has_no_interval():
    y, never = np.arange(100) % 2, from_outputs(np.tile([0.9, 0.1], (100, 1)))
    asked = [find_metric(name, "binary") for name in ("precision", "recall")]
    found = intervals.score_table(asked, y, never, np.arange(100), 0).set_index("metric")
    assert found.loc["precision", ["low", "high"]].isna().all()
    assert found.loc["recall", "low"] == 0 < found.loc["recall", "high"]

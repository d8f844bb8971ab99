from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold

from tabstudy.columns.target import Target
from tabstudy.comparison.compare import compare
from tabstudy.comparison.differences import compare_folds, compare_rows
from tabstudy.comparison.thresholds import scores_at_threshold
from tabstudy.core.lock import Lock
from tabstudy.evaluation import intervals
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.scoring.metrics import find_metric

RMSE = [find_metric("rmse", "regression")]
TARGET = Target("y", "regression", [])


def two_models(seed, advantage=0.0):
    """Each regresses on its own half of the columns, which are equally informative."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 10))
    y = X @ np.repeat([0.3, 0.3 + advantage], 5) + rng.normal(size=300)
    return y, [X[:, :5], X[:, 5:]]


def predicted(X, y, train, held):
    return X[held] @ np.linalg.lstsq(X[train], y[train])[0]


def by_folds(seed, advantage=0.0, rows="same"):
    y, halves = two_models(seed, advantage)
    folds = list(KFold(6).split(y))
    tables = [
        pd.DataFrame(
            {
                "rmse": [np.std(predicted(X, y, *fold) - y[fold[1]]) for fold in folds],
                "held_ratio": 0.2,
                "rows": mark,
            }
        )
        for X, mark in zip(halves, ["same", rows], strict=True)
    ]
    return compare_folds(*tables, RMSE)[0].difference


def by_rows(seed, advantage=0.0, shift=0):
    y, halves = two_models(seed, advantage)
    slopes = [0.3, 0.3 + advantage]
    tables = [
        pd.DataFrame(
            {"truth": y, "prediction": X.sum(axis=1) * slope, "unit": range(300)},
            np.arange(300) + at * shift,
        )
        for at, (X, slope) in enumerate(zip(halves, slopes, strict=True))
    ]
    return compare_rows(tables, [TARGET] * 2, RMSE)[0].difference


def test_equally_good_models_are_called_different_at_most_about_one_time_in_twenty(monkeypatch):
    monkeypatch.setattr(intervals, "MOST_RESAMPLES", 200)
    assert 0.01 <= np.mean([by_folds(seed).is_clear for seed in range(1000)]) <= 0.065
    assert 0.025 <= np.mean([by_rows(seed).is_clear for seed in range(400)]) <= 0.08


def test_a_real_difference_is_found_with_its_sign():
    for way in (by_folds, by_rows):
        assert all(way(seed, advantage=0.4).high < 0 for seed in range(10))


def test_different_rows_are_not_paired():
    assert by_folds(0, rows="other") is None
    assert by_rows(0, shift=1) is None


def stored(name, scores, task, **cv):
    """A run with these scores on its folds."""
    folds = pd.DataFrame(scores).assign(task=task, held_ratio=0.2, rows="r")
    return SimpleNamespace(
        name=name,
        lock=Lock({}),
        table=lambda _: folds,
        document=lambda _: {"cv": {"metric": "auto"} | cv},
    )


def test_the_run_with_the_lower_error_is_called_better():
    errors = {"rough": [5.0, 5.2, 5.1], "fine": [1.0, 1.1, 1.2]}
    runs = [stored(name, {"rmse": found}, "regression") for name, found in errors.items()]
    for first, second in (runs, runs[::-1]):
        assert compare(first, second, on_test=False).endswith("fine is better, by RMSE.")


def test_a_folds_threshold_is_chosen_without_it():
    """Each fold is parted cleanly by its own threshold, but only in part by the other's."""
    chance = np.array([0.1, 0.2, 0.4, 0.9, 0.1, 0.6, 0.8, 0.9])
    truth = np.tile([0, 0, 1, 1], 2)
    table = pd.DataFrame({"truth": truth, "prediction": 1 * (chance > 0.5)}).assign(
        probability_0=1 - chance, probability_1=chance, fold=np.repeat([1, 2], 4)
    )
    target, f1 = Target("y", "binary", [0, 1]), [find_metric("f1", "binary")]
    found = scores_at_threshold(table, target, EvaluateParams(threshold="f1"), f1)
    expected = [f1_score(truth[:4], chance[:4] > 0.7), f1_score(truth[4:], chance[4:] > 0.3)]
    np.testing.assert_allclose(found["f1"], expected)


def test_the_verdict_points_to_decisions_that_differ_under_an_equal_ranking():
    shy, eager = (
        stored(name, {"roc_auc": [0.8, 0.9, 0.7], "recall": recall}, "binary")
        for name, recall in [("shy", 0.4), ("eager", 0.9)]
    )
    assert compare(shy, shy, on_test=False).endswith("no difference, by ROC AUC.")
    assert compare(shy, eager, on_test=False).endswith("ROC AUC. By recall, eager is better.")


@pytest.mark.parametrize(("corrected", "told"), [(2.0, False), (2.5, True)])
def test_a_corrected_score_that_is_not_the_mean_of_the_folds_is_explained(corrected, told):
    folds = pd.DataFrame({"score": [1.0, 2.0, 3.0], "rmse": [1.0, 2.0, 3.0]})
    found = stored("shaky", folds, "regression", corrected=corrected)
    assert ("give shaky a more cautious 2.5" in compare(found, found, on_test=False)) == told

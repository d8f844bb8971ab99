"""What changes on big, wide and many-classed tables, at sizes that a test can afford."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tabstudy.features.params import Component, FeatureParams
from tabstudy.features.preprocessor import Preprocessor
from tabstudy.features.recipes import plain_recipe
from tabstudy.fitting import fits
from tabstudy.fitting.fitter import Fitter
from tabstudy.learners import boosting
from tabstudy.project.portfolio import default_tuning
from tabstudy.splitting.folds import Units
from tabstudy.tuning import heats, search
from tabstudy.tuning import tune as tuning
from tests.support import LINEAR, LOGISTIC, TREE, Project, customers, posed, tuned

SVM = {"estimator": "sklearn.svm.SVC", "params": {"max_iter": 5}}
BOOSTING = {"estimator": "tabstudy.learners.boosting.BoostingClassifier"}


def statuses(found):
    return found.leaderboard.set_index("model")["status"]


def test_heats_drop_the_hopeless_but_keep_a_slow_starter():
    """On the samples the deep tree trails the line, but it gains fast, and wins on all rows."""
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(100_000, 3))
    y = 3 * X[:, 0] + np.sin(40 * X[:, 1]) * np.sin(40 * X[:, 2]) + rng.normal(0, 0.1, len(X))
    near = {"estimator": "sklearn.neighbors.KNeighborsRegressor", "params": {"n_neighbors": 1}}
    stump = {"estimator": "sklearn.tree.DecisionTreeRegressor", "params": {"max_depth": 1}}
    found = tuned(X, y, {"line": LINEAR, "near": near, "stump": stump}, search="race", folds=3)
    assert statuses(found)["stump"] == "dropped on a sample of 8,333 rows"
    assert found.metrics["model"] == "near"
    assert len(found.out_of_fold) == len(y)


@pytest.mark.parametrize("by_time", [False, True])
def test_a_heat_samples_within_its_fold(by_time):
    X = np.arange(120_000.0)[:, None]
    problem, *_ = posed(X, X[:, 0], {"line": LINEAR}, units=Units(np.arange(len(X)), by_time))
    found = heats.heat_folds(problem, range(5))
    assert len(found) == 2
    for heat in found:
        small = problem.on_folds(heat)
        for whole, fold in zip(problem.folds[-2:], small.folds, strict=True):
            assert np.isin(small.y[fold.train], whole.train).all()
            assert np.isin(small.y[fold.valid], whole.valid).all()
        assert (small.features["0"] == small.y).all()


def test_there_are_no_heats_that_would_lose_a_rare_class():
    y = 1 * (np.arange(120_000) % 1000 == 0)
    assert heats.heat_folds(posed(y[:, None], y, {"tree": TREE})[0], range(5)) == []


def test_a_learner_that_cannot_scale_is_left_out_unless_it_is_asked_for():
    X, y = make_classification(110_000, 4, random_state=0)
    found = tuned(X, y, {"svm": SVM, "logistic": LOGISTIC}, folds=2)
    assert statuses(found)["svm"].startswith("left out: 55,00")
    assert "Left out svm" in found.summary and "tune.use" in found.summary
    for settings in ({"models": {"svm": SVM}}, {"models": {"svm": SVM}, "use": ["svm"]}):
        assert statuses(tuned(X, y, folds=2, **settings))["svm"].startswith("complete")
    assert statuses(tuned(X[:500], y[:500], {"svm": SVM, "l": LOGISTIC}))["svm"][:8] == "complete"


@pytest.mark.parametrize("repeats", [1, 2])
def test_a_grid_in_batches_holds_few_predictions_and_changes_nothing(monkeypatch, repeats):
    X, y = make_classification(300, 6, flip_y=0.2, random_state=0)
    tree = TREE | {"grid": {"max_depth": [1, 2, 3, 30, None], "min_samples_leaf": [1, 3, 9, 27]}}
    models = {"tree": tree, "logistic": LOGISTIC | {"grid": {"C": [-1, 0.01, 1, 100]}}}
    settings = {"folds": 3, "repeats": repeats, "ensemble": True}
    whole = tuned(X, y, models, **settings)
    monkeypatch.setattr(search, "MOST_HELD_CELLS", 4 * 300 * 3 * repeats)
    batched = tuned(X, y, models, **settings)
    for name in ("trials", "leaderboard", "out_of_fold", "fold_scores"):
        assert getattr(batched, name).equals(getattr(whole, name))
    assert batched.metrics == whole.metrics

    problem, by_model, params = posed(X, y, {"tree": tree}, **settings)
    with Fitter(problem) as fitter:
        found = search.every_fold(by_model["tree"], fitter, range(3 * repeats), params).fits
    assert len(found) == 20
    assert sum(bool(folds[0].predictions) for folds in found.values()) <= 3 * repeats + 1


def test_keeping_only_the_last_rounds_changes_no_choice(monkeypatch):
    X, y = make_classification(3000, 6, flip_y=0.2, random_state=0)
    whole = tuned(X, y, {"m": BOOSTING}, folds=3, metric="log_loss")
    monkeypatch.setattr(fits, "MANY_CELLS", 0)
    monkeypatch.setattr(fits, "LAST_ROUNDS", 4)
    cut = tuned(X, y, {"m": BOOSTING}, folds=3, metric="log_loss")
    assert len(cut.trials) < len(whole.trials)
    assert cut.out_of_fold.equals(whole.out_of_fold)


def test_on_many_rows_boosting_takes_fewer_longer_steps(monkeypatch):
    X, y = make_classification(4000, 6, random_state=0)
    plain = boosting.BoostingClassifier(rounds=30, learning_rate=0.1).fit(X, y)
    monkeypatch.setattr(boosting, "PLAIN_ROWS", 1000)
    paced = boosting.BoostingClassifier(rounds=48, learning_rate=0.05).fit(X, y)
    np.testing.assert_array_equal(paced.predict_proba(X), plain.predict_proba(X))
    monkeypatch.setattr(boosting, "PLAIN_ROWS", 10)
    path = boosting.BoostingClassifier(rounds=50, learning_rate=0.12).fit_watching(X, y, X, y)
    assert max(path) == 50


def test_fewer_fold_models_are_averaged_and_diagnose_uses_rows_that_they_did_not_see(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(tuning, "AVERAGED_ROWS", 1)
    table = customers(600).assign(churn=np.random.default_rng(0).choice(["no", "yes"], 600))
    project = Project.bare(tmp_path, table, "churn", TREE, tune={"refit": False})
    project.stages("ingest", "clean", "split", "tune", "diagnose")
    assert len(pd.read_pickle(tmp_path / "models/tuned.joblib").models["model"].pipelines) == 2
    # On its own training rows, a full tree would seem to need its noise columns badly.
    assert project.table("reports/diagnose/permutation_importance.csv")["importance"].max() < 0.1


def test_a_wide_table_forgets_the_columns_that_its_selector_drops():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 150)), rng.integers(2, size=200)
    X[:, :5] += y[:, None]
    X[(y == 1) & (rng.random(200) < 0.6), 90] = X[::7, 2] = X[::9, 120] = np.nan
    table = pd.DataFrame(X).add_prefix("x")
    step = Component(estimator="sklearn.feature_selection.SelectKBest", params={"k": 6})
    ours = Preprocessor(plain_recipe(FeatureParams(), "none", [step]), "binary", 0)
    ours.fit(table[:150], y[:150])
    theirs = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), SelectKBest(k=6))
    assert ours.numbers_ == ["x0", "x1", "x2", "x3", "x4", "x90"]
    assert ours.names_[-1] == "x90 is missing"
    expected = theirs.fit(X[:150], y[:150]).transform(X[150:])
    np.testing.assert_allclose(ours.transform(table[ours.numbers_][150:]), expected)

    scaled = Preprocessor(plain_recipe(FeatureParams(), "standard", [step]), "binary", 0)
    np.testing.assert_allclose(
        scaled.fit(table, y).transform(table)[:, :2], StandardScaler().fit_transform(X[:, :2])
    )


def test_the_wide_portfolio_finds_a_few_columns_and_nothing_in_noise():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(240, 2100)), rng.integers(2, size=240)
    settings = default_tuning(classes=True, columns=2100) | {"folds": 3}
    settings["use"] = ["linear", "narrow_linear"]
    y = 1 * (X[:, 0] + X[:, 1] > 0)
    found = tuned(X, y, **settings)
    assert roc_auc_score(y, found.out_of_fold["probability_1"]) > 0.8
    assert tuned(X, noise, **settings).metrics["corrected"] < 0.6

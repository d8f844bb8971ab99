import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification, make_friedman1
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tabstudy.core.errors import StudyError
from tabstudy.project.portfolio import default_tuning
from tabstudy.splitting.folds import Units
from tests.support import LINEAR, LOGISTIC, TREE, posed, tuned

X, Y = make_classification(400, 8, n_informative=4, random_state=0)
NO_COLUMNS = {"estimator": "sklearn.feature_selection.SelectKBest", "params": {"k": 0}}


def test_out_of_fold_predictions_and_the_refit_are_scikit_learns():
    found = tuned(X, Y, {"logistic": LOGISTIC})
    model = make_pipeline(StandardScaler(), LogisticRegression())
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_predict(model, X, Y, cv=folds, method="predict_proba")[:, 1]
    np.testing.assert_allclose(found.out_of_fold["probability_1"], expected, atol=1e-8)
    np.testing.assert_allclose(
        found.tuned.models["logistic"].pipelines[0][1].coef_, model.fit(X, Y)[-1].coef_
    )
    assert found.leaderboard["model"].tolist() == ["logistic", "baseline"]
    assert found.metrics["corrected"] == pytest.approx(found.metrics["score"])
    assert found.metrics["baseline"] == 0.5


def test_the_lowest_error_wins():
    stump = {"estimator": "sklearn.tree.DecisionTreeRegressor", "params": {"max_depth": 1}}
    found = tuned(X, X[:, 0] * 3 + X[:, 1], {"a_stump": stump, "linear": LINEAR})
    assert found.leaderboard["model"].tolist() == ["linear", "a_stump", "baseline"]
    assert 0 <= found.metrics["score"] < 1e-9


def test_a_failing_candidate_is_reported_and_the_rest_go_on():
    found = tuned(
        X, Y, {"tree": TREE | {"grid": {"max_depth": [-1, 3], "criterion": ["gini", "wrong"]}}}
    )
    assert found.trials["status"].str.startswith("failed").sum() == 3
    assert found.tuned.models["tree"].point == {"criterion": "gini", "max_depth": 3}
    assert "tree: 3 candidates failed" in found.summary


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (TREE | {"params": {"max_depth": -1}}, "every candidate failed"),
        (TREE | {"grid": {"max_dept": [1]}}, "Did you mean 'max_depth'"),
        (TREE | {"params": {"class_weight": {"2": 1}}}, "names no class '2'"),
        (TREE | {"grid": {"max_depth": {"low": 1, "high": 3}}}, "needs tune.search"),
        (
            TREE | {"grid": {name: list(range(50)) for name in "abc"}},
            "125,000 points are past the limit",
        ),
        (
            {"estimator": "sklearn.tree.DecisionTreeClasifier"},
            "Did you mean 'DecisionTreeClassifier'",
        ),
        ({"estimator": "sklern.tree.Tree"}, "cannot import 'sklern.tree'"),
        ({"estimator": "math.pi"}, "not a class or a function"),
        ({"estimator": "builtins.dict"}, "not a scikit-learn estimator"),
        (LINEAR, "Name a classifier"),
        (LOGISTIC | {"steps": [NO_COLUMNS]}, "SelectKBest keeps no column"),
        ({"estimator": "sklearn.tree.DecisionTreeRegressor"}, "each Regressor .* with Classifier"),
    ],
)
def test_a_mistake_in_a_model_is_explained(model, message):
    with pytest.raises(StudyError, match=message):
        tuned(X, Y, {"m": model})


def test_results_do_not_depend_on_the_order_of_keys():
    grid = {"max_depth": [2, 3], "min_samples_leaf": [1, 2]}
    first = tuned(X, Y, {"a": TREE | {"grid": grid}, "b": TREE | {"grid": grid}})
    grid = dict(reversed(grid.items()))
    second = tuned(X, Y, {"b": TREE | {"grid": grid}, "a": TREE | {"grid": grid}})
    assert first.trials.equals(second.trials)


def test_random_search_draws_from_lists_and_ranges_and_keeps_its_earlier_draws():
    grid = {
        "criterion": ["gini", "entropy"],
        "max_depth": {"low": 2, "high": 4, "scale": "integer"},
        "ccp_alpha": {"low": 1e-6, "high": 1, "scale": "log"},
        "max_features": {"low": 0.5, "high": 0.9},
    }

    def points(trials):
        _, candidates, _ = posed(X, Y, {"m": TREE | {"grid": grid}}, search="random", trials=trials)
        return [candidate.point for candidate in candidates["m"]]

    drawn = points(200)
    assert len(drawn) == 200 and drawn[:20] == points(20)
    assert {point["max_depth"] for point in drawn} == {2, 3, 4}
    assert 1e-4 < np.median([point["ccp_alpha"] for point in drawn]) < 1e-2
    assert all(0.5 <= point["max_features"] <= 0.9 for point in drawn)


def test_a_race_finds_the_grids_winner_with_fewer_fits():
    models = {
        "tree": TREE
        | {
            "grid": {
                "max_depth": [1, 2, 4, 6],
                "max_features": [1, 2, 4, 8],
                "min_samples_leaf": [1, 9, 90],
            }
        }
    }
    grid, race = (tuned(X, Y, models, search=search, folds=10) for search in ("grid", "race"))
    ran, all_fits = (found.trials.filter(like="fold_") for found in (race, grid))
    assert ran.count().sum() < 0.6 * all_fits.count().sum()
    assert ran.equals(all_fits.where(ran.notna()))
    assert race.metrics["score"] > grid.metrics["score"] - grid.leaderboard["spread"][0] / 10**0.5


def test_an_ensemble_beats_its_members_and_can_be_turned_off():
    X, y = make_friedman1(500, noise=1, random_state=0)
    models = {"linear": LINEAR, "near": {"estimator": "sklearn.neighbors.KNeighborsRegressor"}}
    found = tuned(X[:300], y[:300], models, ensemble=True, refit=False)
    assert found.leaderboard["model"].tolist() == ["ensemble", "linear", "near", "baseline"]
    assert len(found.tuned.models["near"].pipelines) == 5
    single = tuned(X[:300], y[:300], models, refit=False)
    assert single.metrics["model"] == "linear"
    new = posed(X[300:], y[300:], models)[0].features
    errors = [np.std(run.tuned.winner.predict(new).point - y[300:]) for run in (found, single)]
    assert errors[0] < errors[1]


def test_under_a_split_by_time_the_newest_rows_train():
    found = tuned(X, Y, {"tree": TREE}, units=Units(np.arange(400), by_time=True), refit=False)
    ((_, tree),) = found.tuned.models["tree"].pipelines
    assert tree.tree_.n_node_samples[0] == 400


def test_repeats_add_folds_but_one_prediction_for_each_row():
    found = tuned(X, Y, {"logistic": LOGISTIC}, folds=3, repeats=2)
    assert (
        len(found.fold_scores),
        found.fold_scores["rows"].nunique(),
        len(found.out_of_fold),
    ) == (6, 6, 400)


def test_a_model_without_probabilities_gets_calibrated_ones():
    found = tuned(
        X, Y, {"ridge": {"estimator": "sklearn.linear_model.RidgeClassifier"}}
    ).out_of_fold
    sure = found[["probability_0", "probability_1"]].max(axis="columns").mean()
    assert sure == pytest.approx((found["truth"] == found["prediction"]).mean(), abs=0.04)


def test_each_fold_learns_its_words_from_its_own_training_rows():
    notes = [f"word{row // 2} of a note" for row in range(60)]
    problem, candidates, _ = posed({"note": notes}, Y[:60], {"m": LOGISTIC}, folds=3)
    for at, fold in enumerate(problem.folds):
        expected = TfidfVectorizer(min_df=2).fit(np.array(notes)[fold.train]).vocabulary_
        assert problem.matrices(at, candidates["m"][0].recipe).preprocessor.texts_[
            "note"
        ].names == sorted(expected)


def test_a_class_that_a_fold_never_saw_gets_no_probability_and_shifts_no_other():
    y = np.where(np.arange(400) >= 390, 0, Y + 1)  # class 0 comes last in time
    found = tuned(X, y, {"tree": TREE}, units=Units(np.arange(400), by_time=True)).out_of_fold
    assert not found["probability_0"].any()
    assert (found["probability_2"].round() == (found["prediction"] == 2)).all()


def test_the_saved_winner_is_the_one_that_was_scored_out_of_fold():
    """Cut down to one fold's models, it repeats that fold's predictions."""
    models = {name: default_tuning(classes=True)["models"][name] for name in ("boosting", "linear")}
    found = tuned(X, Y, models | {"tree": TREE}, ensemble=True, refit=False, folds=3)
    winner, held = found.tuned.winner, found.out_of_fold.query("fold == 1")
    assert winner.name == "ensemble"
    for member in winner.members.values():
        del member.pipelines[1:]
    made = winner.predict(posed(X, Y, models)[0].features.loc[held.index])
    np.testing.assert_allclose(made.proba[:, 1], held["probability_1"], atol=1e-6)


def test_other_repeats_have_no_say_in_a_folds_corrected_score():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(90, 4)), rng.integers(2, size=90)
    models = {"tree": TREE | {"grid": {"max_features": [1, 2], "random_state": [0, 1, 2, 3]}}}
    once, thrice = (tuned(X, y, models, folds=3, repeats=count).fold_scores for count in (1, 3))
    assert thrice["score"][:3].tolist() == once["score"].tolist()


def on_noise(seeds, rows, **settings):
    """The mean of cv.score and of cv.corrected, and the latter's standard error."""
    found = []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        metrics = tuned(
            rng.normal(size=(rows, 6)), rng.integers(2, size=rows), seed=seed, **settings
        ).metrics
        found.append([metrics["score"], metrics["corrected"]])
    return *np.mean(found, axis=0), np.std(found, axis=0)[1] / seeds**0.5


def test_on_noise_the_best_of_a_grid_is_flattered_and_the_corrected_score_is_not():
    grid = {"max_depth": [2, 4, 8], "max_features": [1, 2, 3], "random_state": [0, 1, 2]}
    score, corrected, error = on_noise(25, 150, models={"tree": TREE | {"grid": grid}})
    assert score > 0.56
    assert 0.46 < corrected < 0.5 + 2 * error


@pytest.mark.slow
def test_on_noise_the_default_portfolio_is_at_chance():
    score, corrected, error = on_noise(60, 200, **default_tuning(classes=True))
    assert score > 0.53
    assert abs(corrected - 0.5) < 2.5 * error < 0.025


@pytest.mark.parametrize("seed", range(8))
def test_a_model_that_is_tuned_by_auc_still_gives_sound_probabilities(seed):
    """With one telling column every penalty ranks alike, so AUC alone cannot choose."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.random(800) < 0.15, rng.normal(size=(800, 3))])
    y = 1 * (rng.random(800) < np.where(X[:, 0], 0.75, 0.05))
    found = tuned(X, y, {"linear": {"estimator": "tabstudy.learners.linear.LinearClassifier"}})
    chance = found.tuned.winner.predict(pd.DataFrame(X).rename(columns=str)).proba[:, 1]
    assert chance[X[:, 0] == 1].mean() == pytest.approx(y[X[:, 0] == 1].mean(), abs=0.15)

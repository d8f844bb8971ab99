import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import StratifiedKFold, validation_curve
from sklearn.tree import DecisionTreeClassifier

from tabstudy.diagnosis.inspection import tree_nodes
from tabstudy.objects.pickling import load_object
from tests.support import LINEAR, TO_MODEL, TREE, Project, customers


def test_a_linear_models_coefficients_effects_and_errors(tmp_path):
    table = customers(600)[["age", "noise", "spend"]]
    table["spend"] += np.where(table["noise"] > 0.7, np.random.default_rng(0).normal(0, 80, 600), 0)
    project = Project.bare(tmp_path, table, "spend", LINEAR).stages(*TO_MODEL, "diagnose")
    train = project.table("data/train.parquet")
    expected = LinearRegression().fit(train[["age", "noise"]], train["spend"])

    def found(name):
        return project.table(f"reports/diagnose/{name}.csv")

    np.testing.assert_allclose(
        found("coefficients")["coefficient"], [expected.intercept_, *expected.coef_], 1e-5
    )
    assert found("permutation_importance")["column"].tolist() == ["age", "noise"]
    curve = found("partial_dependence").query("column == 'age'")
    assert np.polyfit(curve["value"], curve["mean"], 1)[0] == pytest.approx(
        expected.coef_[0], rel=0.15
    )
    weakest = found("weakest_slices").iloc[0]
    assert (weakest["column"], weakest["slice"].split()[0]) == ("noise", "over")
    held = project.table("data/out_of_fold.parquet")
    assert (
        found("worst_errors")["row"][0] == (held["truth"] - held["prediction"]).abs().idxmax() + 1
    )
    assert found("split_spread")["score"].nunique() == 4


def test_a_trees_curves_and_drawing(tmp_path):
    depths = [1, 3, 9]
    table, model = customers()[["age", "noise", "churn"]], TREE | {"grid": {"max_depth": depths}}
    project = Project.bare(tmp_path, table, "churn", model, tune={"metric": "accuracy"}).stages(
        *TO_MODEL, "diagnose"
    )
    train = project.table("data/train.parquet")
    X, y = train[["age", "noise"]], train["churn"] == "yes"
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    sides = validation_curve(
        DecisionTreeClassifier(random_state=0),
        X,
        y,
        param_name="max_depth",
        param_range=depths,
        cv=folds,
    )
    curves = project.table("reports/diagnose/validation_curves.csv")
    np.testing.assert_allclose(curves[["training", "validation"]].T, np.mean(sides, axis=2), 1e-5)
    last = project.table("reports/diagnose/learning_curves.csv").iloc[-1]
    assert (last["rows"], last["validation"]) == (192, project.metric("cv.score"))

    saved = load_object(tmp_path / "models/model.joblib")
    root = tree_nodes(saved.predictor.members["model"], saved.target, 1)
    name, _, cut = root.question.split()
    assert root.children[0].rows == (X[name] <= float(cut)).sum()
    pd.testing.assert_series_equal(pd.Series(root.value), pd.Series([1 - y.mean(), y.mean()]))


def test_a_model_that_a_race_dropped_shows_no_score(tmp_path):
    blind = {"estimator": "sklearn.dummy.DummyRegressor", "params": {"strategy": "median"}}
    tune = {"search": "race", "folds": 10, "models": {"line": LINEAR, "blind": blind}}
    project = Project.bare(tmp_path, customers(600), "spend", tune=tune)
    project.stages("ingest", "clean", "split", "tune")
    board, trials = (
        project.table(f"reports/tune/{name}.csv", index_col="model").loc["blind"]
        for name in ("leaderboard", "trials")
    )
    assert board["status"].startswith("dropped") and np.isnan(board["score"])
    assert trials["score"] > 0


def test_a_metric_that_the_baseline_leaves_undefined(tmp_path):
    project = Project.bare(tmp_path, customers(), "spend", LINEAR, tune={"metric": "correlation"})
    page = project.stages().text("reports/report.html")
    assert "its correlation is 0." in page and " nan" not in page.partition("<nav>")[0]
    assert "not clearly better" not in page

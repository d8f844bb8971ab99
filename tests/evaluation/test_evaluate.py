import re

import joblib
import numpy as np
import pytest
from sklearn import metrics

from tabstudy.prediction import predictor
from tests.support import LINEAR, TO_MODEL, Project, customers


def evaluated(path, target="churn", **settings):
    return Project.bare(path, customers(400), target, **settings).stages(*TO_MODEL, "evaluate")


def test_the_metrics_and_the_confusion_matrix_are_scikit_learns(tmp_path):
    project = evaluated(tmp_path, evaluate={"threshold": 0.3})
    test, model = project.table("data/test.parquet"), joblib.load(tmp_path / "models/model.joblib")
    y, chance = test["churn"] == "yes", model.predict_proba(test)[:, 1]
    assert (model.predict(test) == "yes").tolist() == (chance > 0.3).tolist()
    expected = {
        "accuracy": metrics.accuracy_score(y, chance > 0.3),
        "recall": metrics.recall_score(y, chance > 0.3),
        "specificity": metrics.recall_score(~y, chance <= 0.3),
        "roc_auc": metrics.roc_auc_score(y, chance),
        "log_loss": metrics.log_loss(y, chance),
    }
    assert {name: project.metric(f"test.{name}") for name in expected} == pytest.approx(
        expected, rel=1e-5
    )
    counts = project.table("reports/evaluate/confusion.csv", index_col=0)
    assert counts.to_numpy().tolist() == metrics.confusion_matrix(y, chance > 0.3).tolist()
    each = project.table("reports/evaluate/classes.csv")
    np.testing.assert_allclose(
        each["precision"], metrics.precision_score(y, chance > 0.3, average=None), 1e-5
    )
    assert (tmp_path / "plots/evaluate/confusion_at_half.png").exists()


def test_the_baseline_is_the_training_mean(tmp_path):
    project = evaluated(tmp_path, "spend", model=LINEAR)
    train, test = (project.table(f"data/{side}.parquet")["spend"] for side in ("train", "test"))
    row = project.table("reports/evaluate/scores.csv").iloc[0]
    assert row["baseline"] == pytest.approx(np.sqrt(((test - train.mean()) ** 2).mean()), rel=1e-5)
    assert row["low"] < row["score"] < row["high"] < row["baseline"]


def test_without_test_rows_the_out_of_fold_predictions_are_scored_and_it_says_so(tmp_path, capsys):
    project = evaluated(tmp_path, split={"test_size": 0})
    held = project.table("data/out_of_fold.parquet")
    assert len(held) == 400
    assert project.metric("test.accuracy") == pytest.approx(
        (held["truth"] == held["prediction"]).mean()
    )
    assert project.metric("test.scored_on") == "out-of-fold"
    assert "no test rows" in capsys.readouterr().out


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_every_test_row_is_scored_however_many_batches_they_fill(tmp_path, monkeypatch, jobs):
    monkeypatch.setenv("TABSTUDY_JOBS", jobs)
    monkeypatch.setattr(predictor, "BATCH_ROWS", 7)
    project = evaluated(tmp_path, "spend", model=LINEAR, features={"use": ["age"]})
    train, test = (project.table(f"data/{side}.parquet") for side in ("train", "test"))
    errors = np.polyval(np.polyfit(train["age"], train["spend"], 1), test["age"]) - test["spend"]
    assert project.metric("test.rmse") == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-5)


def test_ten_visits_of_each_customer_give_no_narrower_an_interval_than_one(tmp_path):
    widths = []
    for visits in (1, 10):
        table = customers(200).assign(customer=range(200)).loc[np.repeat(range(200), visits)]
        settings = {"features": {"use": ["age"]}, "split": {"group": ["customer"]}}
        project = Project.bare(tmp_path / str(visits), table, "spend", LINEAR, **settings)
        row = project.stages(*TO_MODEL, "evaluate").table("reports/evaluate/scores.csv").iloc[0]
        widths.append(row["high"] - row["low"])
    assert widths[1] == pytest.approx(widths[0], rel=0.1)


def test_a_regression_is_told_from_guessing_by_its_share_of_the_variance(tmp_path, capsys):
    """A few huge values widen the RMSE's interval past the baseline, though the gain is sure."""
    table = customers(1500)
    table["spend"] += np.random.default_rng(1).lognormal(2.5, 1.2, 1500)
    settings = {"features": {"exclude": ["churn"]}, "split": {"test_size": 0.4}}
    project = Project.bare(tmp_path, table, "spend", LINEAR, **settings).stages()
    scores = project.table("reports/evaluate/scores.csv", index_col="metric")
    assert scores["high"]["rmse"] > scores["baseline"]["rmse"] and scores["low"]["r2"] > 0
    assert "not clearly better" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rare", "positive", "ways"),
    [(["b"], "b", ["lower"]), (["b"], "a", ["higher"]), (["b", "c"], None, [])],
)
def test_a_threshold_is_advised_only_for_two_classes(tmp_path, rare, positive, ways):
    labels = np.resize(["a"] * 8 + rare, 300)
    project = Project.bare(tmp_path, customers()[["age", "noise"]].assign(y=labels), "y")
    page = project.set({"target.positive": positive}).stages().text("reports/report.html")
    assert "It misses all of the rows of &#39;b" in page
    assert re.findall(r"A (\w+) evaluate\.threshold", page) == ways

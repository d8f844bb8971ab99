import joblib
import numpy as np
import pytest
from sklearn import metrics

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

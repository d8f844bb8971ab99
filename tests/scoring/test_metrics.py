import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import get_scorer

from tabstudy.core.errors import StudyError
from tabstudy.scoring.metrics import find_metric
from tabstudy.scoring.predictions import predict

SHARED = ["accuracy", "balanced_accuracy", "neg_log_loss", "f1_macro", "matthews_corrcoef"]
SCORERS = {
    "binary": [
        *SHARED,
        "roc_auc",
        "f1",
        "precision",
        "recall",
        "average_precision",
        "neg_brier_score",
    ],
    "multiclass": [*SHARED, "roc_auc_ovo"],
    "regression": [
        "neg_root_mean_squared_error",
        "neg_mean_absolute_error",
        "neg_mean_squared_error",
        "r2",
        "neg_max_error",
    ],
}


def fitted(task):
    rng = np.random.default_rng(0)
    X = rng.integers(4, size=(200, 2))  # many tied scores
    y, classes = (
        X[:, 0] + rng.normal(size=200),
        {"binary": 2, "multiclass": 3, "regression": 0}[task],
    )
    y = np.digitize(y, [1, 2][: classes - 1]) if classes else y
    model = (LogisticRegression() if classes else LinearRegression()).fit(X, y)
    return model, X, y, predict(model, X, classes)


@pytest.mark.parametrize(
    ("task", "name"), [(task, name) for task in SCORERS for name in SCORERS[task]]
)
def test_a_metric_is_scikit_learns_in_its_natural_sign(task, name):
    model, X, y, found = fitted(task)
    metric = find_metric(name, task)
    assert metric.sign == (-1 if name.startswith("neg_") else 1)
    assert metric.sign * metric(y, found) == pytest.approx(get_scorer(name)(model, X, y), abs=1e-12)


def test_the_auc_of_many_classes_is_one_against_the_rest():
    model, X, y, found = fitted("multiclass")
    assert find_metric("roc_auc", "multiclass")(y, found) == pytest.approx(
        get_scorer("roc_auc_ovr")(model, X, y)
    )


@pytest.mark.parametrize(
    ("name", "task", "message"),
    [
        ("acuracy", "binary", "Did you mean 'accuracy'"),
        ("accuracy", "regression", "does not suit"),
        ("roc_auc", "regression", "does not suit"),
        ("rmse", "binary", "does not suit"),
        ("r2", "binary", "does not suit"),
        ("f1", "multiclass", "does not suit"),
    ],
)
def test_a_wrong_metric_is_explained(name, task, message):
    with pytest.raises(StudyError, match=message):
        find_metric(name, task)

"""Shared fits give GridSearchCV's fold scores, and really are shared."""

import numpy as np
import pytest
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import StandardScaler

from tabstudy.fitting import trees
from tabstudy.fitting.fitter import Fitter
from tabstudy.objects.imports import resolve
from tests.support import posed

SIZES = {"n_estimators": [1, 4, 9]}
LIMITS = {"max_depth": [2, 5, 30, None], "min_samples_split": [2, 3, 20], "max_features": [2, None]}
# Each has its grid, whether it takes class weights, and the most fits that one fold may need.
FAMILIES = {
    "sklearn.tree.DecisionTree": (LIMITS | {"splitter": ["best", "random"]}, True, 40),
    "sklearn.tree.ExtraTree": (LIMITS | {"min_samples_leaf": [1, 4]}, True, 40),
    "sklearn.ensemble.RandomForest": (
        SIZES | {"max_features": [1, "sqrt"], "min_samples_leaf": [1, 3, 0.1]},
        True,
        6,
    ),
    "sklearn.ensemble.ExtraTrees": (
        SIZES | {"bootstrap": [True, False], "max_depth": [4]},
        True,
        2,
    ),
    "sklearn.ensemble.GradientBoosting": (
        SIZES | {"subsample": [0.6], "n_iter_no_change": [None, 1]},
        False,
        2,
    ),
    "sklearn.ensemble.HistGradientBoosting": (
        {"max_iter": [1, 4, 9], "max_features": [0.6]},
        True,
        1,
    ),
    "lightgbm.LGBM": (
        SIZES | {"subsample": [0.7], "subsample_freq": [1], "verbose": [-1], "n_jobs": [1]},
        True,
        1,
    ),
    "sklearn.neighbors.KNeighbors": (
        {"n_neighbors": [1, 2, 5, 12], "weights": ["uniform", "distance"]},
        False,
        1,
    ),
}
CASES = {
    "binary": "roc_auc",
    "ties": "accuracy",
    "multiclass": "neg_log_loss",
    "weighted": "balanced_accuracy",
    "missing": "neg_log_loss",
    "regression": "neg_root_mean_squared_error",
}


def dataset(case):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(180, 4)) * 1.0 if case == "ties" else rng.normal(size=(180, 4))
    y = X[:, 0] - X[:, 1] + rng.normal(size=180)
    if case in ("missing", "regression"):
        X[rng.random(X.shape) < 0.1] = np.nan
    return X, y if case == "regression" else np.digitize(
        y, [-1, 1] if case == "multiclass" else [0.7]
    )


def our_scores(path, params, grid, case):
    X, y = dataset(case)
    models = {"m": {"estimator": path, "params": params, "grid": grid}}
    problem, candidates, _ = posed(X, y, models, metric=CASES[case], folds=3, seed=5)
    with Fitter(problem) as fitter:
        fits = fitter.fit(candidates["m"], range(3)).values()
    scores = [[fit.scores[0] for fit in by_fold.values()] for by_fold in fits]
    return problem.metric.sign * np.array(scores), [fold[:2] for fold in problem.folds]


def their_scores(path, params, grid, case, folds):
    model = resolve(path, "")(**params)
    if "random_state" in model.get_params():
        model.set_params(random_state=5)
    scaler = StandardScaler() if "Neighbors" in path or "svm" in path else "passthrough"
    filled = Pipeline([("impute", SimpleImputer(strategy="median")), ("scale", scaler)])
    features = FeatureUnion([("filled", filled), ("marks", MissingIndicator())])
    takes_missing = "Hist" in path or "LGBM" in path
    pipeline = Pipeline([("features", "passthrough" if takes_missing else features), ("m", model)])
    grid = {f"m__{name}": values for name, values in grid.items()}
    search = GridSearchCV(pipeline, grid, scoring=CASES[case], cv=folds, refit=False)
    results = search.fit(*dataset(case)).cv_results_
    return np.column_stack([results[f"split{fold}_test_score"] for fold in range(3)])


@pytest.mark.parametrize(
    ("family", "case"),
    [
        (family, case)
        for family in FAMILIES
        for case in CASES
        if case != "weighted" or FAMILIES[family][1]
    ],
)
def test_a_shortcut_gives_the_same_scores_from_fewer_fits(family, case, monkeypatch):
    grid, _, most_fits = FAMILIES[family]
    path = family + ("Regressor" if case == "regression" else "Classifier")
    params = {"class_weight": {0: 1, 1: 4}} if case == "weighted" else {}
    kind, method = (trees._Grower, "grow") if ".tree." in path else (resolve(path, ""), "fit")
    fit, fits = getattr(kind, method), []
    with monkeypatch.context() as patch:
        patch.setattr(kind, method, lambda *given, **named: fits.append(1) or fit(*given, **named))
        ours, folds = our_scores(path, params, grid, case)
    np.testing.assert_allclose(ours, their_scores(path, params, grid, case, folds), atol=1e-9)
    assert 0 < len(fits) <= 3 * most_fits


@pytest.mark.parametrize(
    ("path", "grid"),
    [
        ("sklearn.svm.SVC", {"C": [0.1, 10]}),
        (
            "lightgbm.LGBMClassifier",
            {"boosting_type": ["dart"], "n_estimators": [3, 40], "verbose": [-1]},
        ),
        ("sklearn.tree.DecisionTreeClassifier", {"ccp_alpha": [0.01], "max_depth": [3, None]}),
        ("sklearn.neighbors.KNeighborsClassifier", {"n_neighbors": [3, 100]}),
    ],
)
def test_the_plain_path_gives_the_same_scores(path, grid):
    ours, folds = our_scores(path, {}, grid, "binary")
    np.testing.assert_allclose(ours, their_scores(path, {}, grid, "binary", folds), atol=1e-9)

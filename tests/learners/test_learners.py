import numpy as np
import pytest
from sklearn.datasets import make_classification, make_friedman1
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.utils.estimator_checks import parametrize_with_checks

from tabstudy.learners.boosting import BoostingClassifier, BoostingRegressor
from tabstudy.learners.kernel import KernelClassifier, KernelRegressor
from tabstudy.learners.layers import Layout, Pass
from tabstudy.learners.linear import LinearClassifier, LinearRegressor
from tabstudy.learners.network import NetworkClassifier, NetworkRegressor

SMALL = {"rounds": 13, "width": 32, "committee_rows": 1}
LEARNERS = [
    BoostingClassifier(rounds=40),
    BoostingRegressor(rounds=40),
    KernelClassifier(rounds=8),
    KernelRegressor(rounds=8),
    LinearClassifier(),
    LinearRegressor(),
    NetworkClassifier(**SMALL),
    NetworkRegressor(**SMALL),
]
X, Y = make_friedman1(300, random_state=0)


@parametrize_with_checks(LEARNERS)
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: type(learner).__name__)
def test_a_watched_fit_stopped_at_a_round_is_the_plain_fit_of_that_round(learner):
    y = np.digitize(Y, [12, 16]) if hasattr(learner, "predict_proba") else Y
    watched = type(learner)(**learner.get_params())
    path = watched.fit_watching(X[:200], y[:200], X[200:], y[200:])
    rounds = list(path)[len(path) // 2]
    watched.stop_at(rounds)
    plain = type(learner)(**learner.get_params() | {"rounds": rounds}).fit(X[:200], y[:200])
    for model in (watched, plain):
        outputs = getattr(model, "predict_proba", model.predict)(X[200:])
        np.testing.assert_allclose(outputs, path[rounds], atol=1e-4)


def test_the_linear_path_is_ridge_and_logistic_regression():
    # The seventh round's penalty is 1000 / sqrt(10) ** 6 = 1.
    np.testing.assert_allclose(LinearRegressor(7).fit(X, Y).coef_[0], Ridge(1).fit(X, Y).coef_)
    for classes in (2, 3):
        data = make_classification(300, 6, n_informative=4, n_classes=classes, random_state=0)
        expected = LogisticRegression(tol=1e-8).fit(*data).predict_proba(data[0])
        np.testing.assert_allclose(
            LinearClassifier(7).fit(*data).predict_proba(data[0]), expected, atol=0.01
        )


def test_with_every_row_a_landmark_the_kernel_model_is_kernel_ridge():
    ours = KernelRegressor(rounds=3, gamma=2).fit(X, Y)
    theirs = KernelRidge(1, kernel="rbf", gamma=2 / X.var(axis=0).sum()).fit(X, Y - Y.mean())
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X) + Y.mean(), atol=0.1)


def test_the_networks_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    layout = Layout(2, 3, [5, 5], 2, np.array([0, 2]))
    flat, batch = layout.initial(rng, 2).astype(float), rng.normal(size=(2, 7, 3))
    masks = list(2.0 * rng.integers(2, size=(2, 2, 7, 5)))

    def loss(weights):
        return (Pass(layout, layout.views(weights), batch, masks).margins ** 2).sum() / 2

    forward, gradient = Pass(layout, layout.views(flat), batch, masks), np.zeros_like(flat)
    forward.backward(forward.margins, layout.views(gradient))
    expected = [(loss(flat + step) - loss(flat - step)) / 2e-6 for step in 1e-6 * np.eye(len(flat))]
    np.testing.assert_allclose(gradient, expected, atol=1e-6)

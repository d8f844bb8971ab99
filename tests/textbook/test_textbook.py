import numpy as np
import pytest
from sklearn.datasets import make_classification, make_regression
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from tabstudy.textbook.linear import LinearDescent
from tabstudy.textbook.logistic import LogisticDescent, LogisticNewton
from tabstudy.textbook.neighbours import NearestNeighbours


@parametrize_with_checks(
    [NearestNeighbours(), LinearDescent(), LogisticDescent(), LogisticNewton()]
)
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


def classes(count):
    return make_classification(
        200, 4, n_informative=4, n_redundant=0, n_classes=count, flip_y=0.1, random_state=0
    )


@pytest.mark.parametrize("learner", [LogisticDescent, LogisticNewton])
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("strength", [0.01, 1, None])
def test_logistic_regression_is_scikit_learns(learner, count, strength):
    X, y = classes(count)
    ours = learner(strength, tol=1e-8, max_epochs=5000).fit(X, y)
    theirs = LogisticRegression(C=strength or np.inf, tol=1e-10, max_iter=5000).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)
    assert ours.loss_curve_[0] == pytest.approx(np.log(count))
    assert (np.diff(ours.loss_curve_) < 1e-12).all()


def test_descent_reaches_least_squares_or_says_that_it_diverged():
    X, y = make_regression(100, 3, noise=5, bias=7, random_state=0)
    ours, theirs = LinearDescent(tol=1e-9).fit(X, y), LinearRegression().fit(X, y)
    np.testing.assert_allclose(
        [*ours.coef_[0], *ours.intercept_], [*theirs.coef_, theirs.intercept_]
    )
    with np.errstate(all="ignore"), pytest.raises(ValueError, match="Lower learning_rate"):
        LinearDescent(learning_rate=5).fit(X, y)


def test_neighbours_are_scikit_learns():
    X, y = classes(3)
    ours, theirs = (
        kind(7).fit(X[:150], y[:150]) for kind in (NearestNeighbours, KNeighborsClassifier)
    )
    np.testing.assert_allclose(ours.predict_proba(X[150:]), theirs.predict_proba(X[150:]))

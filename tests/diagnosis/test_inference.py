"""Standard errors and stepwise selection, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from tabstudy.diagnosis.inspection import coefficients
from tabstudy.learners.stepwise import StepwiseAIC
from tests.support import LINEAR, LOGISTIC, customers, posed, tuned

TABLE = customers(400).astype({"plan": "category"})
X = TABLE[["age", "noise", "plan"]]
CHURNED = 1 * (TABLE["churn"] == "yes")
NEWTON = {
    "estimator": "tabstudy.textbook.logistic.LogisticNewton",
    "params": {"C": None, "tol": 1e-10},
}
UNPENALISED = LOGISTIC | {"params": {"C": 1e12, "solver": "newton-cholesky", "tol": 1e-10}}


def table_of(X, y, model):
    return coefficients(tuned(X, y, {"m": model}).tuned.models["m"], posed(X, y, {"m": model})[0])


@pytest.mark.parametrize(
    ("y", "model", "family"),
    [
        (TABLE["spend"], LINEAR, sm.OLS),
        (CHURNED, NEWTON, sm.Logit),
        (CHURNED, UNPENALISED, sm.Logit),
    ],
)
def test_standard_errors_in_the_users_units(y, model, family):
    dummies = pd.get_dummies(X, dtype=float).drop(columns=f"plan_{TABLE['plan'].mode()[0]}")
    expected, found = family(y, sm.add_constant(dummies)).fit(disp=0), table_of(X, y, model)
    for ours, theirs in (
        ("coefficient", expected.params),
        ("std_error", expected.bse),
        ("p_value", expected.pvalues),
    ):
        np.testing.assert_allclose(found[ours], theirs, rtol=1e-4)
    if family is sm.Logit:
        np.testing.assert_allclose(found["odds_ratio"], np.exp(expected.params), rtol=1e-4)


def test_a_race_without_refits_still_gives_a_losing_model_its_standard_errors():
    y = 100 * (TABLE["age"] // 10 % 2) + TABLE["spend"] / 10
    models = {"m": LINEAR, "tree": {"estimator": "sklearn.tree.DecisionTreeRegressor"}}
    found = tuned(X, y, models, search="race", refit=False, ensemble=False).tuned
    assert found.winner.name == "tree"
    errors = coefficients(found.models["m"], posed(X, y, models)[0])["std_error"]
    np.testing.assert_allclose(errors, table_of(X, y, LINEAR)["std_error"])


def test_a_penalised_model_and_a_redundant_term_get_no_standard_error():
    assert "std_error" not in table_of(X, CHURNED, LOGISTIC)
    found = table_of(X.assign(months=X["age"] * 12), TABLE["spend"], LINEAR)
    assert found.loc[found["std_error"].isna(), "term"].tolist() == ["age", "months"]


@pytest.mark.parametrize("family", [sm.OLS, sm.Logit])
def test_stepwise_selection_ends_where_no_single_move_lowers_the_aic(family):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 8))
    X[:, 7] = X[:, 0] + X[:, 1] + rng.normal(0, 0.8, 300)  # enters first, and should leave again
    y = 2 * X[:, 0] + 2 * X[:, 1] + 0.7 * X[:, 2] + rng.logistic(size=300)
    y = 1 * (y > 0) if family is sm.Logit else y
    selector = StepwiseAIC().fit(X, y)
    chosen = selector.get_support()

    def aic(columns):
        return family(y, sm.add_constant(X[:, columns])).fit(disp=0).aic

    assert chosen[:3].all() and not chosen.all()
    assert selector.aic_ == pytest.approx(aic(chosen), abs=1e-3)
    assert all(aic(chosen ^ toggle) > aic(chosen) for toggle in np.eye(8, dtype=bool))

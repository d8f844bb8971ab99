"""The preprocessing that suits each family of model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tabstudy.features.params import Component, FeatureParams, Scale, TextParams

UNSCALED = (
    "sklearn.tree",
    "sklearn.ensemble",
    "sklearn.dummy",
    "sklearn.naive_bayes",
    "lightgbm",
    "xgboost",
    "catboost",
    "tabstudy.learners.boosting",
)
UNPENALISED = (
    "LinearRegression",
    "LogisticRegression",
    "LinearDescent",
    "LogisticDescent",
    "LogisticNewton",
)
TAKES_MISSING = ("HistGradientBoosting", "lightgbm", "xgboost", "catboost", "learners.boosting")
TAKES_WORDS = (
    "LogisticRegression",
    "Ridge",
    "SGD",
    "LinearSV",
    "MultinomialNB",
    "ComplementNB",
    "BernoulliNB",
    "learners.linear",
)


@dataclass(frozen=True)
class Recipe:
    """Candidates with equal recipes share one matrix in each fold."""

    scale: Scale
    impute: bool
    # Whether text stays a sparse column for each word, instead of being reduced by LSA.
    words: bool
    max_levels: int
    text: TextParams
    steps: tuple[Component, ...]
    # Whether a category's commonest level gets no column, so that the others are told against it.
    reference: bool = False
    # Whether the model ignores its features, as the baseline does.
    blind: bool = False

    @property
    def label(self) -> tuple[bool, bool, str]:
        """A quick stand-in for the whole, to sort by."""
        return self.words, self.impute, self.scale


def is_unpenalised(estimator: Any) -> bool:
    """Plain least squares or logistic regression, whose estimates have standard errors."""
    name, strength = type(estimator).__name__, getattr(estimator, "C", None)
    weighted = getattr(estimator, "class_weight", None) or getattr(estimator, "positive", False)
    plain = name in UNPENALISED and getattr(estimator, "fit_intercept", True) and not weighted
    return bool(
        plain and (strength is None or (isinstance(strength, int | float) and strength >= 1e8))
    )


def recipe_for(
    estimator: Any, params: FeatureParams, scale: Scale = "auto", steps: tuple[Component, ...] = ()
) -> Recipe:
    """`scale` and `steps` are one model's own, over and above the `features` section."""
    name = f"{type(estimator).__module__}.{type(estimator).__name__}"
    blind = name.startswith("sklearn.dummy.")
    steps = () if blind else (*params.steps, *steps)
    if scale == "auto":
        scale = params.scale
    if scale == "auto":
        scale = "none" if name.startswith(UNSCALED) and not steps else "standard"
    impute = bool(steps) or scale != "none" or not any(part in name for part in TAKES_MISSING)
    words = not steps and "Bayesian" not in name and any(part in name for part in TAKES_WORDS)
    return Recipe(
        scale,
        impute,
        words,
        params.max_levels,
        params.text,
        steps,
        is_unpenalised(estimator),
        blind,
    )


def plain_recipe(params: FeatureParams, scale: Scale, steps: Sequence[Component] = ()) -> Recipe:
    """A dense, complete matrix, for work that involves no model."""
    return Recipe(
        "standard" if scale == "auto" else scale,
        True,
        False,
        params.max_levels,
        params.text,
        tuple(steps),
    )

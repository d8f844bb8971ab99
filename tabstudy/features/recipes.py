"""The preprocessing that suits each family of model."""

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


def recipe_for(
    estimator: Any, params: FeatureParams, scale: Scale = "auto", steps: tuple[Component, ...] = ()
) -> Recipe:
    """`scale` and `steps` are one model's own, over and above the `features` section."""
    name = f"{type(estimator).__module__}.{type(estimator).__name__}"
    steps = (*params.steps, *steps)
    if scale == "auto":
        scale = params.scale
    if scale == "auto":
        scale = "none" if name.startswith(UNSCALED) and not steps else "standard"
    impute = bool(steps) or scale != "none" or not any(part in name for part in TAKES_MISSING)
    words = not steps and "Bayesian" not in name and any(part in name for part in TAKES_WORDS)
    return Recipe(scale, impute, words, params.max_levels, params.text, steps)


def plain_recipe(params: FeatureParams, scale: Scale = "standard") -> Recipe:
    """A dense, complete matrix, for work that involves no model."""
    return Recipe(scale, True, False, params.max_levels, params.text, ())

"""The `pca` section."""

from typing import Any

from tabstudy.core.params import Section, Several, option
from tabstudy.features.params import Scale


class PcaParams(Section):
    """Principal components of the training rows."""

    key = "pca"

    components: int = option(20, "The most components to describe and to score.", ge=2)
    columns: Several[str] = option([], "The columns to reduce. With [] the features.")
    scale: Scale = option("standard", "none, standard, minmax, robust or quantile.")
    k: int = option(2, "k-means clusters in the plane of the first two components.", ge=2)
    estimator: str | None = option(
        None, "The model scored on ever more components. With null: logistic or ridge regression."
    )
    params: dict[str, Any] = option({}, "Passed to the estimator.")
    metric: str = option("auto", "Its scorer. With auto: accuracy, or rmse for a quantity.")
    folds: int = option(5, "Its folds. The components are fitted anew in each.", ge=2)

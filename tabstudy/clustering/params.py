"""The `cluster` section."""

from typing import Annotated, Any

from pydantic import Field

from tabstudy.core.params import Section, Several, option
from tabstudy.features.params import Component, Scale


class ClusterParams(Section):
    """Clusters of the training rows, found without the target."""

    key = "cluster"

    k: int = option(3, "The number of clusters to describe.", ge=2)
    compare: Several[Annotated[int, Field(ge=2)]] = option(
        [2, 3, 4], "Numbers of clusters to draw side by side with k."
    )
    max_k: int = option(8, "The elbow and silhouette curves go up to this.", ge=2)
    estimator: str = option(
        "sklearn.cluster.KMeans",
        "Any scikit-learn clusterer or mixture. One that takes no number of clusters ignores k.",
    )
    params: dict[str, Any] = option({}, "Passed to the estimator.")
    columns: Several[str] = option([], "The columns to cluster on. With [] the features.")
    scale: Scale = option("standard", "As features.scale.")
    steps: list[Component] = option(
        [], "Transformers to run first, as in features.steps: a reduction, say."
    )
    compare_with: str | None = option(
        None, "The column to set the clusters beside. With null the target."
    )
    examples: int = option(5, "Rows nearest to each centre, to list.", ge=0)

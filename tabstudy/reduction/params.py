"""The `pca` section."""

from typing import Annotated, Literal

from pydantic import Field

from tabstudy.core.params import Section, Several, option
from tabstudy.features.params import Component, Scale

Method = Literal["pca", "svd", "isomap", "gaussian", "sparse", "autoencoder"]
LABELS = {
    "pca": "PCA",
    "svd": "truncated SVD",
    "isomap": "Isomap",
    "tsne": "t-SNE",
    "gaussian": "Gaussian projection",
    "sparse": "sparse projection",
    "autoencoder": "autoencoder",
}


class PcaParams(Section):
    """Principal components of the training rows, and other ways to fewer dimensions."""

    key = "pca"

    components: int = option(20, "The most principal components to describe.", ge=2)
    columns: Several[str] = option([], "The columns to reduce. With [] the features.")
    scale: Scale = option("standard", "As features.scale.")
    plane: Literal[Method, "tsne"] = option(
        "pca", "How the plane is drawn: tsne, or any of the methods below."
    )
    colour_by: str | None = option(None, "The column that colours it. With null the target.")
    k: int = option(2, "k-means clusters in the plane.", ge=2)
    methods: Several[Method] = option(
        ["pca"],
        "Compared by reconstruction and by model score: pca, svd, isomap, autoencoder, and the "
        "random projections gaussian and sparse.",
    )
    dimensions: Several[Annotated[int, Field(ge=1)]] = option(
        [], "Where they are compared. With [] at 1 to `components`."
    )
    noise: float = option(
        0.2, "The share of cells that the autoencoder learns to restore.", ge=0, lt=1
    )
    models: list[Component] = option(
        [], "Each {estimator: PATH, params: {}}. With [] logistic or ridge regression."
    )
    metric: str = option("auto", "As tune.metric. With auto: accuracy, or rmse for a quantity.")
    folds: int = option(5, "Each reduction is fitted anew in each fold.", ge=2)

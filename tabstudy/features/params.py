"""The `features` section."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import field_validator

from tabstudy.core.errors import params_error, require_columns
from tabstudy.core.params import Options, Section, Several, compiled, option

Scale = Literal["auto", "none", "standard", "minmax", "shared", "robust", "quantile"]


class Component(Options):
    """Any object that follows scikit-learn's conventions."""

    estimator: str = option(..., "Its import path.")
    params: dict[str, Any] = option({}, "Passed to it.")


class TextParams(Options):
    weighting: Literal["tfidf", "counts"] = option("tfidf", "tfidf or counts.")
    components: int = option(
        50, "LSA dimensions. Linear models and multinomial Bayes get every word instead.", ge=1
    )
    stop_words: Literal["english"] | None = option(None, "english leaves out its commonest words.")
    pattern: str = option(r"\b\w\w+\b", "The regular expression for a word, in lower-case text.")
    min_documents: int = option(2, "A word must be in this many rows.", ge=1)
    max_share: float = option(1.0, "A word may be in at most this share of rows.", gt=0, le=1)

    @field_validator("pattern")
    @classmethod
    def _check(cls, pattern: str) -> str:
        if compiled(pattern).groups > 1:
            raise ValueError("it may have at most one (group).")
        return pattern


class FeatureParams(Section):
    """What the models see. Whatever is learned from it is fitted inside each fold."""

    key = "features"

    use: Several[str] = option([], "The feature columns, in order. With [] all but the target.")
    exclude: Several[str] = option([], "Columns to leave out.")
    scale: Scale = option(
        "auto",
        "none, standard, minmax, robust, quantile, or shared (one divisor for all, as pixels "
        "need). With auto: none for trees, standard for most others.",
    )
    max_levels: int = option(
        32,
        "A category gets a column for each of its commonest levels, up to this many. One with "
        "more is also encoded by its target mean.",
        ge=2,
    )
    text: TextParams = option(TextParams(), "Free text.")
    steps: list[Component] = option(
        [],
        """scikit-learn transformers to run before each model. In place of [], write lines like:
  - {estimator: sklearn.feature_selection.SelectKBest, params: {k: 5}}""",
    )


def feature_names(columns: Iterable[str], target: str, params: FeatureParams) -> list[str]:
    columns = list(columns)
    require_columns("features.use", params.use, columns)
    require_columns("features.exclude", params.exclude, columns)
    if target in params.use:
        raise params_error("features.use", f"{target!r} is the target, so it cannot be a feature.")
    left_out = {target, *params.exclude}
    names = [name for name in dict.fromkeys(params.use or columns) if name not in left_out]
    if not names:
        raise params_error("features.exclude", "no column is left to predict from.")
    return names


def chosen_names(
    key: str, chosen: list[str], columns: Iterable[str], target: str, params: FeatureParams
) -> list[str]:
    """The columns that another section lists under `key`, or else the features."""
    columns = list(columns)
    require_columns(key, chosen, columns)
    if target in chosen:
        raise params_error(key, f"{target!r} is the target, which is shown beside these anyway.")
    return list(dict.fromkeys(chosen)) or feature_names(columns, target, params)

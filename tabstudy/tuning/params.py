"""The `tune` section."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from tabstudy.core.errors import suggest
from tabstudy.core.params import Options, Section, Several, option
from tabstudy.features.params import Component, Scale
from tabstudy.scoring.names import BASELINE, ENSEMBLE


class Range(Options):
    """The values that a random search or a race draws from."""

    low: float = option(..., "The least.")
    high: float = option(..., "The most.")
    scale: Literal["linear", "log", "integer"] = option("linear", "How the draws are spread.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.low >= self.high or (self.scale == "log" and self.low <= 0):
            raise ValueError("low must be below high and, on a log scale, above 0.")
        return self


Values = Annotated[
    Annotated[Range, Tag("[range]")] | Annotated[Several[Any], Field(min_length=1), Tag("[list]")],
    Discriminator(lambda given: "[range]" if isinstance(given, dict | Range) else "[list]"),
]


class ModelSpec(Component):
    """One model of the search."""

    grid: dict[str, Values] = option({}, "The params to search, each with its values.")
    scale: Scale = option("auto", "Its own features.scale.")
    steps: list[Component] = option([], "Transformers of its own, after features.steps.")
    effort: int = option(1, "The least tune.effort at which it runs.", ge=1)


class TuneParams(Section):
    """The search for the best model, by cross-validation on the training rows."""

    key = "tune"

    metric: str = option(
        "auto",
        "Any scikit-learn scorer, or rmse, mae, log_loss or error_rate. With auto: roc_auc for two "
        "classes, log_loss for more, rmse for a quantity.",
    )
    folds: int = option(
        5, "The folds of the cross-validation. Fewer where a class or the groups are too few.", ge=2
    )
    repeats: int = option(1, "Repeats of the folds, shuffled anew. Steadies a small table.", ge=1)
    search: Literal["grid", "random", "race"] = option(
        "grid",
        "grid tries every point; random draws points; race drops a candidate as soon as its "
        "folds show it to be behind.",
    )
    trials: int = option(30, "Points drawn for each model, by random or from ranges.", ge=1)
    ensemble: bool = option(False, "Whether a weighted ensemble of the models may win.")
    refit: bool = option(
        True,
        "With false, a model without a grid is the average of its fold models, not a refit on all "
        "training rows. A split by time always refits, and so does an unpenalised model.",
    )
    effort: int = option(
        2, "1, 2 or 3: trades time for accuracy. Models marked with a higher effort sit out.", ge=1
    )
    use: Several[str] = option([], "The models to run. With [] all of them, up to that effort.")
    models: dict[str, ModelSpec] = option(
        {},
        """Each has an `estimator` (any scikit-learn one, by import path), fixed `params`, and a
`grid` of lists or of ranges such as {low: 0.01, high: 10, scale: log}. It may have its
own `scale` and `steps`. DVC cannot see 1 change to 1.0: for all features write null.""",
    )

    @field_validator("models")
    @classmethod
    def _check_names(cls, models: dict[str, ModelSpec]) -> dict[str, ModelSpec]:
        if taken := sorted({BASELINE, ENSEMBLE} & set(models)):
            raise ValueError(f"the name {taken[0]!r} is taken. Choose another.")
        return models

    @model_validator(mode="after")
    def _check_use(self) -> Self:
        for name in self.use:
            if name not in self.models:
                raise ValueError(f"use: no model {name!r}. {suggest(name, self.models)}")
        return self

    @property
    def chosen(self) -> dict[str, ModelSpec]:
        """In order of name, since DVC cannot see keys change their order."""
        within = [name for name, spec in self.models.items() if spec.effort <= self.effort]
        return {name: self.models[name] for name in sorted(self.use or within)}

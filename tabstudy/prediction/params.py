"""The `predict` section."""

from tabstudy.core.params import Section, option


class PredictParams(Section):
    """Predictions for the unlabelled rows, in data/predictions.csv."""

    key = "predict"

    compare_with: str | None = option(None, "A number column to draw the predictions against.")

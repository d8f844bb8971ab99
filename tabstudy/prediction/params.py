"""The `predict` section."""

from tabstudy.core.errors import require_columns
from tabstudy.core.params import Section, option


class PredictParams(Section):
    """Predictions for the unlabelled rows, in data/predictions.csv."""

    key = "predict"

    compare_with: str | None = option(None, "A number column to draw the predictions against.")

    def check_among(self, numbers: list[str]) -> None:
        chosen = [] if self.compare_with is None else [self.compare_with]
        require_columns("predict.compare_with", chosen, numbers, "the source's number columns")

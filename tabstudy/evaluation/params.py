"""The `evaluate` section."""

from typing import Annotated, Literal

from pydantic import Field

from tabstudy.core.errors import params_error
from tabstudy.core.params import Section, option


class EvaluateParams(Section):
    """How predictions become decisions. Chosen on out-of-fold predictions; nothing is refitted."""

    key = "evaluate"

    threshold: Annotated[float, Field(ge=0, le=1)] | Literal["roc", "f1", "recall", "cost"] = (
        option(
            0.5,
            "Of two classes, the positive is predicted above this probability. Or the rule that "
            "chooses it: roc (most recall plus specificity), f1, recall or cost.",
        )
    )
    recall: float = option(0.9, "The recall that the recall rule must reach.", gt=0, le=1)
    false_positive_cost: float = option(1.0, "For the cost rule: a false alarm.", ge=0)
    false_negative_cost: float = option(1.0, "For the cost rule: a missed case.", ge=0)
    coverage: float = option(
        0.9, "The share of true values that a regression's intervals should hold.", gt=0, lt=1
    )

    def check_suits(self, task: str) -> None:
        if task != "binary" and self.threshold != 0.5:
            raise params_error(
                "evaluate.threshold", "a threshold needs two classes. Set it to 0.5."
            )

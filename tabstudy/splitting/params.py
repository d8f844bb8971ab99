"""The `split` section."""

from typing import Literal, Self

from pydantic import model_validator

from tabstudy.core.params import Section, Several, option


class SplitParams(Section):
    """How test rows are held out. The tuning folds follow the same groups or time."""

    key = "split"

    method: Literal["auto", "stratified", "plain", "group", "time"] = option(
        "auto",
        "stratified, group, time, or plain (scikit-learn's train_test_split, the only method that "
        "lets copies of a row part). With auto: time or group if named below, else stratified.",
    )
    test_size: float = option(
        0.2,
        "The share held out. With 0 every row trains, and evaluate reports out-of-fold results.",
        ge=0,
        lt=1,
    )
    group: Several[str] = option([], "Columns that name an entity, whose rows stay together.")
    time: str | None = option(None, "A date or number column. The newest rows are the test.")

    @property
    def by(self) -> str:
        if self.method != "auto":
            return self.method
        return "time" if self.time else "group" if self.group else "stratified"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.method in ("group", "time") and not getattr(self, self.method):
            raise ValueError(f"the {self.method} method needs a column in split.{self.method}.")
        if self.method == "auto" and self.group and self.time:
            raise ValueError("both group and time are named. Choose one in split.method.")
        return self

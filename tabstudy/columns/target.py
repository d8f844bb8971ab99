"""What is predicted: the column, the task and the classes."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from tabstudy.core.errors import StudyError
from tabstudy.core.text import listing

Task = Literal["binary", "multiclass", "regression"]


@dataclass
class Target:
    """Models see classes as their positions in `classes`. The positive one of two is the last."""

    column: str
    task: Task
    classes: list[Any]

    @property
    def names(self) -> list[str]:
        return [str(label) for label in self.classes]

    def encode(self, table: pd.DataFrame) -> np.ndarray:
        values = table[self.column]
        if not self.classes:
            return values.to_numpy(dtype=np.float64)
        codes = pd.Index(self.classes, dtype=object).get_indexer(pd.Index(values, dtype=object))
        if (codes < 0).any():
            raise StudyError(
                f"Column {self.column!r} holds {listing(values[codes < 0].unique())}, "
                f"but the study's classes are {listing(self.classes)}."
            )
        return codes

    def decode(self, codes: np.ndarray) -> np.ndarray:
        if not self.classes:
            return codes
        text = isinstance(self.classes[0], str)
        return np.asarray(self.classes, dtype=object if text else None)[codes]

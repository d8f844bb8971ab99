"""The `images` section, for tables whose number columns are pixels."""

import math

import numpy as np
import pandas as pd
from pydantic import field_validator

from tabstudy.columns.kinds import as_floats, columns_of
from tabstudy.core.errors import params_error
from tabstudy.core.params import Section, option


class ImageParams(Section):
    """For features that are pixels: galleries of rows, centres, components and mistakes."""

    key = "images"

    shape: list[int] = option([], "[height, width], or [height, width, 3] for colour.")

    @field_validator("shape")
    @classmethod
    def _check(cls, shape: list[int]) -> list[int]:
        if shape and (len(shape) < 2 or shape[2:] not in ([], [3]) or min(shape) < 1):
            raise ValueError("must be [], [height, width] or [height, width, 3].")
        return shape

    def pictures(self, pixels: np.ndarray) -> np.ndarray:
        if pixels.shape[1] != math.prod(self.shape):
            raise params_error(
                "images.shape",
                f"{self.shape} needs {math.prod(self.shape)} number columns, but there are "
                f"{pixels.shape[1]}. Keep every pixel, and nothing else, among the features.",
            )
        return pixels.reshape(-1, *self.shape)

    def pictures_of(self, table: pd.DataFrame) -> np.ndarray:
        return self.pictures(as_floats(table[columns_of(table, "number")]))

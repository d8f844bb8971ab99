"""The object in models/model.joblib: raw columns in, predictions out."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import sklearn

from tabstudy.cleaning.replay import plan_replay, replay
from tabstudy.cleaning.steps import BaseStep
from tabstudy.columns.target import Target
from tabstudy.core.errors import StudyError
from tabstudy.prediction.drift import Profile, drift_warnings
from tabstudy.prediction.predictor import Predictor
from tabstudy.reading.cells import Cells, from_frame
from tabstudy.reading.columns import Strays
from tabstudy.reading.schema import Schema
from tabstudy.reading.tables import conform_table
from tabstudy.scoring.predictions import Prediction

FORMAT_VERSION = 2


def check_versions(format_version: int, versions: Mapping[str, str]) -> None:
    if format_version > FORMAT_VERSION:
        raise StudyError(f"This model needs tabstudy {versions['tabstudy']} or later.")
    if (wanted := versions["scikit-learn"]) != sklearn.__version__:
        raise StudyError(
            f"This model was saved under scikit-learn {wanted}, and could predict otherwise under "
            f"the installed {sklearn.__version__}. Run `pip install scikit-learn=={wanted}`, or "
            "train it again with `tabstudy upgrade` and `dvc repro`."
        )


@dataclass(repr=False)
class Model:
    # These two stay first, where `load_model` reads them without unpickling the rest.
    format_version: int
    versions: dict[str, str]
    schema: Schema
    steps: list[BaseStep]
    target: Target
    predictor: Predictor
    metric: str
    # The trivial prediction, as one row.
    baseline: Prediction
    threshold: float
    # A regression's interval is the prediction plus or minus this.
    margin: float
    profiles: dict[str, Profile]
    identifiers: list[str]
    groups: list[str]
    # An interval goes no lower, unless its prediction does.
    floor: float = -np.inf
    # A hash of each training row's features and target.
    learned: bytes = b""

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_versions(state["format_version"], state["versions"])
        vars(self).update(state)

    def __repr__(self) -> str:
        return f"<tabstudy model: {self.predictor.name}, predicting {self.target.column!r}>"

    @property
    def classes_(self) -> np.ndarray:
        """The labels of `predict_proba`'s columns. Of two, the positive class is the second."""
        return self.target.decode(np.arange(len(self.target.classes)))

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.target.decode(self._from_frame(frame).point)

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        if not self.target.classes:
            raise TypeError("A regression has no probabilities. Use predict or predict_interval.")
        return self._from_frame(frame).outputs

    def predict_interval(self, frame: pd.DataFrame) -> np.ndarray:
        """The lower and upper bound for each row."""
        if self.target.classes:
            raise TypeError("A classifier has no intervals. Use predict or predict_proba.")
        return self.bounds(self.predict(frame))

    def bounds(self, values: np.ndarray) -> np.ndarray:
        lower = np.maximum(values - self.margin, np.minimum(values, self.floor))
        return np.column_stack([lower, values + self.margin])

    def coverage(self, y: np.ndarray, values: np.ndarray) -> float:
        """The share of true values inside the intervals of these predictions."""
        lower, upper = self.bounds(values).T
        return float(np.mean((lower <= y) & (y <= upper)))

    def inputs(self, wanted: list[str], *, conditions: bool = False) -> list[str]:
        """The raw columns that the wanted ones are made from."""
        needed = plan_replay(self.steps, wanted, conditions=conditions)[1]
        return [name for name in self.schema.names if name in needed]

    def cleaned(
        self, cells: Cells, wanted: list[str], source: str, *, conditions: bool = False
    ) -> tuple[pd.DataFrame, list[Strays]]:
        """Read and clean new rows as the study's were."""
        inputs = self.inputs(wanted, conditions=conditions)
        cells.require(inputs, source)
        raw, strays = conform_table(cells, self.schema, inputs)
        return replay(plan_replay(self.steps, wanted, conditions=conditions)[0], raw), strays

    def decide(self, found: Prediction) -> Prediction:
        return found.decided(self.threshold)

    def _from_frame(self, frame: pd.DataFrame) -> Prediction:
        table, strays = self.cleaned(from_frame(frame), self.predictor.features, "The data frame")
        for note in [*map(str, strays), *drift_warnings(self.profiles, table)]:
            warnings.warn(note, stacklevel=3)
        return self.decide(self.predictor.predict(table))

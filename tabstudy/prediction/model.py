"""The object in models/model.joblib: raw columns in, predictions out."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tabstudy.cleaning.replay import plan_replay, replay
from tabstudy.cleaning.steps import BaseStep
from tabstudy.columns.target import Target
from tabstudy.prediction.drift import Profile, drift_warnings
from tabstudy.prediction.predictor import Predictor
from tabstudy.reading.cells import Cells, from_frame
from tabstudy.reading.schema import Schema
from tabstudy.reading.tables import conform_table
from tabstudy.scoring.predictions import Prediction

FORMAT_VERSION = 1


@dataclass(repr=False)
class Model:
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
        return values[:, None] + [-self.margin, self.margin]

    def cleaned(
        self, cells: Cells, wanted: list[str], source: str, *, conditions: bool = False
    ) -> tuple[pd.DataFrame, list[str]]:
        """Make the wanted columns from just the raw ones that they need, with any notes."""
        plan, needed = plan_replay(self.steps, wanted, conditions=conditions)
        inputs = [name for name in self.schema.names if name in needed]
        cells.require(inputs, source)
        raw, notes = conform_table(cells, self.schema, inputs)
        return replay(plan, raw), notes

    def prepare(self, cells: Cells, source: str) -> tuple[pd.DataFrame, list[str]]:
        """Read and clean new rows as the study's were, with warnings about them."""
        table, notes = self.cleaned(cells, self.predictor.features, source)
        return table, notes + drift_warnings(self.profiles, table)

    def decide(self, found: Prediction) -> Prediction:
        if self.threshold == 0.5:
            return found
        return Prediction((found.outputs[:, 1] > self.threshold).astype(np.int64), found.proba)

    def _from_frame(self, frame: pd.DataFrame) -> Prediction:
        table, notes = self.prepare(from_frame(frame), "The data frame")
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return self.decide(self.predictor.predict(table))

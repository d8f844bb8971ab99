"""The rows and folds that candidates are fitted on, and the candidates themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.features.preprocessor import Matrix, Preprocessor, Texts
from tabstudy.features.recipes import Recipe, is_unpenalised
from tabstudy.objects.imports import build
from tabstudy.scoring.metrics import Metric
from tabstudy.splitting.folds import Fold

MOST_KEPT_CELLS = 10_000_000


@dataclass(frozen=True, eq=False)
class Candidate:
    """One model at one point of its grid. `params` holds the point's values too."""

    model: str
    estimator: str
    params: dict[str, Any]
    recipe: Recipe
    point: dict[str, Any] = field(default_factory=dict)
    # Whether a learner with rounds may watch the validation rows to find where to stop.
    watched: bool = True
    # Whether each fold's fitted model is wanted, beside its predictions.
    kept: bool = False

    def build(self, seed: int) -> Any:
        return build(self.estimator, self.params, seed, f"tune.models.{self.model}")

    @property
    def is_for_inference(self) -> bool:
        """An unpenalised model is wanted for its standard errors, whether or not it wins."""
        return is_unpenalised(self.build(seed=0))

    def stopped_at(self, rounds: int) -> "Candidate":
        params = self.params | {"rounds": rounds} if rounds else self.params
        return replace(self, params=params, watched=False)


class Matrices(NamedTuple):
    preprocessor: Preprocessor
    X: Matrix
    y: np.ndarray
    valid_X: Matrix
    valid_y: np.ndarray
    # The number of classes, or 0 for regression.
    classes: int

    @property
    def present(self) -> np.ndarray:
        """The classes that the training rows hold."""
        return np.flatnonzero(np.bincount(self.y)) if self.classes else self.y[:0]


@dataclass
class Problem:
    features: pd.DataFrame
    y: np.ndarray
    target: Target
    folds: list[Fold]
    metric: Metric
    seed: int
    _ready: dict[tuple[int, str], Matrices] = field(default_factory=dict, init=False, repr=False)
    _texts: dict[int, Texts] = field(default_factory=dict, init=False, repr=False)

    @property
    def held_ratio(self) -> float:
        """Validation rows over training rows."""
        return float(np.mean([len(fold.valid) / len(fold.train) for fold in self.folds]))

    def on_folds(self, folds: Sequence[Fold]) -> "Problem":
        """The same problem with other folds, and only the rows that they use."""
        used = np.zeros(len(self.y), dtype=bool)
        for fold in folds:
            used[fold.train] = used[fold.valid] = True
        place = used.cumsum() - 1
        moved = [Fold(place[fold.train], place[fold.valid], fold.repeat) for fold in folds]
        return replace(self, features=self.features[used], y=self.y[used], folds=moved)

    def matrices(self, fold: int, recipe: Recipe) -> Matrices:
        """Work goes fold by fold, so only the latest fold's matrices are kept, or the last one."""
        key = (fold, repr(recipe))
        if key not in self._ready:
            features = self.features.iloc[:, :0] if recipe.blind else self.features
            self._ready = {
                seen: found
                for seen, found in self._ready.items()
                if seen[0] == fold and found.X.size <= MOST_KEPT_CELLS
            }
            self._texts = {fold: self._texts.get(fold, {})}
            train, valid, _ = self.folds[fold]
            preprocessor = Preprocessor(recipe, self.target.task, self.seed, self.target.names)
            X = preprocessor.fit_transform(features.iloc[train], self.y[train], self._texts[fold])
            valid_X = preprocessor.transform(features.iloc[valid]) if len(valid) else X[:0]
            self._ready[key] = Matrices(
                preprocessor, X, self.y[train], valid_X, self.y[valid], len(self.target.classes)
            )
        return self._ready[key]

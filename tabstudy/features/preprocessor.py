"""Turn a table's columns into the matrix that a model takes."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from tabstudy.columns.kinds import as_floats, columns_of
from tabstudy.columns.target import Task
from tabstudy.features.categorical import CategoryEncoder
from tabstudy.features.numeric import DATE_PARTS, Imputer, Scaler, calendar_parts
from tabstudy.features.recipes import Recipe
from tabstudy.features.text import TextEncoder
from tabstudy.objects.imports import build

# With more number columns than this, it pays to forget those that a selector drops.
WIDE = 100
Matrix = Any  # a NumPy array or, with a column for each word, a SciPy sparse matrix
Texts = dict[str, tuple[TextEncoder, Matrix]]


class Preprocessor(TransformerMixin, BaseEstimator):
    """The matrix holds the scaled numbers first, then 0/1 columns, then text.

    `names_` labels its columns, and `sources_` gives the table's column behind each.
    """

    # The classes' names, for `names_`.
    classes: Sequence[str] = ()

    def __init__(
        self, recipe: Recipe, task: Task | None, seed: int, classes: Sequence[str] = ()
    ) -> None:
        self.recipe = recipe
        self.task = task
        self.seed = seed
        self.classes = classes

    def fit(self, table: pd.DataFrame, y: np.ndarray | None = None) -> Self:
        self.fit_transform(table, y)
        return self

    def fit_transform(
        self, table: pd.DataFrame, y: np.ndarray | None = None, texts: Texts | None = None
    ) -> Matrix:
        """`texts` keeps the encoded text of these rows, for the next recipe that wants it."""
        recipe, texts = self.recipe, {} if texts is None else texts
        self.numbers_, self.dates_ = columns_of(table, "number"), columns_of(table, "date")
        self.categories_ = {
            name: CategoryEncoder(table[name], recipe.max_levels, reference=recipe.reference)
            for name in columns_of(table, "category")
        }
        keys = {name: repr((name, recipe.text, recipe.words)) for name in columns_of(table, "text")}
        for name, key in keys.items():
            if key not in texts:
                encoder = TextEncoder(recipe.text, words=recipe.words, seed=self.seed)
                texts[key] = encoder, encoder.fit_transform(table[name])
        self.texts_ = {name: texts[key][0] for name, key in keys.items()}
        codes = self._codes(table)
        summaries = {
            name: encoder.fit_summaries(codes[name], y, self.task, self.seed)
            for name, encoder in self.categories_.items()
        }
        numbers = self._numbers(table, list(summaries.values()))
        self.imputer_ = Imputer(numbers) if recipe.impute else None
        numbers, marks = self._impute(numbers)
        self.scaler_ = Scaler(numbers, recipe.scale)
        matrix = self._join(numbers, marks, codes, [texts[key][1] for key in keys.values()])
        self._name_columns()
        self.steps_ = []
        for component in recipe.steps:
            step = build(component.estimator, component.params, self.seed, "features.steps")
            matrix = step.fit_transform(matrix, y)
            if not matrix.shape[1]:
                raise ValueError(f"The step {type(step).__name__} keeps no column.")
            self.steps_.append(step)
            self._rename_columns(step, matrix.shape[1])
        if self.imputer_ and self.steps_ and _selects(self.steps_[0]) and len(self.numbers_) > WIDE:
            self._forget_unselected(self.imputer_)
        return matrix

    def transform(self, table: pd.DataFrame) -> Matrix:
        codes = self._codes(table)
        summaries = [encoder.summaries(codes[name]) for name, encoder in self.categories_.items()]
        numbers, marks = self._impute(self._numbers(table, summaries))
        words = [encoder.transform(table[name]) for name, encoder in self.texts_.items()]
        matrix = self._join(numbers, marks, codes, words)
        for step in self.steps_:
            matrix = step.transform(matrix)
        return matrix

    def original_units(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Each matrix column is (value - centre) / spread. None where that does not hold."""
        if not self.scaler_.is_affine or not all(map(_selects, self.steps_)):
            return None
        centre, spread = self.scaler_.centre, self.scaler_.spread
        rest = (self.steps_[0].n_features_in_ if self.steps_ else len(self.names_)) - len(centre)
        centre, spread = np.append(centre, np.zeros(rest)), np.append(spread, np.ones(rest))
        for step in self.steps_:
            centre, spread = centre[step.get_support()], spread[step.get_support()]
        return centre, spread

    def _forget_unselected(self, imputer: Imputer) -> None:
        """New rows of a wide table then cost no more than its selected columns."""
        support, scaled = self.steps_[0].get_support(), len(imputer.medians)
        marks = slice(scaled, scaled + len(imputer.marked))
        needed = support[:scaled].copy()
        needed[imputer.marked[support[marks]]] = needed[len(self.numbers_) :] = True
        made = np.ones_like(support)
        made[:scaled], made[marks] = needed, needed[imputer.marked]
        self.numbers_ = list(compress(self.numbers_, needed))
        imputer.keep(needed)
        self.scaler_.keep(needed)
        self.steps_[0] = Picked(support[made])

    def _codes(self, table: pd.DataFrame) -> dict[str, np.ndarray]:
        return {name: encoder.codes(table[name]) for name, encoder in self.categories_.items()}

    def _numbers(self, table: pd.DataFrame, summaries: list[np.ndarray]) -> np.ndarray:
        dates = [calendar_parts(table[name]) for name in self.dates_]
        return np.ascontiguousarray(
            np.hstack([as_floats(table[self.numbers_]), *dates, *summaries])
        )

    def _impute(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.imputer_.transform(numbers) if self.imputer_ else (numbers, numbers[:, :0])

    def _join(
        self, numbers: np.ndarray, marks: np.ndarray, codes: dict[str, np.ndarray], words: list[Any]
    ) -> Matrix:
        levels = [encoder.indicators(codes[name]) for name, encoder in self.categories_.items()]
        dense = np.hstack([self.scaler_.transform(numbers), marks, *levels])
        if not dense.shape[1] + sum(block.shape[1] for block in words):
            return np.zeros((len(dense), 1))  # models refuse a matrix with no columns
        if any(map(sparse.issparse, words)):
            return sparse.hstack([sparse.csr_matrix(block) for block in [dense, *words]], "csr")
        return np.ascontiguousarray(np.hstack([dense, *words]) if words else dense)

    def _name_columns(self) -> None:
        found = [(name, name) for name in self.numbers_]
        found += [(name, f"{name} ({part})") for name in self.dates_ for part in DATE_PARTS]
        for name, encoder in self.categories_.items():
            found += [(name, f"{name} ({part})") for part in encoder.summary_names(self.classes)]
        marked = self.imputer_.marked if self.imputer_ else np.arange(0)
        found += [(found[at][0], f"{found[at][1]} is missing") for at in marked]
        for name, encoder in self.categories_.items():
            found += [(name, f"{name} = {level}") for level in encoder.levels[: encoder.shown]]
        for name, text in self.texts_.items():
            found += [(name, f"{name}: {word}") for word in text.names]
        found = found or [("(nothing)", "(nothing)")]
        self.sources_, self.names_ = [pair[0] for pair in found], [pair[1] for pair in found]

    def _rename_columns(self, step: Any, width: int) -> None:
        if _selects(step):
            kept = np.flatnonzero(step.get_support())
            self.sources_ = [self.sources_[at] for at in kept]
            self.names_ = [self.names_[at] for at in kept]
        elif not isinstance(step, OneToOneFeatureMixin):
            self.sources_ = self.names_ = [f"{type(step).__name__} {at + 1}" for at in range(width)]


class Picked:
    """What is left of a fitted selector."""

    def __init__(self, support: np.ndarray) -> None:
        self.support, self.n_features_in_ = support, len(support)

    def get_support(self) -> np.ndarray:
        return self.support

    def transform(self, matrix: Matrix) -> Matrix:
        return matrix[:, self.support]


def _selects(step: Any) -> bool:
    return hasattr(step, "get_support")

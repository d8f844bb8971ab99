"""Gradient-boosted trees, by LightGBM."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils import Tags

from tabstudy.learners.base import RoundClassifier, RoundLearner, RoundRegressor, checkpoints

# On k times so many rows, one tree does the work of sqrt(k) rounds: less noise allows longer steps.
PLAIN_ROWS, MOST_PACE, LONGEST_STEP = 50_000, 3.0, 0.4
UNPACED_ROUNDS = 12


class _Boosting(RoundLearner):
    def __init__(
        self,
        rounds: int = 1000,
        learning_rate: float = 0.07,
        num_leaves: int = 40,
        min_data_in_leaf: int = 8,
        feature_fraction: float = 0.6,
        bagging_fraction: float = 0.8,
        lambda_l2: float = 1.0,
        max_bin: int = 255,
        extra_trees: bool = False,
        random_state: int = 0,
    ) -> None:
        self.rounds = rounds
        self.learning_rate = learning_rate
        self.num_leaves = num_leaves
        self.min_data_in_leaf = min_data_in_leaf
        self.feature_fraction = feature_fraction
        self.bagging_fraction = bagging_fraction
        self.lambda_l2 = lambda_l2
        self.max_bin = max_bin
        self.extra_trees = extra_trees
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _settings(self, rows: int, outputs: int) -> dict[str, Any]:
        settings = self.get_params()
        del settings["rounds"]
        objective = "binary" if outputs == 1 else "multiclass"
        return settings | {
            "objective": objective if is_classifier(self) else "l2",
            "num_class": outputs,
            "learning_rate": self.learning_rate * self.pace_,
            "min_data_in_leaf": min(self.min_data_in_leaf, max(1, rows // 20)),
            "min_data_in_bin": 1 if rows < 200 else 3,
            "bagging_freq": 1 if rows >= 20 else 0,
            "metric": "None",
            "num_threads": 1,
            "force_col_wise": rows < 2000,
            "force_row_wise": rows >= 2000,
            "deterministic": True,
            "verbose": -1,
        }

    def _train(self, X: Any, targets: np.ndarray, watched: Any) -> Iterator[tuple[int, Any]]:
        import lightgbm

        rows, outputs = targets.shape
        pace = min(math.sqrt(rows / PLAIN_ROWS), MOST_PACE, LONGEST_STEP / self.learning_rate)
        self.pace_ = max(pace, 1.0)
        settings = self._settings(rows, outputs)
        labels = targets[:, 0] if outputs == 1 else targets.argmax(axis=1)
        data = lightgbm.Dataset(X, labels, params=settings)
        self.booster_ = booster = lightgbm.Booster(settings, data)
        if watched is not None:
            # LightGBM then keeps the watched rows' margins up to date, tree by tree.
            booster.add_valid(data.create_valid(watched, np.zeros(len(watched))), "watched")
        done, margins = 0, None
        first = min(self.rounds, max(1, round(0.5 / self.learning_rate)))
        for rounds in sorted({max(first, found) for found in checkpoints(self.rounds)}):
            for _ in range(self._trees(rounds) - done):
                booster.update()
            done = self._trees(rounds)
            if watched is not None:
                margins = self._watched_margins()
            yield rounds, margins

    def _trees(self, rounds: int) -> int:
        """Each checkpoint must add a tree, or a watched fit would seem to have stalled."""
        return min(rounds, UNPACED_ROUNDS + math.ceil((rounds - UNPACED_ROUNDS) / self.pace_))

    def _watched_margins(self) -> np.ndarray:
        seen = []

        def keep(outputs: np.ndarray, _: Any) -> list[Any]:
            seen.append(outputs.copy())
            return []

        self.booster_.eval_valid(keep)
        found = seen[0].reshape(len(seen[0]), -1)
        if not is_classifier(self):
            return found
        logs = np.log(np.maximum(found, 1e-300))
        return logs if found.shape[1] > 1 else logs - np.log(np.maximum(1 - found, 1e-300))

    def stop_at(self, rounds: int) -> None:
        self.booster_.model_from_string(
            self.booster_.model_to_string(num_iteration=self._trees(rounds))
        )
        self.booster_.free_dataset()

    def _margins(self, X: Any) -> np.ndarray:
        return np.reshape(self.booster_.predict(X, raw_score=True, num_threads=1), (len(X), -1))

    @property
    def feature_importances_(self) -> np.ndarray:
        gains = self.booster_.feature_importance("gain")
        return gains / (gains.sum() or 1)


class BoostingClassifier(RoundClassifier, _Boosting):
    """A round adds one tree for each margin."""


class BoostingRegressor(RoundRegressor, _Boosting):
    """A round adds one tree."""

"""The textbook learners beside scikit-learn's. They are written to be read, not to be fast."""

import timeit
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.harness import show
from tabstudy.core.workers import use_one_thread
from tabstudy.textbook.linear import LinearDescent
from tabstudy.textbook.logistic import LogisticDescent, LogisticNewton
from tabstudy.textbook.neighbours import NearestNeighbours

PAIRS = [
    (NearestNeighbours(), KNeighborsClassifier()),
    (LogisticDescent(), LogisticRegression()),
    (LogisticNewton(), LogisticRegression()),
    (LinearDescent(), LinearRegression()),
]


def seconds(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    return min(timeit.repeat(lambda: model.fit(X, y).predict(X), number=1, repeat=5))


if __name__ == "__main__":
    use_one_thread()
    tables = [make_classification(rows, 9, random_state=0) for rows in (200, 5000)]
    show(
        ["time over scikit-learn's", "200 rows", "5,000 rows"],
        *(
            [type(ours).__name__, *(seconds(ours, *t) / seconds(theirs, *t) for t in tables)]
            for ours, theirs in PAIRS
        ),
    )

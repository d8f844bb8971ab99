"""The learners that cannot scale to a table, which a search leaves out."""

from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.splitting.folds import most_trained

LIBRARIES = ("sklearn.", "tabstudy.")
EXACT_SPLITS = ("RandomForest", "ExtraTrees", "GradientBoosting", "AdaBoost", "Bagging")
KERNEL = ("KernelClassifier", "KernelRegressor")
# The starts of class names, the most rows for them, and why.
BY_ROWS = [
    (("GaussianProcess", "KernelRidge"), 15_000, "it holds a matrix of rows by rows"),
    (("SVC", "SVR", "NuSV"), 50_000, "its time grows with the square of the rows"),
    (KERNEL, 150_000, "it would learn from only a sample of them"),
    (EXACT_SPLITS, 150_000, "each of its splits passes over the rows"),
    (("KNeighbors", "RadiusNeighbors"), 200_000, "each prediction searches them all"),
]
# Past so many classes, the limit is on rows times classes.
MANY_CLASSES = 50
BY_CLASSES = [
    (EXACT_SPLITS, 1_000_000, "each of its leaves holds every class"),
    (KERNEL, 1_000_000, "it fits a model for each class"),
    (("Boosting", "HistGradientBoosting"), 2_000_000, "it grows trees for each class"),
]


def cannot_scale(candidate: Candidate, problem: Problem) -> str | None:
    """The reason, if there is one. It rests on sizes alone, so every machine decides alike."""
    if not candidate.estimator.startswith(LIBRARIES):
        return None
    rows, classes = most_trained(problem.folds), len(problem.target.classes)
    name = candidate.estimator.rpartition(".")[2]
    for kinds, most, why in BY_ROWS:
        if name.startswith(kinds) and rows > most:
            return f"{rows:,} rows are too many, since {why}"
    for kinds, most, why in BY_CLASSES:
        if name.startswith(kinds) and classes > MANY_CLASSES and rows * classes > most:
            return f"{rows:,} rows of {classes:,} classes are too many, since {why}"
    return None

"""The models that `init` gives a user's table. docs/benchmarks.md has their measure."""

from typing import Any

BOOSTING = "tabstudy.learners.boosting.Boosting"
KERNEL = "tabstudy.learners.kernel.Kernel"
NETWORK = "tabstudy.learners.network.Network"
# Past so many number columns, trees and networks are slow and fit noise. In each fold they then get
# the columns that say most on their own, and one more linear model gets only a few.
WIDE, SCREENED, NARROW = 2000, 300, 30
# By name: the least effort at which it runs, its estimator's stem, its scaling and its params.
PORTFOLIO: dict[str, tuple[int, str, str, dict[str, Any]]] = {
    "linear": (1, "tabstudy.learners.linear.Linear", "auto", {}),
    "boosting": (1, BOOSTING, "auto", {}),
    "shallow_boosting": (
        1,
        BOOSTING,
        "auto",
        {"num_leaves": 8, "learning_rate": 0.12, "rounds": 1500},
    ),
    "extra_trees": (
        2,
        "sklearn.ensemble.ExtraTrees",
        "auto",
        {"n_estimators": 50, "max_features": 0.33, "min_samples_leaf": 2, "max_leaf_nodes": 1500},
    ),
    "kernel": (2, KERNEL, "robust", {}),
    "network": (2, NETWORK, "quantile", {}),
    "sharp_network": (
        2,
        NETWORK,
        "quantile",
        {"frequency": 8, "learning_rate": 0.004, "dropout": 0.05, "rounds": 30},
    ),
    "slow_boosting": (
        3,
        BOOSTING,
        "auto",
        {
            "num_leaves": 64,
            "learning_rate": 0.04,
            "feature_fraction": 0.4,
            "max_bin": 1023,
            "rounds": 1500,
        },
    ),
    "random_boosting": (
        3,
        BOOSTING,
        "auto",
        {"extra_trees": True, "learning_rate": 0.1, "min_data_in_leaf": 3, "feature_fraction": 0.8},
    ),
    "local_kernel": (3, KERNEL, "quantile", {"gamma": 1, "landmarks": 1000}),
    "smooth_network": (
        3,
        NETWORK,
        "standard",
        {
            "width": 64,
            "frequency": 1,
            "dropout": 0,
            "weight_decay": 0.2,
            "rounds": 60,
            "committee_rows": 30000,
        },
    ),
    "slow_network": (
        3,
        NETWORK,
        "quantile",
        {"learning_rate": 0.002, "weight_decay": 0.5, "rounds": 100, "committee_rows": 15000},
    ),
}


def default_tuning(*, classes: bool, columns: int = 0) -> dict[str, Any]:
    """The `tune` section."""
    ending = "Classifier" if classes else "Regressor"
    models = {
        name: {"estimator": stem + ending, "params": params, "scale": scale, "effort": effort}
        for name, (effort, stem, scale, params) in PORTFOLIO.items()
    }
    if columns > WIDE:
        screened = {name: models[name] | _screen(SCREENED, classes) for name in models}
        narrow = {"narrow_linear": models["linear"] | _screen(NARROW, classes)}
        models = screened | {"linear": models["linear"]} | narrow
    return {"folds": 6, "search": "race", "ensemble": True, "refit": False, "models": models}


def _screen(count: int, classes: bool) -> dict[str, Any]:
    test = {"function": f"sklearn.feature_selection.f_{'classif' if classes else 'regression'}"}
    params = {"k": count, "score_func": test}
    return {"steps": [{"estimator": "sklearn.feature_selection.SelectKBest", "params": params}]}

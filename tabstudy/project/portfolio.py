"""The models that `init` gives a user's table. docs/benchmarks.md has their measure."""

from typing import Any

# Each is a name, a module and family, its effort, its scaling and its params.
PORTFOLIO: list[tuple[str, str, int, str, dict[str, Any]]] = [
    ("boosting", "tabstudy.learners.boosting.Boosting", 1, "auto", {"learning_rate": 0.08}),
    ("linear", "tabstudy.learners.linear.Linear", 1, "auto", {}),
    ("kernel", "tabstudy.learners.kernel.Kernel", 2, "robust", {}),
    ("network", "tabstudy.learners.network.Network", 2, "quantile", {}),
]


def default_tuning(*, classes: bool) -> dict[str, Any]:
    """The `tune` section."""
    models = {}
    for name, family, effort, scale, params in PORTFOLIO:
        estimator = family + ("Classifier" if classes else "Regressor")
        models[name] = {"estimator": estimator, "params": params, "scale": scale, "effort": effort}
    return {"folds": 6, "search": "race", "ensemble": True, "refit": False, "models": models}

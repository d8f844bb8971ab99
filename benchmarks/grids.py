"""Exact grids on the galaxy study beside GridSearchCV, both on two workers.

Each time is the best of three. In the search alone, both sides' workers are already started.
"""

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.harness import ENVIRONMENT, PEERS, run, set_params, show, stages
from tabstudy.columns.target import Target
from tabstudy.core.files import read_json
from tabstudy.core.params import load_params, load_seed
from tabstudy.core.workers import use_one_thread
from tabstudy.features.params import FeatureParams
from tabstudy.fitting.fitter import Fitter
from tabstudy.splitting.folds import Units
from tabstudy.tuning.candidates import list_candidates
from tabstudy.tuning.params import ModelSpec, TuneParams
from tabstudy.tuning.posing import pose_problem

REPEATS = 3
OTHER_GRIDS = {
    "knn": ModelSpec(
        estimator="sklearn.neighbors.KNeighborsClassifier", grid={"n_neighbors": list(range(1, 31))}
    ),
    "boosting": ModelSpec(
        estimator="sklearn.ensemble.HistGradientBoostingClassifier",
        grid={"max_iter": list(range(20, 161, 20))},
    ),
}


def fastest(work: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def search_alone(name: str, spec: ModelSpec) -> list[object]:
    params = load_params(TuneParams).model_copy(update={"models": {name: spec}, "use": []})
    features, seed, target = (
        load_params(FeatureParams),
        load_seed(),
        Target(**read_json("data/target.json")),
    )
    train = pd.read_parquet("data/train.parquet")
    problem = pose_problem(train, Units(np.arange(len(train))), target, features, params, seed)
    candidates = list_candidates(params, features, target, seed)[name]

    def ours() -> np.ndarray:
        fits = fitter.fit(candidates, range(params.folds)).values()
        return np.array([[fit.scores[0] for fit in found.values()] for found in fits])

    scaler = "passthrough" if candidates[0].recipe.scale == "none" else StandardScaler()
    steps = [
        ("impute", SimpleImputer(strategy="median")),
        ("scale", scaler),
        ("m", candidates[0].build(seed)),
    ]
    grid = {f"m__{key}": values for key, values in spec.grid.items()}
    search = GridSearchCV(
        Pipeline(steps), grid, cv=[fold[:2] for fold in problem.folds], n_jobs=2, refit=False
    )
    with Fitter(problem) as fitter:
        our_time, scores = fastest(ours)
    their_time, _ = fastest(lambda: search.fit(problem.features.to_numpy(), problem.y))
    expected = [search.cv_results_[f"split{fold}_test_score"] for fold in range(params.folds)]
    return [
        name,
        len(candidates),
        our_time,
        their_time,
        their_time / our_time,
        np.array_equal(scores.T, expected),
    ]


def whole_process(study: Path) -> None:
    set_params(study, "tune", use=["tree", "forest"])
    script = [sys.executable, PEERS / "grid_search.py", "data/train.parquet", "params.yaml"]
    their_time, (_, printed) = fastest(lambda: run(study, *script))
    rows = [["script", their_time, 1.0, max(map(float, printed.split())), ""]]
    for search in ("grid", "race"):
        set_params(study, "tune", search=search)
        seconds, _ = fastest(lambda: stages(study, "tune"))
        best = pd.read_csv("reports/tune/leaderboard.csv").iloc[0]
        rows.append(
            [search, seconds, their_time / seconds, best["score"], best["spread"] / 10**0.5]
        )
    show(["whole process", "seconds", "times faster", "best score", "standard error"], *rows)


def widened(study: Path) -> None:
    rows = []
    for size in (10, 11):
        model = {"estimator": "sklearn.svm.SVC", "grid": {"C": list(range(1, size + 1))}}
        set_params(study, "tune", search="grid", use=[], models={"svm": model})
        seconds, printed = run(study, sys.executable, "-m", "stages.tune", TABSTUDY_CACHE="fits")
        rows.append([size, seconds, printed.splitlines()[-1]])
    show(["values in the grid", "seconds", ""], *rows)


def main() -> None:
    os.environ.update(ENVIRONMENT)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        study = Path(scratch)
        run(study, "tabstudy", "init", ".", "--study", "galaxies")
        stages(study, "ingest", "clean", "split")
        use_one_thread()
        models = load_params(TuneParams).models
        grids = {"tree": models["tree"], "forest": models["forest"]} | OTHER_GRIDS
        show(
            ["grid", "points", "ours", "GridSearchCV", "times faster", "same scores"],
            *(search_alone(name, spec) for name, spec in grids.items()),
        )
        whole_process(study)
        widened(study)


if __name__ == "__main__":
    main()

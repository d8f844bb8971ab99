"""Fit one AutoML peer and save its test predictions. Runs in the peer's own environment.

Usage: automl.py PEER TASK TRAIN.csv TEST.csv OUT.csv. The target is the last column. The last line
printed is the seconds spent fitting and predicting, which leaves the peer's imports out.
"""

import sys
import tempfile
import time

import pandas as pd

AUTOGLUON = {"autogluon_medium": ("medium_quality", 60), "autogluon_best": ("best_quality", 300)}


def autogluon(peer: str, task: str, train: pd.DataFrame, test: pd.DataFrame) -> tuple:
    from autogluon.tabular import TabularPredictor

    preset, limit = AUTOGLUON[peer]
    metric = {"binary": "roc_auc", "multiclass": "log_loss", "regression": "rmse"}[task]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        model = TabularPredictor(
            train.columns[-1], problem_type=task, eval_metric=metric, path=folder, verbosity=0
        ).fit(train, presets=preset, time_limit=limit, num_cpus=2)
        found = model.predict(test) if task == "regression" else model.predict_proba(test)
        return pd.DataFrame(found), time.perf_counter() - start


def flaml(peer: str, task: str, train: pd.DataFrame, test: pd.DataFrame) -> tuple:
    from flaml import AutoML

    metric = {"binary": "roc_auc", "multiclass": "log_loss", "regression": "rmse"}[task]
    start = time.perf_counter()
    model = AutoML()
    model.fit(
        train.iloc[:, :-1],
        train.iloc[:, -1],
        task="regression" if task == "regression" else "classification",
        metric=metric,
        time_budget=60,
        n_jobs=2,
        verbose=0,
    )
    if task == "regression":
        found = pd.DataFrame(model.predict(test))
    else:
        found = pd.DataFrame(model.predict_proba(test), columns=model.classes_)
    return found, time.perf_counter() - start


if __name__ == "__main__":
    name, kind, train_file, test_file, out_file = sys.argv[1:]
    run = flaml if name == "flaml" else autogluon
    predictions, seconds = run(
        name, kind, pd.read_csv(train_file), pd.read_csv(test_file).iloc[:, :-1]
    )
    predictions.to_csv(out_file, index=False)
    print(seconds)

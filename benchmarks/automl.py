"""The default portfolio beside AutoGluon and FLAML, on eight public tables.

    python -m benchmarks.automl [--effort N] [PEER ...]

Our time is the whole `tune` process and the whole `predict` process. A peer's leaves out its
imports. `make peers` installs the peers.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import train_test_split

from benchmarks.harness import DATA, PEERS, ROOT, run, set_params, show, stages

TASKS = {
    "telco": "binary",
    "credit_german": "binary",
    "bank_marketing": "binary",
    "spambase": "binary",
    "vehicle": "multiclass",
    "california_housing": "regression",
    "abolone": "regression",
    "elevators": "regression",
}


def error_of(task: str, truth: pd.Series, found: pd.DataFrame) -> float:
    """`found` holds the values, or a column of probabilities named for each class."""
    if task == "regression":
        return float(root_mean_squared_error(truth, found.iloc[:, 0]))
    found = found[sorted(found.columns)]
    if task == "binary":
        return float(1 - roc_auc_score(truth.astype(str), found.iloc[:, 1]))
    return float(log_loss(truth.astype(str), found.div(found.sum(axis=1), axis=0)))


def ours(folder: Path, task: str, target: str, effort: int) -> tuple[pd.DataFrame, float]:
    kind = "regression" if task == "regression" else "classification"
    run(
        folder,
        "tabstudy",
        "init",
        "study",
        "--data",
        "train.csv",
        "--target",
        target,
        "--task",
        kind,
    )
    study = folder / "study"
    set_params(study, "split", test_size=0)
    set_params(study, "tune", effort=effort)
    stages(study, "ingest", "clean", "split", "audit")
    seconds = stages(study, "tune")
    stages(study, "finalize")
    seconds += run(study, "tabstudy", "predict", "../test.csv", "--out", "../found.csv")[0]
    found = pd.read_csv(folder / "found.csv")
    if task == "regression":
        return found[["prediction"]], seconds
    found = found.filter(like="probability_")
    return found.rename(columns=lambda name: name.removeprefix("probability_")), seconds


def theirs(folder: Path, task: str, peer: str) -> tuple[pd.DataFrame, float]:
    python = ROOT / "benchmarks/.peers" / peer.partition("_")[0] / "bin/python"
    _, printed = run(
        folder, python, PEERS / "automl.py", peer, task, "train.csv", "test.csv", "found.csv"
    )
    return pd.read_csv(folder / "found.csv"), float(printed.split()[-1])


def measure(name: str, effort: int, peers: list[str]) -> list[tuple[float, float]]:
    """Each tool's error and seconds, ours first."""
    task, table = TASKS[name], pd.read_csv(DATA / "benchmark" / f"{name}.csv").drop_duplicates()
    strata = None if task == "regression" else table.iloc[:, -1]
    train, test = train_test_split(table, test_size=0.25, random_state=0, stratify=strata)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        train.to_csv(folder / "train.csv", index=False)
        test.to_csv(folder / "test.csv", index=False)
        results = [ours(folder, task, table.columns[-1], effort)]
        results += [theirs(folder, task, peer) for peer in peers]
    return [(error_of(task, test.iloc[:, -1], found), seconds) for found, seconds in results]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="*", help="autogluon_medium, autogluon_best, flaml")
    parser.add_argument("--effort", type=int, default=2)
    given = parser.parse_args()
    results = np.array([measure(name, given.effort, given.peers) for name in TASKS])
    labels = [label for tool in ["tabstudy", *given.peers] for label in (tool, "seconds")]
    show(
        ["table", *labels],
        *(
            [name, *(f"{v:.5g}" for v in row.flat)]
            for name, row in zip(TASKS, results, strict=True)
        ),
    )
    ratios = np.exp(np.log(results[:, :1] / results[:, 1:]).mean(axis=0))
    show(
        ["geometric mean of ours over", "error", "time"],
        *([peer, *row] for peer, row in zip(given.peers, ratios, strict=True)),
    )


if __name__ == "__main__":
    main()

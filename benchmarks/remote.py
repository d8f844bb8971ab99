"""What it costs to start on a Dask cluster, and to send it each task, beside local workers."""

import time
import warnings

import distributed
import numpy as np

from benchmarks.harness import show
from benchmarks.tables import long_table
from tabstudy.columns.target import Target
from tabstudy.core.workers import Workers, use_one_thread
from tabstudy.features.params import FeatureParams
from tabstudy.fitting.fits import fit_groups
from tabstudy.fitting.remote import RemoteWorkers
from tabstudy.scoring.names import BASELINE
from tabstudy.splitting.folds import Units
from tabstudy.tuning.candidates import list_candidates
from tabstudy.tuning.params import TuneParams
from tabstudy.tuning.posing import pose_problem

TASKS = 300
TARGET = Target("y", "binary", ["no", "yes"])
PARAMS = TuneParams(folds=6, models={"any": {"estimator": "sklearn.dummy.DummyClassifier"}})


def costs(workers: Workers | RemoteWorkers) -> list[float]:
    """The baseline takes next to no time to fit, and returns as many predictions as any model."""
    task = (0, [list_candidates(PARAMS, FeatureParams(), TARGET, 0)[BASELINE]])
    marks = [time.perf_counter()]
    with workers:
        for count in (2, TASKS):
            for _ in workers.map(fit_groups, [task] * count, "fitting"):
                pass
            marks.append(time.perf_counter())
    start, rest = np.diff(marks)
    return [start, 1000 * rest / TASKS]


def main(address: str) -> None:
    rows = []
    for size in (1000, 1000, 100_000, 1_000_000):
        table = long_table(size).astype(dict.fromkeys(["c0", "c1", "c2"], "category"))
        problem = pose_problem(table, Units(np.arange(size)), TARGET, FeatureParams(), PARAMS, 0)
        rows.append([size, *costs(Workers(problem)), *costs(RemoteWorkers(problem, address))])
    labels = [f"{where}: {what}" for where in ("local", "Dask") for what in ("start s", "task ms")]
    show(["rows", *labels], *rows[1:])  # the first only made the workers import tabstudy


if __name__ == "__main__":
    use_one_thread()
    warnings.filterwarnings("ignore", "Sending large graph")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        main(cluster.scheduler_address)

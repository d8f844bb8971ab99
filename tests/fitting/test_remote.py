"""Fits on a real `dask scheduler` and two `dask worker` processes, on loopback."""

import contextlib
import os
import socket
import subprocess
import sys

import distributed
import psutil
import pytest

from tabstudy.core.errors import StudyError
from tabstudy.project.portfolio import default_tuning
from tests.support import TREE, Project, customers

pytestmark = pytest.mark.slow

OUTPUTS = ["models/tuned.joblib", "data/out_of_fold.parquet", "data/trials.parquet"]
# It notes each process that fits it. Given a fuse, the first worker to take that dies on the spot.
WITNESS = """
import os, pathlib, signal
from sklearn.tree import DecisionTreeClassifier

class Witness(DecisionTreeClassifier):
    def fit(self, X, y):
        notes = pathlib.Path({notes!r})
        (notes / str(os.getpid())).touch()
        if self.max_depth == 3 and (notes / "fuse").exists():
            (notes / "fuse").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().fit(X, {labels})
"""


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextlib.contextmanager
def cluster(home, *workers):
    """Each worker is its options and its environment. Gives the address and their processes."""
    address, local = free_address(), ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [(["scheduler", "--host", address, *local], {})]
    commands += [
        (["worker", address, "--host", "127.0.0.1", "--no-nanny", *local, *options], env)
        for options, env in workers
    ]
    processes = [
        subprocess.Popen(
            ["dask", *command], cwd=home, env=os.environ | env, stderr=subprocess.DEVNULL
        )
        for command, env in commands
    ]
    try:
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(len(workers), timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


ONE_THREAD = (["--nthreads", "1"], {})


@pytest.fixture
def project(tmp_path):
    tune = default_tuning(classes=True) | {"folds": 4}
    tune["models"]["tree"] = TREE | {"grid": {"max_depth": [2, 4]}}
    tune["models"]["mine"] = {"estimator": "custom.mine.Witness", "grid": {"max_depth": [1, 2, 3]}}
    table = customers().assign(note=lambda rows: "on the " + rows["plan"] + rows["age"].astype(str))
    project = Project.bare(tmp_path / "study", table, "churn", tune=tune)
    for folder in ("study/custom", "notes"):
        (tmp_path / folder).mkdir()
    (project.path / "custom/__init__.py").touch()
    write_witness(project, "y")
    return project.stages("ingest", "clean", "split")


def write_witness(project, labels):
    source = WITNESS.format(notes=str(project.path.parent / "notes"), labels=labels)
    (project.path / "custom/mine.py").write_text(source)


def tune(project, **env):
    project.run("python", "-m", "stages.tune", **env)
    return [(project.path / name).read_bytes() for name in OUTPUTS]


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(project, tmp_path):
    local = tune(project)
    with cluster(tmp_path, ONE_THREAD, (["--nthreads", "3"], {})) as (address, workers):
        assert tune(project, TABSTUDY_SCHEDULER=address) == local
        fitted_in = {int(path.name) for path in (tmp_path / "notes").iterdir()}
        assert fitted_in & {worker.pid for worker in workers}

        write_witness(project, "1 - y")  # the workers have already imported the old one
        edited = tune(project)
        assert edited != local
        (tmp_path / "notes/fuse").touch()
        assert tune(project, TABSTUDY_SCHEDULER=address) == edited
        assert sorted(worker.poll() is None for worker in workers) == [False, True]


@pytest.mark.filterwarnings("ignore:Sending large graph")
def test_the_table_and_the_users_code_are_sent_once(tmp_path):
    table = customers(200_000)[["age", "noise", "spend", "churn"]]
    model = TREE | {"params": {"max_depth": 1}, "grid": {"min_samples_leaf": list(range(1, 9))}}
    project = Project.bare(tmp_path / "study", table, "churn", model)
    (project.path / "custom").mkdir()
    (project.path / "custom/words.txt").write_text("word\n" * 10_000)
    project.stages("ingest", "clean", "split")

    def count_bytes(dask_scheduler):
        from distributed.diagnostics.plugin import SchedulerPlugin

        class Sizes(SchedulerPlugin):
            def update_graph(self, scheduler, *, tasks, **_):
                import pickle

                for key in tasks:
                    sizes.setdefault(key, len(pickle.dumps(scheduler.tasks[key].run_spec)))

        dask_scheduler.sizes = sizes = {}
        dask_scheduler.add_plugin(Sizes())

    with (
        cluster(tmp_path, ONE_THREAD, ONE_THREAD) as (address, _),
        distributed.Client(address, set_as_default=False) as client,
        pytest.MonkeyPatch.context() as patch,
    ):
        client.run_on_scheduler(count_bytes)
        patch.setenv("TABSTUDY_SCHEDULER", address)
        project.stages("tune")
        sizes = client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.sizes.values()))
    *tasks, largest = sorted(sizes)
    assert len(tasks) > 40 and max(tasks) < 20_000 and largest > 160_000 * 3 * 8


def test_a_worker_with_other_versions_is_named(project, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/sitecustomize.py").write_text("import sklearn; sklearn.__version__ = '1.0'")
    other = (["--nthreads", "1"], {"PYTHONPATH": str(tmp_path / "other")})
    with cluster(tmp_path, ONE_THREAD, other) as (address, _):
        message = project.fail("python", "-m", "stages.tune", TABSTUDY_SCHEDULER=address)
    assert "sklearn: 1.0 there" in message and "requirements.txt" in message


def test_a_worker_without_tabstudy_is_named(project, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/sitecustomize.py").write_text("import sys; sys.modules['tabstudy'] = None")
    with cluster(tmp_path, ([], {"PYTHONPATH": str(tmp_path / "other")})) as (address, _):
        message = project.fail("python", "-m", "stages.tune", TABSTUDY_SCHEDULER=address)
    assert "cannot run this tabstudy" in message


def test_an_unreachable_scheduler_is_named(project):
    address = free_address()
    message = project.fail("python", "-m", "stages.tune", TABSTUDY_SCHEDULER=address)
    assert message.startswith(f"No Dask scheduler answers at {address}")


def test_a_scheduler_that_dies_is_named(project, tmp_path):
    with cluster(tmp_path, ONE_THREAD) as (address, _):
        (scheduler,) = [p for p in psutil.Process().children() if "scheduler" in p.cmdline()]
        write_witness(project, f"os.kill({scheduler.pid}, signal.SIGKILL) or y")
        message = project.fail("python", "-m", "stages.tune", TABSTUDY_SCHEDULER=address)
    assert message.startswith(f"Lost the scheduler at {address}")


def test_the_missing_extra_is_named(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setenv("TABSTUDY_SCHEDULER", free_address())
    with pytest.raises(StudyError, match="`dask` extra"):
        project.set({"tune.use": ["tree"]}).stages("tune")

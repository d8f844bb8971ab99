"""After any fault, the next `dvc repro` gives the bytes of a run that was never disturbed."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.support import STAGES, TREE, Project, customers

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="these faults are made in Linux's ways"),
]

# Holds one stage still at a chosen moment, and says so in a file that bears its process number.
PAUSE = """
import os, sys, time

def pause(event, arguments):
    if sys.orig_argv[-1] != "stages." + os.environ["PAUSE_STAGE"]:
        return
    moment = os.environ["PAUSE_AT"]
    if moment == "import":
        due = event == "import" and arguments[0] == "pandas"
    elif moment == "worker":
        due = event == "pickle.find_class" and os.getpid() != STAGE  # it has taken a task
    else:
        path, mode = map(str, arguments[:2]) if event == "open" else ("", "")
        due = "w" in mode and path.startswith(("data/", "models/", "reports/", "plots/"))
        if due:
            os.write(os.open(path, os.O_WRONLY | os.O_CREAT), b"half of a file")
    if due:
        os.mkdir(os.path.join(os.environ["PYTHONPATH"], "held", str(os.getpid())))
        time.sleep(100)

STAGE = os.getpid()
sys.addaudithook(pause)
"""
ENV = {"TABSTUDY_JOBS": "2", "TABSTUDY_CACHE": ""}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A project that has not run, and a copy that ran undisturbed."""
    home = Project(tmp_path_factory.mktemp("home"))
    customers()[["age", "plan", "churn"]].to_csv(home.path / "table.csv", index=False)
    home.run("tabstudy", "init", "fresh", "--data", "table.csv", "--target", "churn")
    fresh = Project(home.path / "fresh")
    models = {"tree": TREE | {"grid": {"min_samples_leaf": [5, 10, 20]}}}
    fresh.set({"tune.models": models, "diagnose.splits": 2, "cluster.max_k": 3}).commit()
    calm = fresh.copy(home.path / "calm")
    calm.dvc("repro", **ENV)
    return fresh, calm


@pytest.fixture
def project(runs, tmp_path):
    return runs[0].copy(tmp_path / "study")


@pytest.fixture
def finished(runs, tmp_path):
    return runs[1].copy(tmp_path / "study")


@pytest.fixture
def recovers(runs):
    def check(project):
        project.dvc("repro", **ENV)
        for name in ("dvc.lock", "reports/report.html", "data/raw/table.csv"):
            assert project.text(name) == runs[1].text(name)
        assert "up to date" in project.run("dvc", "status")

    return check


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def alive_in(session):
    def belongs(process):
        try:
            return os.getsid(process.pid) == session and process.status() != psutil.STATUS_ZOMBIE
        except (OSError, psutil.Error):
            return False

    return list(filter(belongs, psutil.process_iter()))


def disturb(project, stage, moment, strike):
    """Run DVC until the stage is held, then call `strike(group, held)`. Gives what was printed."""
    hook = project.path.parent / "hook"
    shutil.rmtree(hook, ignore_errors=True)
    (hook / "held").mkdir(parents=True)
    (hook / "sitecustomize.py").write_text(PAUSE)
    env = ENV | {"PYTHONPATH": str(hook), "PAUSE_STAGE": stage, "PAUSE_AT": moment}
    with subprocess.Popen(
        ["dvc", "repro", stage],
        cwd=project.path,
        env=os.environ | env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        strike(run.pid, int(wait_for(lambda: list((hook / "held").iterdir()))[0].name))
        printed = run.communicate(timeout=60)[1]
    assert run.returncode and "Traceback" not in printed, printed
    wait_for(lambda: not alive_in(run.pid))
    return printed


def ctrl_c(group, _):
    os.killpg(group, signal.SIGINT)


def kill_all(group, _):
    os.killpg(group, signal.SIGKILL)


def kill_one(_, held):
    os.kill(held, signal.SIGKILL)


def test_ctrl_c_and_sigkill_in_each_stage(project, recovers):
    for position, stage in enumerate(STAGES):
        assert "Interrupted." in disturb(project, stage, "write", ctrl_c)
        disturb(project, stage, "write", kill_all if position % 2 else kill_one)
    recovers(project)


def test_faults_while_importing_and_among_workers(project, recovers):
    assert "Interrupted." in disturb(project, "ingest", "import", ctrl_c)
    assert "worker process was killed" in disturb(project, "tune", "worker", kill_one)
    assert "Interrupted." in disturb(project, "tune", "worker", ctrl_c)
    recovers(project)


def test_a_full_disk(finished, recovers):
    outputs = {
        "ingest": "data/ingested.parquet",
        "clean": "data/target.json",
        "tune": "models/tuned.joblib",
        "evaluate": "plots/evaluate/roc.png",
        "predict": "data/predictions.csv",
        "report": "reports/report.html",
    }
    for stage, name in outputs.items():
        path = finished.path / name
        aside = path.rename(finished.path.parent / "aside")
        path.symlink_to("/dev/full")
        assert finished.fail("python", "-m", f"stages.{stage}", **ENV).startswith(
            "The disk is full"
        )
        path.unlink(missing_ok=True)
        aside.rename(path)
    for name in outputs.values():
        (finished.path / name).write_bytes(b"half of a file")
    recovers(finished)


def test_damaged_fits_in_the_cache(finished, recovers):
    database = finished.path / ".dvc/tmp/fits/cache.db"
    content = database.read_bytes()
    assert b"FoldFit" in content
    database.write_bytes(content.replace(b"scores", b"sc0res"))
    assert " 0 from the cache" in finished.run("dvc", "repro", "-f", "-s", "tune", **ENV)
    recovers(finished)


def test_a_damaged_file_in_dvcs_cache(finished, recovers):
    model = (finished.path / "models/tuned.joblib").read_bytes()
    files = [path for path in Path(finished.path, ".dvc/cache/files").rglob("*") if path.is_file()]
    (entry,) = [path for path in files if path.read_bytes() == model]
    entry.chmod(0o644)
    entry.write_bytes(model[:100])
    (finished.path / "models/tuned.joblib").unlink()
    recovers(finished)


def test_two_runs_share_the_fit_cache_at_once(runs, tmp_path):
    grid = {"min_samples_leaf": list(range(1, 120))}
    projects = [runs[1].copy(tmp_path / name) for name in ("alone", "first", "second")]
    caches = ["off", str(tmp_path / "fits"), str(tmp_path / "fits")]

    def run(project, cache):
        project.set({"tune.models.tree.grid": grid, "tune.search": "grid"})
        printed = project.run("dvc", "exp", "run", "tune", TABSTUDY_CACHE=cache, TABSTUDY_JOBS="2")
        assert "without the fit cache" not in printed
        return project.text("dvc.lock")

    with ThreadPoolExecutor() as threads:
        assert len(set(threads.map(run, projects, caches))) == 1

import pytest

from tabstudy.project.portfolio import default_tuning
from tests.support import Project

pytestmark = pytest.mark.slow


def test_workers_and_the_fit_cache_never_change_the_lock(tmp_path):
    project = Project.checkout(tmp_path)
    models = project.params["tune"]["models"] | default_tuning(classes=True)["models"]
    steps = [
        {"step": "derive", "name": "band", "expression": "'b' || round(\"mean area\" / 10)"},
        {
            "step": "derive",
            "name": "note",
            "expression": "concat_ws(' x', 'a lump', round(\"mean texture\" * 19))",
        },
    ]
    project.set(
        {
            "tune.models": models,
            "tune.search": "race",
            "tune.refit": False,
            "tune.folds": 4,
            "clean.steps": steps,
        }
    )
    locks = []
    for jobs, cache, stages in [
        ("1", "off", []),
        ("2", "", []),
        ("1", "", ["-s", "tune", "finalize", "diagnose"]),
    ]:
        project.dvc("repro", "--force", *stages, TABSTUDY_JOBS=jobs, TABSTUDY_CACHE=cache)
        locks.append(project.text("dvc.lock"))
    assert locks[0] == locks[1] == locks[2]


def test_workers_that_are_started_as_on_windows_give_the_same_lock(tmp_path):
    project = Project.checkout(tmp_path)
    project.set({"tune.models": default_tuning(classes=True)["models"], "tune.folds": 3})
    project.dvc("repro", "evaluate", "cluster", TABSTUDY_JOBS="2")
    forked = project.text("dvc.lock")
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv/sitecustomize.py").write_text(
        "import sys\nif 'stages.' in sys.orig_argv[-1]:\n"
        "    from tabstudy.core import workers\n    workers.START_METHOD = 'spawn'\n"
    )
    again = ["repro", "-f", "-s", "tune", "finalize", "evaluate", "cluster"]
    project.dvc(*again, TABSTUDY_JOBS="2", PYTHONPATH=str(tmp_path / ".venv"))
    assert project.text("dvc.lock") == forked

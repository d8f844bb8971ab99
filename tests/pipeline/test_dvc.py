"""What runs, and what does not, through real DVC in a copy of the checkout."""

import json
import os
import re
import time
import venv

import pytest

from tabstudy.project.params_file import render_params
from tests.support import LOGISTIC, STAGES, Project, customers

PARAMS = {
    "ingest": {"source": "data/raw/table.csv"},
    "target": {"column": "churn"},
    "features": {"use": ["age", "plan"]},
    "tune": {"models": {"logistic": LOGISTIC | {"params": {"C": 1}}}},
    "diagnose": {"splits": 2},
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project.checkout(tmp_path_factory.mktemp("checkout"))
    customers().to_csv(project.path / "data/raw/table.csv", index=False)
    (project.path / "params.yaml").write_text(render_params(PARAMS))
    project.run("dvc", "add", "data/raw/table.csv")
    assert project.dvc("repro") == set(STAGES)
    project.commit()
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "copy")


def append(project, name, text):
    with (project.path / name).open("a") as file:
        file.write(text)


def test_a_second_run_does_nothing(project):
    assert project.dvc("repro") == set()
    assert project.run("git", "status", "--porcelain") == ""


def test_one_param_runs_one_stage_and_going_back_runs_none(project):
    # The report tells of every stage, so it follows any of them.
    assert project.dvc("exp", "run", "-S", "cluster.k=5") == {"check", "cluster", "report"}
    assert project.metric("cluster.k") == 5
    assert project.dvc("exp", "run", "-S", "cluster.k=3") == set()
    assert project.metric("cluster.k") == 3


def test_a_model_from_before_the_last_change_is_not_used_in_silence(project):
    predict = ["tabstudy", "predict", "data/raw/table.csv", "--out", "../out.csv"]
    assert project.set({"cluster.k": 4}).attempt(*predict).stderr == ""
    project.set({"clean.steps": [{"step": "keep", "where": "age > 30"}]})
    assert "before you changed 'clean.steps'" in project.attempt(*predict).stderr
    assert "leaves out the change to 'clean.steps'" in project.run("tabstudy", "compare", "HEAD")

    project.dvc("repro", "clean")
    assert "stopped before it made a new" in project.fail(*predict)
    assert "Wrote 300" in project.run(*predict, "--model", "models/model.joblib")


def test_a_new_threshold_does_not_tune_again(project):
    before = project.metric("test.recall")
    assert project.dvc("exp", "run", "-S", "evaluate.threshold=0.1") == {
        "check",
        "finalize",
        "evaluate",
        "predict",
        "report",
    }
    assert project.metric("test.recall") > before
    page = project.text("reports/report.html")
    assert "above a probability of 0.1," in page
    assert f"That catches {project.metric('test.recall'):.0%}" in page
    printed = project.run("tabstudy", "compare", "HEAD")
    assert re.search(r"^recall .* workspace is better$", printed, re.MULTILINE)
    assert re.search(r"^specificity .* HEAD is better$", printed, re.MULTILINE)
    assert re.search(r"^roc_auc .* the same$", printed, re.MULTILINE)

    project.run("git", "restore", ".")
    predict = ["tabstudy", "predict", "data/raw/table.csv", "--out", "../out.csv"]
    assert "left from another run" in project.fail(*predict)
    assert project.dvc("repro") == set()
    assert project.run("git", "status", "--porcelain") == ""
    assert "Wrote 300" in project.run(*predict)


def test_an_edit_to_the_data_runs_the_stages_that_see_it(project):
    append(project, "data/raw/table.csv", "50.5,gold,0.1,,100.5\n")  # a row without a label
    assert project.dvc("repro") == {"ingest", "clean", "predict", "report"}
    customers(seed=1).to_csv(project.path / "data/raw/table.csv", index=False)
    assert project.dvc("repro") == set(STAGES)


@pytest.mark.parametrize(
    ("file", "stages"),
    [
        ("figures/tree.py", {"diagnose"}),
        ("clustering/algorithms.py", {"check", "cluster", "pca"}),
        ("cli/main.py", set()),
    ],
)
def test_an_edit_to_the_library_runs_the_stages_that_import_it(project, file, stages):
    append(project, f"tabstudy/{file}", "# edited\n")
    assert project.dvc("repro") == stages


def test_an_edit_to_the_users_estimator_tunes_again(project):
    source = "from sklearn import tree\nmake = lambda: tree.DecisionTreeClassifier(max_depth=%s)"
    project.set({"tune.models": {"mine": {"estimator": "custom.mine.make"}}})
    scores = []
    for depth in ("1", "None"):
        (project.path / "custom/mine.py").write_text(source % depth)
        assert "tune" in project.dvc("repro", "-s", "tune", TABSTUDY_CACHE="")
        scores.append(project.metric("cv.score"))
    assert scores[0] != scores[1]


def test_a_mistake_gives_one_message_and_no_traceback(project):
    message = project.set({"target.column": "chrun"}).fail("dvc", "repro")
    expected = (
        "params.yaml: target.column: no column 'chrun' in data/raw/table.csv. Did you mean 'churn'?"
    )
    assert message.splitlines()[0] == expected


def test_a_mistake_in_a_late_section_stops_the_run_before_tuning(project):
    done = project.set({"seed": 1, "pca.colour_by": "plna"}).attempt("dvc", "repro")
    assert re.findall(r"stages\.(\w+)", done.stdout) == ["check"]
    assert done.stderr.startswith("params.yaml: pca.colour_by: no column 'plna'")


def test_an_inactive_environment_is_named(project, tmp_path):
    venv.create(tmp_path / "empty")
    path = f"{tmp_path / 'empty/bin'}{os.pathsep}{os.environ['PATH']}"
    assert "Activate the study's environment" in project.fail("dvc", "repro", "-f", PATH=path)


@pytest.mark.slow
def test_differences_show_in_a_fresh_clone_and_in_compare(project, tmp_path):
    project.dvc("exp", "run", "-n", "blind", "-S", "features.use=[noise]")
    for flags in ([], ["--test"]):
        printed = project.run("tabstudy", "compare", "HEAD", "blind", *flags)
        assert "features.use: [age, plan] -> [noise]" in printed
        assert "Verdict: HEAD is better, by ROC AUC." in printed
    assert "no commit or experiment" in project.fail("tabstudy", "compare", "bland")
    project.commit()

    project.run("git", "clone", "-q", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    change = json.loads(clone.run("dvc", "metrics", "diff", "HEAD~", "--json"))[
        "metrics/tune.json"
    ]["cv.score"]
    assert change["new"] == project.metric("cv.score") < change["old"]
    assert "HEAD~ is better" in clone.run("tabstudy", "compare", "HEAD~")
    project.set({"evaluate.threshold": 0.2}).dvc("repro", "finalize")
    project.commit()
    clone.run("git", "pull", "-q")
    printed = clone.run("tabstudy", "compare", "HEAD~", "HEAD")
    assert "dvc pull" in printed and "\nroc_auc" in printed and "\nrecall" not in printed
    plots = json.loads(clone.run("dvc", "plots", "diff", "HEAD~", "--json"))
    assert not plots.get("errors")
    assert set(plots["data"]["plots/curves/roc.csv"][0]["revisions"]) == {"HEAD~", "workspace"}

    project.set({"seed": 1}).dvc("repro", "tune")
    printed = project.run("tabstudy", "compare", "HEAD")
    assert "different rows" in printed and "seed: 0 -> 1" in printed
    assert "stopped before `evaluate`" in project.fail("tabstudy", "compare", "HEAD", "--test")


@pytest.mark.slow
def test_a_queued_sweep_gives_each_experiment_its_metrics_and_shares_the_fit_cache(project):
    project.dvc("exp", "run", "--queue", "-S", "tune.models.logistic.params.C=0.0001,0.05", "tune")
    project.dvc("exp", "run", "--run-all", TABSTUDY_CACHE="")
    shown = json.loads(project.run("dvc", "exp", "show", "--json", "--hide-failed"))
    runs = [run["data"] for group in shown[1]["experiments"] for run in group["revs"]]
    scores = {run["metrics"]["metrics/tune.json"]["data"]["cv"]["score"] for run in runs}
    assert len(scores | {project.metric("cv.score")}) == 3
    project.set({"tune.models.logistic.params.C": 0.05})
    assert "0 fits run" in project.run("python", "-m", "stages.tune", TABSTUDY_CACHE="")
    while "0 active, 0 idle" not in project.run("dvc", "queue", "status"):
        time.sleep(1)  # the queue's worker leaves by itself

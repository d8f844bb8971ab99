import json
import re

import numpy as np
import pytest

from tabstudy.core import yaml12
from tabstudy.project.params_file import SECTIONS
from tests.support import TO_MODEL, Project, customers

TABLE = customers().assign(id=range(1, 301), left=lambda table: table["churn"] == "yes")
TABLE.loc[::9, "noise"] = -9999


@pytest.fixture
def home(tmp_path):
    TABLE.to_csv(tmp_path / "my table.csv", index=False)
    return Project(tmp_path)


INIT = ["tabstudy", "init", "my study", "--data", "my table.csv", "--target"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = Project(tmp_path_factory.mktemp("home"))
    TABLE.to_csv(home.path / "my table.csv", index=False)
    return home.run(*INIT, "churn"), Project(home.path / "my study")


@pytest.fixture
def project(made, tmp_path):
    return made[1].copy(tmp_path / "copy")


def test_each_decision_is_printed_and_written_with_its_reason(made):
    printed, project = made
    assert project.params["features"]["exclude"] == ["id", "left"]
    assert project.params["clean"]["steps"][0]["codes"] == [-9999]
    for reason in ("'id' counts the rows", "'left' restates the target"):
        assert reason in printed and f"# Why: {reason}" in project.text("params.yaml")
    assert printed.endswith("cd 'my study'\n  dvc repro\n")


def test_every_key_is_written(made):
    params = made[1].params
    assert {section.key: set(params[section.key]) for section in SECTIONS} == {
        section.key: set(section.model_fields) for section in SECTIONS
    }


def test_the_project_is_committed_with_its_data_in_dvc_and_no_library_deps(made):
    project = made[1]
    assert project.run("git", "status", "--porcelain") == ""
    tracked = project.run("git", "ls-files").splitlines()
    assert "data/raw/my table.csv.dvc" in tracked and "data/raw/my table.csv" not in tracked
    assert "tabstudy/" not in project.text("dvc.yaml")
    assert re.match(
        r"tabstudy==\S+  # not on PyPI.*\n(.*\n)*scikit-learn==", project.text("requirements.txt")
    )


@pytest.mark.parametrize(("rarest", "task"), [(1, "regression"), (3, "classification")])
def test_a_count_that_thins_out_is_a_quantity_and_loses_no_row(home, rarest, task):
    goals = np.random.default_rng(1).permutation([5] * rarest + list(np.arange(300 - rarest) % 5))
    customers().assign(goals=goals).to_csv(home.path / "my table.csv", index=False)
    assert "drop classes" not in home.run(*INIT, "goals")
    assert Project(home.path / "my study").params["target"]["task"] == task


def test_a_fixed_test_set(home):
    customers(50, seed=1).assign(id=0, left=False).to_csv(
        home.path / "test.csv", index=False, sep=";"
    )
    home.run(*INIT, "churn", "--test-data", "test.csv")
    project = Project(home.path / "my study").stages("ingest", "clean", "split")
    assert project.table("reports/split/sides.csv")["rows"].tolist() == [300, 50]


def test_a_file_without_a_header(home):
    customers().to_csv(home.path / "my table.csv", index=False, header=False)
    home.run(*INIT, "4", "--no-header")
    project = Project(home.path / "my study").set({"tune.use": ["linear"]}).stages(*TO_MODEL)
    customers()[:3].drop(columns="churn").to_csv(
        project.path / "new.csv", index=False, header=False
    )
    for name in ("new", "data/raw/my table"):
        project.run("tabstudy", "predict", f"{name}.csv", "--out", f"{name[:3]}.out.csv")
    assert project.table("new.out.csv").round(9).equals(project.table("dat.out.csv")[:3].round(9))


@pytest.mark.parametrize(
    ("target", "content", "message"),
    [
        ("chrun", None, "--target: no column 'chrun' in my table.csv. Did you mean 'churn'?"),
        ("y", "", "my table.csv: the file is empty"),
        ("y", "x,y\n" + "1,a\n2,a\n" * 9, "has only the value 'a'"),
        ("y", "day,y\n01/02/2024,a\n03/04/2024,b\n", "--date-order"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_nothing(home, target, content, message):
    if content is not None:
        (home.path / "my table.csv").write_text(content)
    assert message in home.fail(*INIT, target)
    assert [path.name for path in home.path.iterdir()] == ["my table.csv"]


def test_nothing_is_overwritten(home):
    (home.path / "my study").mkdir()
    (home.path / "my study/README.md").write_text("mine")
    assert "already has 'README.md'" in home.fail(*INIT, "churn")
    assert [path.read_text() for path in (home.path / "my study").iterdir()] == ["mine"]


def test_a_study_is_not_started_twice(made):
    assert "is a study already" in Project(made[1].path.parent).fail(*INIT, "plan")


def test_a_name_with_spaces_needs_quotes(home):
    message = home.fail("tabstudy", "init", "x", "--data", "my", "table.csv", "--target", "churn")
    assert message.startswith("Did not expect 'table.csv'. Put quotes")


def test_compare_says_how_to_commit_a_first_run(project):
    assert "before any run" in project.fail("tabstudy", "compare", "HEAD")


def test_a_missing_git_identity_is_explained(home):
    (home.path / "config").write_text("[user]\nuseConfigOnly = true\n")
    assert "git config --global user.name" in home.fail(
        *INIT, "churn", GIT_CONFIG_GLOBAL=str(home.path / "config")
    )


def test_use_switches_study_but_keeps_uncommitted_edits(project):
    for name in ("galaxies", "redshift"):
        project.run("tabstudy", "use", name)
    assert project.params["target"]["column"] == "redshift"
    project.set({"seed": 5})
    assert "not committed" in project.fail("tabstudy", "use", "galaxies")
    assert project.params["seed"] == 5


def test_upgrade_moves_an_old_project_and_keeps_the_users_edits(project):
    def edit(name, old, new):
        (project.path / name).write_text(project.text(name).replace(old, new, 1))

    current, record = (
        project.text("stages/ingest.py"),
        json.loads(project.text(".tabstudy/scaffold.json")),
    )
    for name in ("stages/ingest.py", "stages/pca.py"):
        record[name] = record[name].replace('"""', '"""Old. ', 1)
    (project.path / ".tabstudy/scaffold.json").write_text(json.dumps(record))
    (project.path / "stages/ingest.py").write_text(record["stages/ingest.py"] + "# mine\n")
    edit("stages/pca.py", '"""', '"""Mine. ')
    edit("requirements.txt", "tabstudy==", "xgboost\ntabstudy==0.0.")
    edit("params.yaml", "  max_k: 8\n", "")
    params = project.text("params.yaml")

    assert "`tabstudy upgrade`" in project.fail("python", "-m", "stages.ingest")
    assert "'stages/pca.py' clash" in project.run("tabstudy", "upgrade")
    assert project.text("stages/ingest.py") == current + "# mine\n"
    assert project.text("stages/pca.py").startswith('"""Mine.')
    assert project.text("requirements.txt").endswith("\nxgboost\n")
    assert project.params["cluster"] == yaml12.parse(params)["cluster"] | {"max_k": 8}
    assert "# Why: 'id' counts the rows" in project.text("params.yaml")
    assert "Read 300 rows" in project.run("python", "-m", "stages.ingest")
    assert "up to date" in project.run("tabstudy", "upgrade")

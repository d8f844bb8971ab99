"""Results travel to a colleague's clone through a folder, and through S3."""

import os
import uuid

import pytest
import s3fs

from tests.support import STAGES, Project, customers

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    home = Project(tmp_path_factory.mktemp("home"))
    customers().to_csv(home.path / "table.csv", index=False)
    home.run("tabstudy", "init", "study", "--data", "table.csv", "--target", "churn")
    project = Project(home.path / "study").set({"tune.use": ["linear"], "diagnose.splits": 2})
    assert project.dvc("repro") == set(STAGES)
    return project


@pytest.fixture(params=["folder", "s3"])
def project(request, finished, tmp_path, monkeypatch):
    project = finished.copy(tmp_path / "mine")
    if request.param == "folder":
        project.run("dvc", "remote", "add", "-d", "storage", tmp_path / "storage")
    else:
        if not (endpoint := os.environ.get("TEST_S3_ENDPOINT")):
            pytest.skip("there is no S3 server: run this under .ci/with-s3")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            monkeypatch.setenv(name, "testing")
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        s3fs.S3FileSystem(endpoint_url=endpoint).mkdir(bucket := uuid.uuid4().hex)
        project.run("dvc", "remote", "add", "-d", "storage", f"s3://{bucket}/study")
        project.run("dvc", "remote", "modify", "storage", "endpointurl", endpoint)
    project.commit()
    project.run("git", "clone", "-q", "--bare", ".", tmp_path / "origin.git")
    project.run("git", "remote", "add", "origin", tmp_path / "origin.git")
    return project


def test_a_colleague_pulls_the_study_and_an_experiment_and_runs_nothing(project, tmp_path):
    project.run("dvc", "push")
    project.run("git", "clone", "-q", tmp_path / "origin.git", tmp_path / "theirs")
    theirs = Project(tmp_path / "theirs")
    assert "dvc pull" in theirs.fail("python", "-m", "stages.ingest")
    theirs.run("dvc", "pull")
    assert theirs.dvc("repro") == set()
    assert theirs.run("git", "status", "--porcelain") == ""
    assert theirs.text("reports/report.html") == project.text("reports/report.html")

    project.dvc("exp", "run", "-n", "eager", "-S", "evaluate.threshold=0.2")
    project.run("dvc", "exp", "push", "origin", "eager")
    theirs.run("dvc", "exp", "pull", "origin", "eager")
    assert "evaluate.threshold: 0.5 -> 0.2" in theirs.run("tabstudy", "compare", "HEAD", "eager")
    theirs.run("dvc", "exp", "apply", "eager")
    assert theirs.dvc("repro") == set()
    assert theirs.text("reports/report.html") == project.text("reports/report.html")
    assert "test.recall" in theirs.run("dvc", "metrics", "diff", "--md")

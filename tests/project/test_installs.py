"""tabstudy as users install it, away from the checkout."""

import os
import re
import sys
import tarfile
import zipfile

import pytest

from tests.support import ROOT, STAGES, Project, customers

pytestmark = pytest.mark.slow


def install(home, name, *what):
    """Make an environment, and give the settings that activate it."""
    home.run("uv", "venv", "--quiet", "--python", sys.executable, name)
    home.run("uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", name, *what)
    return {"PATH": f"{home.path / name / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def study(home, active):
    customers().to_csv(home.path / "table.csv", index=False)
    home.run("tabstudy", "init", "study", "--data", "table.csv", "--target", "churn", **active)
    project = Project(home.path / "study")
    assert project.run("dvc", "repro", **active).count("Running stage") == len(STAGES)
    assert project.metric("test.roc_auc") > 0.8
    return project


def test_from_a_wheel(tmp_path):
    home, source = Project(tmp_path), Project.checkout(tmp_path / "source")
    source.run("uv", "build", "--quiet", "--out-dir", tmp_path / "dist")  # by way of the sdist
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    assert {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(wheel).namelist()} == {
        "tabstudy"
    }
    (sdist,) = (tmp_path / "dist").glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        packed = archive.getnames() + zipfile.ZipFile(wheel).namelist()
    assert sum(name.endswith("/LICENSE") for name in packed) == 2
    assert not [name for name in packed if re.search(r"tests/|benchmarks/|\.(png|pyc|lock)$", name)]
    active = install(home, "env", wheel, "-c", ROOT / "requirements.txt")
    assert study(home, active).text("requirements.txt").startswith("tabstudy==")
    home.run("tabstudy", "init", "ready", "--study", "redshift", **active)
    assert Project(tmp_path / "ready").params["seed"] == 11


def test_from_git_and_then_in_a_colleagues_clone(tmp_path):
    home, source = Project(tmp_path), Project.checkout(tmp_path / "source")
    url, commit = f"git+{source.path.as_uri()}", source.run("git", "rev-parse", "HEAD").strip()
    active = install(home, "env", f"tabstudy @ {url}", "-c", ROOT / "requirements.txt")
    project = study(home, active)
    assert project.text("requirements.txt").startswith(f"tabstudy @ {url}@{commit}\n")
    project.run("dvc", "remote", "add", "-d", "storage", tmp_path / "remote", **active)
    project.commit()
    project.run("dvc", "push", **active)

    home.run("git", "clone", "-q", "study", "clone")
    clone, active = (
        Project(tmp_path / "clone"),
        install(home, "other", "-r", "clone/requirements.txt"),
    )
    clone.run("dvc", "pull", **active)
    assert "Running stage" not in clone.run("dvc", "repro", **active)
    clone.run("dvc", "repro", "--force", **active)
    assert clone.text("dvc.lock") == project.text("dvc.lock")

"""The manual's commands are run as they are written, page by page.

A block that needs an install or a server names, in a comment above it, the file that tests it.
"""

import os
import re
import time

import pytest

from tabstudy.core import yaml12
from tests.support import ROOT, Project, customers

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- tested in (\S+) -->\n)?```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    found = BLOCK.findall((ROOT / page).read_text())
    return [text for elsewhere, kind, text in found if kind == language and not elsewhere]


def script(page):
    return "\n".join(blocks(page, "sh"))


def table(rows, seed):
    names = {"churn": "Churn", "plan": "Contract"}
    return customers(rows, seed).drop(columns="spend").rename(columns=names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
    assert all((ROOT / name).exists() for name, _, _ in BLOCK.findall(text))


def test_every_page_with_commands_is_run():
    run = {"README.md", "your-data.md", "experiments.md", "predicting.md", "team.md"}
    assert {page.name for page in PAGES if script(page)} == run


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Where the README has been followed. Its own-data page starts with the same commands."""
    home = Project(tmp_path_factory.mktemp("manual"))
    table(300, 0).to_csv(home.path / "customers.csv", index=False)
    table(40, 1).drop(columns="Churn").to_csv(home.path / "new.csv", index=False)
    assert script("docs/your-data.md") in script("README.md")
    home.printed = home.run("bash", "-e", "-c", script("README.md"), TABSTUDY_CACHE="")
    Project(home.path / "churn").commit()
    return home


@pytest.fixture
def project(home, tmp_path):
    project = Project(home.path / "churn").copy(tmp_path / "churn")
    table(40, 1).drop(columns="Churn").to_csv(project.path / "new.csv", index=False)
    table(90, 2).to_csv(project.path / "later.csv", index=False)
    return project


def follow(project, page):
    return project.run("bash", "-e", "-c", script(page), TABSTUDY_CACHE="")


@pytest.mark.slow
def test_the_readme(home):
    assert "Read reports/report.html" in home.printed and "Verdict:" in home.printed
    assert len(home.table("predictions.csv")) == 40
    assert "tune.effort: 2 -> 1" in home.printed and "workspace is unchanged" in home.printed
    project = Project(home.path / "churn")
    assert project.params["tune"]["effort"] == 1 and project.dvc("repro") == set()


@pytest.mark.slow
def test_experiments(project):
    printed = follow(project, "docs/experiments.md")
    shown = [line for line in printed.splitlines() if line.startswith(("|", "metrics/"))]
    assert len(shown) > 5 and max(map(len, shown)) <= 100
    assert any(re.search(r"\| 16 +\|", line) for line in shown)
    (added,) = map(yaml12.parse, blocks("docs/experiments.md", "yaml"))
    project.set({"tune.models": added["tune"]["models"], "tune.use": []}).dvc("repro", "tune")
    assert project.metric("cv.model") == "svm"
    while "0 active, 0 idle" not in project.run("dvc", "queue", "status"):
        time.sleep(1)  # the queue's worker leaves by itself


@pytest.mark.slow
def test_predicting(project):
    assert "Contract: gold" in follow(project, "docs/predicting.md")
    (example,) = blocks("docs/predicting.md", "python")
    assert "'yes'" in project.run("python", "-c", example)


@pytest.mark.slow
def test_cleaning(project):
    steps = yaml12.parse(blocks("docs/your-data.md", "yaml")[0])["clean"]["steps"]
    project.set({"clean.steps": steps}).dvc("repro", "clean")
    cleaned = project.table("data/clean.parquet")
    assert cleaned["age"].min() >= 18 and "senior" in cleaned


@pytest.mark.slow
def test_working_with_others(project, tmp_path):
    assert follow(project, "docs/team.md").count("Running stage 'tune'") == 0
    assert project.params["evaluate"]["threshold"] == 0.2

    (job,) = map(yaml12.parse, blocks("docs/team.md", "yaml"))
    (tmp_path / "gh").write_text('#!/bin/sh\ncat "$5"\n')
    (tmp_path / "gh").chmod(0o755)
    settings = {
        "GITHUB_BASE_REF": project.run("git", "branch", "--show-current").strip(),
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
    }
    posted = project.run("bash", "-e", "-c", job["jobs"]["metrics"]["steps"][-1]["run"], **settings)
    assert re.search(r"\| metrics/evaluate.json +\| test.recall", posted)

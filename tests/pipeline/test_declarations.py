"""dvc.yaml declares exactly what each stage reads, and the committed files are current."""

import ast
import importlib
import json
import re
import tomllib
from pathlib import Path

import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tabstudy.core import yaml12
from tabstudy.project.params_file import SECTIONS
from tabstudy.project.studies import study_params
from tests.support import ROOT, STAGES, Project

PIPELINE = yaml12.parse((ROOT / "dvc.yaml").read_text())["stages"]


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("tabstudy", "stages", cache_dir=None)


def script(stage):
    return (ROOT / f"stages/{stage}.py").read_text()


@pytest.mark.parametrize("stage", STAGES)
def test_deps_list_exactly_the_library_code_that_is_imported(graph, stage):
    imported = {
        name.replace(".", "/") + ".py" for name in graph.find_upstream_modules(f"stages.{stage}")
    }
    deps = [ROOT / dep for dep in PIPELINE[stage]["deps"] if dep.startswith("tabstudy/")]
    files = [file for dep in deps for file in (dep.glob("*.py") if dep.is_dir() else [dep])]
    assert {
        file.relative_to(ROOT).as_posix() for file in files if file.stem != "__init__"
    } == imported
    assert {f"stages/{stage}.py", "requirements.txt"} <= set(PIPELINE[stage]["deps"])


@pytest.mark.parametrize("stage", STAGES)
def test_params_list_exactly_the_sections_that_are_loaded(stage):
    module, text = importlib.import_module(f"stages.{stage}"), script(stage)
    loaded = {getattr(module, name).key for name in re.findall(r"load_params\((\w+)\)", text)}
    loaded |= {"seed"} if "load_seed()" in text else set()
    loaded |= (
        {"seed", *(section.key for section in SECTIONS)} if "load_document()" in text else set()
    )
    declared = PIPELINE[stage].get("params", [])
    assert declared == [{"params.yaml": None}] if stage == "check" else set(declared) == loaded


@pytest.mark.parametrize("stage", STAGES)
def test_every_path_in_a_script_is_declared(stage):
    entries = [
        entry
        for kind in ("deps", "outs", "metrics", "plots")
        for entry in PIPELINE[stage].get(kind, [])
    ]
    declared = [Path(entry if isinstance(entry, str) else next(iter(entry))) for entry in entries]
    for path in map(
        Path, re.findall(r'"((?:data|models|metrics|plots|reports)/[\w./]+)"', script(stage))
    ):
        assert any(path.is_relative_to(found) or found.parent == path for found in declared), path


def test_package_files_hold_a_docstring_only():
    for path in (ROOT / "tabstudy").rglob("__init__.py"):
        tree = ast.parse(path.read_text())
        assert ast.get_docstring(tree) and len(tree.body) == 1, path


def test_the_root_params_are_the_default_study():
    assert (ROOT / "params.yaml").read_text() == study_params("breast_cancer")


def test_requirements_pin_every_dependency_within_its_range():
    lines = [
        line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"
    ]
    pins = {pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, lines)}
    for wanted in map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    ):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_committed_lock_matches_the_code_and_params(tmp_path):
    status = json.loads(Project.checkout(tmp_path).run("dvc", "status", "--json"))
    changed = {
        path
        for found in status.values()
        for kind in found
        for paths in kind.values()
        for path in paths
    }
    # A clone lacks only the outputs that DVC keeps. Otherwise run `make run` and commit.
    assert {
        path for path in changed if not path.startswith(("data/", "models/", "reports/"))
    } == set()

"""Small tables and projects for the tests."""

import contextlib
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tabstudy.columns.target import Target
from tabstudy.core import yaml12
from tabstudy.features.params import FeatureParams
from tabstudy.project.params_file import render_params
from tabstudy.reading.formats import read_cells
from tabstudy.reading.params import IngestParams
from tabstudy.reading.tables import infer_table
from tabstudy.splitting.folds import Units
from tabstudy.tuning.candidates import list_candidates
from tabstudy.tuning.params import TuneParams
from tabstudy.tuning.posing import pose_problem
from tabstudy.tuning.tune import tune

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"
STAGES = list(yaml12.parse((ROOT / "dvc.yaml").read_text())["stages"])
TO_MODEL = ["ingest", "clean", "split", "audit", "tune", "finalize"]
LOGISTIC = {"estimator": "sklearn.linear_model.LogisticRegression"}
LINEAR = {"estimator": "sklearn.linear_model.LinearRegression"}
TREE = {"estimator": "sklearn.tree.DecisionTreeClassifier"}
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")


def customers(rows=300, seed=0):
    """Churn and spend follow age and plan. The rest is noise."""
    rng = np.random.default_rng(seed)
    age, plan = rng.normal(45, 12, rows).round(2), rng.choice(["basic", "gold", "silver"], rows)
    signal = (age - 45) / 8 + 1.5 * (plan == "gold") - 0.8
    return pd.DataFrame(
        {
            "age": age,
            "plan": plan,
            "noise": rng.normal(size=rows).round(4),
            "churn": np.where(signal + rng.logistic(size=rows) > 0, "yes", "no"),
            "spend": (100 + 20 * signal + rng.normal(0, 20, rows)).round(2),
        }
    )


def read(path, content=None, **params):
    """Ingest a file, written first if `content` is given."""
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    settings = IngestParams(source=path.name, **params)
    return infer_table(read_cells(path, settings), settings)


def posed(X, y, models, *, units=None, seed=0, features=None, **settings):
    """A tuning problem, its candidates and its params. Floats in `y` make it a regression."""
    table = pd.DataFrame(X).rename(columns=str).assign(y=y)
    classes = [] if table["y"].dtype.kind == "f" else sorted(set(table["y"].tolist()))
    target = Target("y", {0: "regression", 2: "binary"}.get(len(classes), "multiclass"), classes)
    params, features = TuneParams(models=models, **settings), FeatureParams(**features or {})
    problem = pose_problem(table, units or Units(np.arange(len(y))), target, features, params, seed)
    return problem, list_candidates(params, features, target, seed), params


def tuned(X, y, models, *, units=None, **settings):
    return tune(
        *posed(X, y, models, units=units, **settings), by_time=bool(units and units.by_time)
    )


class Project:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def bare(cls, path, table, target, model=LOGISTIC, **sections):
        """Just data and params, for running stages in this process."""
        (path / "data/raw").mkdir(parents=True)
        shutil.copy(ROOT / "dvc.yaml", path)
        (path / "requirements.txt").touch()
        table.to_csv(path / "data/raw/table.csv", index=False)
        params = {
            "ingest": {"source": "data/raw/table.csv"},
            "target": {"column": target},
            "tune": {"models": {"model": model}},
            "diagnose": {"splits": 4},
        }
        for name, given in sections.items():
            params[name] = params.get(name, {}) | given
        (path / "params.yaml").write_text(render_params(params), encoding="utf-8")
        return cls(path)

    @classmethod
    def checkout(cls, path):
        """A git repository of the working tree's files, as a fresh clone would have them."""
        listed = cls(ROOT).run(
            "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"
        )
        for name in filter(None, listed.split("\0")):
            if (ROOT / name).is_file():
                (path / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, path / name)
        project = cls(path)
        project.run("git", "init", "-q")
        project.commit()
        return project

    def copy(self, path):
        return Project(
            shutil.copytree(self.path, path, ignore=shutil.ignore_patterns("__pycache__"))
        )

    def stages(self, *names):
        with contextlib.chdir(self.path):
            for name in names or STAGES:
                with contextlib.suppress(SystemExit):  # a stage with nothing to do
                    importlib.import_module(f"stages.{name}").main()
        return self

    def attempt(self, *command, **env):
        return subprocess.run(
            list(map(str, command)),
            cwd=self.path,
            env=os.environ | env,
            capture_output=True,
            encoding="utf-8",
            stdin=subprocess.DEVNULL,
            timeout=1200,
        )

    def run(self, *command, **env):
        done = self.attempt(*command, **env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def fail(self, *command, **env):
        """The message of a command that must fail cleanly."""
        done = self.attempt(*command, **env)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def dvc(self, *arguments, **env):
        """Run DVC, and give the stages that really ran."""
        output = self.run(sys.executable, "-m", "dvc", *arguments, **env)
        return set(re.findall(r"^> python -m stages\.(\w+)", output, re.MULTILINE))

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "-qm", "Save")

    def set(self, changes):
        params = self.params
        for key, value in changes.items():
            *parents, name = key.split(".")
            section = params
            for parent in parents:
                section = section[parent]
            section[name] = value
        (self.path / "params.yaml").write_text(render_params(params), encoding="utf-8")
        return self

    @property
    def params(self):
        return yaml12.parse(self.text("params.yaml"))

    def text(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def table(self, name, **options):
        return (pd.read_csv if name.endswith(".csv") else pd.read_parquet)(
            self.path / name, **options
        )

    def metric(self, name):
        section, key = name.split(".")
        files = [json.loads(file.read_text()) for file in (self.path / "metrics").glob("*.json")]
        return next(found[section][key] for found in files if section in found)

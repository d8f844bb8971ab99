"""Ordinary trouble runs through every stage, with the params that `init` would write."""

import contextlib

import joblib
import numpy as np
import pandas as pd
import pytest

from tabstudy.project.params_file import render_params
from tabstudy.project.planning import plan_study
from tests.support import TO_MODEL, Project, customers

BASE = customers(120).drop(columns="spend").rename(columns={"churn": "y"})
RNG = np.random.default_rng(0)
ODD = [
    'a [m], "b"',
    "{x}: $y$",
    "größe/年齢",
    "=1+1",
    "_hidden",
    "row",
    "cluster",
    "truth",
    "prediction",
]
TABLES = {
    "rare classes and missing labels": BASE.assign(
        y=["a", "b", "c"] * 37 + ["d", "e", "e", "f", "f", "f", None, None, None]
    ),
    "whole-number quantity with infinities": BASE.assign(
        y=(BASE["age"] * 3).round().where(BASE.index % 30 > 0, np.inf)
    ),
    "boolean labels and one feature": pd.DataFrame({"age": BASE["age"], "y": BASE["y"] == "yes"}),
    "mixed labels and one category": pd.DataFrame(
        {"plan": BASE["plan"], "y": ["1", "2", "x"] * 40}
    ),
    "twenty rows": BASE[:20],
    "twenty rows of a quantity": customers(20).rename(columns={"spend": "y"}),
    "more columns than rows": pd.DataFrame(RNG.normal(size=(30, 300)))
    .add_prefix("g")
    .assign(y=[0, 1] * 15),
    "odd names and empty cells": BASE.assign(
        empty=None, lone=[1] + [None] * 119, **{name: RNG.normal(size=120) for name in ODD}
    ),
    "stop words, dates and flags": BASE.assign(
        text=[" ".join(RNG.choice(["the", "of", "a", "and", "it"], 6)) for _ in range(120)],
        day=(np.datetime64("2024-01-01") + RNG.integers(400, size=120)).astype(str),
        flag=RNG.choice([True, False, None], 120),
    ),
}


def planned(path, table, **tune):
    project = Project.bare(path, table, "y")
    with contextlib.chdir(path):
        plan = plan_study({"source": "data/raw/table.csv"}, "y", "auto")
    plan.params["tune"] |= tune
    (path / "params.yaml").write_text(render_params(plan.params, plan.reasons), encoding="utf-8")
    return project


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", TABLES)
def test_every_stage_runs_and_every_row_is_accounted_for(tmp_path, name):
    table = TABLES[name]
    project = planned(tmp_path, table, folds=3).set({"diagnose.splits": 2}).stages()
    parts = [
        project.table(f"data/{part}.parquet") for part in ("train", "test", "removed", "unlabelled")
    ]
    assert sorted(row for part in parts for row in part.index) == list(range(len(table)))
    assert not project.table("reports/tune/trials.csv")["status"].str.startswith("failed").any()
    predicted = joblib.load(tmp_path / "models/model.joblib").predict(table)
    if project.params["target"]["task"] == "regression":
        assert np.isfinite(predicted).all()
    else:
        assert set(predicted) <= set(table["y"])


def noise(rows):
    rng = np.random.default_rng(rows)
    return (
        pd.DataFrame(rng.normal(size=(rows, 5)))
        .add_prefix("x")
        .assign(y=rng.integers(2, size=rows))
    )


@pytest.mark.parametrize(
    "table",
    [
        pd.concat([noise(1000)] * 3).sample(frac=1, random_state=0),
        noise(1500).sort_values("y").assign(record=range(1500)),
        customers(1500).assign(y=lambda table: RNG.permutation(table["churn"])),
    ],
    ids=["each row three times", "sorted with a record number", "shuffled labels"],
)
def test_noise_scores_at_chance(tmp_path, table):
    project = planned(tmp_path, table, use=["boosting", "extra_trees"]).stages(
        *TO_MODEL, "evaluate"
    )
    assert project.metric("test.roc_auc") == pytest.approx(0.5, abs=0.09)
    assert project.metric("cv.corrected") == pytest.approx(0.5, abs=0.06)


def test_scrambling_the_test_rows_changes_no_output_of_tune(tmp_path):
    table = TABLES["stop words, dates and flags"]
    first = planned(tmp_path / "first", table, folds=3).stages(*TO_MODEL)
    tested = first.table("data/test.parquet").index
    # The raw rows are scrambled, so that a leak through the stages before `split` shows too.
    other = table.copy()
    other.loc[tested, ["age", "noise"]] = RNG.normal(500, 100, (len(tested), 2))
    other.loc[tested, ["plan", "text"]] = [
        ["unheard", f"new words number {at} here"] for at in tested
    ]
    second = first.copy(tmp_path / "second")
    other.to_csv(second.path / "data/raw/table.csv", index=False)
    second.stages("ingest", "clean", "split")
    test = second.table("data/test.parquet")
    test.assign(y=test["y"].to_numpy()[::-1]).to_parquet(second.path / "data/test.parquet")
    second.stages("audit", "tune")
    for name in (
        "models/tuned.joblib",
        "data/out_of_fold.parquet",
        "reports/tune/trials.csv",
        "metrics/tune.json",
    ):
        assert (first.path / name).read_bytes() == (second.path / name).read_bytes(), name

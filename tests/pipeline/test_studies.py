"""The ready-made studies give their reference values through the real stages."""

import numpy as np
import pandas as pd
import pytest

from tabstudy.project.portfolio import default_tuning
from tests.support import DATA, STAGES, Project, needs_data

pytestmark = pytest.mark.slow


def study(path, name):
    project = Project.checkout(path)
    project.run("tabstudy", "use", name)
    assert project.dvc("repro", "--force") == set(STAGES)
    return project


def only(project, model, *settings):
    project.dvc(
        "exp",
        "run",
        "evaluate",
        "-S",
        f"tune.use=[{model}]",
        *(f"-S{setting}" for setting in settings),
    )
    return project


def test_breast_cancer(tmp_path):
    project = study(tmp_path, "breast_cancer")
    assert project.metric("clean.rows") == 569
    assert project.table("plots/curves/roc.csv").shape[1] == 2
    assert only(project, "bayes").metric("test.accuracy") == pytest.approx(0.9441, abs=5e-5)


@needs_data
def test_galaxies(tmp_path):
    project = study(tmp_path, "galaxies")
    assert project.table("reports/clean/ledger.csv")["rows_after"].unique().tolist() == [
        4994,
        1806,
        1801,
        1797,
    ]
    assert project.table("reports/split/sides.csv")["rows"].tolist() == [1437, 360]
    assert (project.table("data/clean.parquet")["shape"] == "spiral").mean() == pytest.approx(
        0.753, abs=5e-4
    )
    ids = pd.read_csv(DATA / "studies/galaxies.csv", dtype=str)["id"]
    assert project.table("data/ingested.parquet")["id"].astype(str).tolist() == ids.tolist()
    assert len(project.table("data/predictions.csv")) == 4994 - 1806

    assert project.metric("pca.variance_top2") == pytest.approx(0.797, abs=5e-4)
    assert project.metric("pca.components_99") == 6
    first = project.table("reports/pca/loadings.csv", index_col=0)["PC1"]
    assert (first.filter(like="mag_") ** 2).sum() == pytest.approx(0.66, abs=5e-3)

    scores = project.table("reports/tune/leaderboard.csv", index_col=0)["score"]
    assert scores[["stump", "tree", "forest"]].tolist() == pytest.approx(
        [0.864, 0.934, 0.950], abs=1e-3
    )
    assert only(project, "untuned_tree").metric("test.accuracy") == pytest.approx(0.9139, abs=5e-5)


@needs_data
def test_redshift(tmp_path):
    project = study(tmp_path, "redshift")
    assert project.metric("clean.rows") == 1797
    found = project.table("reports/diagnose/coefficients.csv").query("model == 'linear'")[
        "coefficient"
    ]
    np.testing.assert_allclose(
        found, [-0.2942, -0.0279, 0.2557, -0.1384, -0.3735, 0.3029], atol=5e-5
    )
    only(project, "linear")
    assert project.metric("test.rmse") == pytest.approx(0.02174, abs=5e-6)
    assert project.metric("test.correlation") == pytest.approx(0.888, abs=5e-4)
    assert only(project, "forest").metric("test.rmse") == pytest.approx(0.0249, abs=5e-5)
    only(project, "linear", "features.use=[u_g,g_r,r_i,i_z]")
    assert project.metric("test.rmse") == pytest.approx(0.02528, abs=5e-6)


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

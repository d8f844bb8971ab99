"""Each study's page is run as it is written, and gives the study's reference values."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tabstudy.project.studies import study_files
from tests.support import DATA, ROOT, STAGES, Project, needs_data

pytestmark = pytest.mark.slow


class Study(Project):
    """A finished study. `tried` runs a line of its page, from the study's own params."""

    def __init__(self, home, name):
        page = (ROOT / f"docs/studies/{name}.md").read_text()
        assert f"tabstudy init {name} --study {name}\ncd {name}\ndvc repro\n" in page
        Project(home).run("tabstudy", "init", name, "--study", name)
        super().__init__(home / name)
        assert self.dvc("repro", TABSTUDY_CACHE="") == set(STAGES)
        self.commit()
        self.lines = {found[1]: found[0] for found in re.finditer(r"dvc exp run -n (\S+).*", page)}
        for file in re.findall(r"^\| `((?:plots|reports)/\S+)`", page, re.MULTILINE):
            assert (self.path / file).exists(), file
        assert not self.run("dvc", "plots", "show", "--json").count('"errors"')

    def tried(self, name, *more):
        self.run("git", "restore", "params.yaml")
        line = self.lines[name].replace(f"-n {name}", "") if more else self.lines.pop(name)
        self.run(*shlex.split(line), *more, TABSTUDY_CACHE="")
        return self

    def report(self, name, **options):
        return self.table(f"reports/{name}.csv", **options)

    def coefficients(self, model):
        return (
            self.report("diagnose/coefficients")
            .query(f"model == '{model}'")["coefficient"]
            .tolist()
        )


@pytest.fixture
def study(request, tmp_path):
    found = Study(tmp_path, request.node.name.removeprefix("test_"))
    yield found
    for name in list(found.lines):
        found.tried(name)


def test_every_study_has_a_page_and_a_test():
    assert set(study_files()) == {path.stem for path in (ROOT / "docs/studies").glob("*.md")}
    assert all(f"test_{name}" in globals() for name in study_files())


def test_breast_cancer(study):
    assert study.metric("clean.rows") == 569
    assert study.tried("bayes").metric("test.accuracy") == approx(0.9441, abs=5e-5)


@needs_data
def test_galaxies(study):
    assert study.report("clean/ledger")["rows_after"].unique().tolist() == [4994, 1806, 1801, 1797]
    assert study.report("split/sides")["rows"].tolist() == [1437, 360]
    assert (study.table("data/clean.parquet")["shape"] == "spiral").mean() == approx(
        0.753, abs=5e-4
    )
    ids = pd.read_csv(DATA / "studies/galaxies.csv", dtype=str)["id"]
    assert study.table("data/ingested.parquet")["id"].astype(str).tolist() == ids.tolist()
    assert study.report("predict/counts")["rows"].sum() == 4994 - 1806

    assert study.report("pca/variance")["variance"][:2].tolist() == approx([0.525, 0.272], abs=5e-4)
    assert study.metric("pca.variance_top2") == approx(0.797, abs=5e-4)
    assert study.metric("pca.components_99") == 6
    first = study.report("pca/shares", index_col=0)["PC1"]
    assert first.filter(like="mag_").sum() == approx(0.66, abs=5e-3)

    scores = study.report("tune/leaderboard", index_col=0)["score"]
    assert scores[["stump", "tree", "forest"]].tolist() == approx([0.864, 0.934, 0.950], abs=5e-4)
    curves = study.report("diagnose/learning_curves").groupby("model").last()
    assert curves["training"]["untuned_tree"] == 1
    assert curves.loc["tree", ["training", "validation"]].tolist() == approx(
        [0.95, 0.93], abs=0.015
    )
    assert study.metric("test.accuracy") == approx(0.96, abs=0.02)
    assert study.tried("untuned").metric("test.accuracy") == approx(0.9139, abs=5e-5)
    spread = study.tried("spread").report("diagnose/split_spread")["score"]
    assert [len(spread), spread.min(), spread.max()] == approx([1000, 0.87, 0.96], abs=0.015)


@needs_data
def test_redshift(study):
    assert study.metric("clean.rows") == 1797
    expected = [-0.2942, -0.0279, 0.2557, -0.1384, -0.3735, 0.3029]
    assert study.coefficients("linear") == approx(expected, abs=5e-5)
    scores = study.report("tune/leaderboard", index_col=0)["score"]
    assert scores["mlp_raw"] > scores["mlp_minmax"] == approx(0.040, abs=0.005)
    assert study.tried("linear").metric("test.rmse") == approx(0.02174, abs=5e-6)
    assert study.metric("test.correlation") == approx(0.888, abs=5e-4)
    assert study.tried("forest").metric("test.rmse") == approx(0.0249, abs=5e-5)
    assert study.tried("colours").metric("test.rmse") == approx(0.02528, abs=5e-6)
    assert study.metric("test.correlation") == approx(0.846, abs=5e-4)
    best = study.tried("best").report("evaluate/scores").iloc[0]
    assert best["low"] < 0.0185 < best["high"]


def test_line(study):
    study.tried("all-rows")
    for model in ("least_squares", "descent"):
        assert study.coefficients(model) == approx([-0.7849, 1.9540], abs=5e-5)


def test_digits(study):
    assert study.metric("test.accuracy") == approx(0.8333, abs=5e-5)
    assert study.tried("neighbours").metric("test.accuracy") > 0.97


@needs_data
def test_projections(study):
    assert study.metric("test.error_rate") == approx(0.064)
    errors = (
        study.report("pca/scores")
        .query("model == 'KNeighborsClassifier'")
        .groupby("method")["validation"]
    )
    # The references are test errors after 4,000 training rows; these folds train on 3,200.
    assert errors.get_group("pca").tolist() == approx([0.61, 0.09, 0.05, 0.06], abs=0.025)
    assert errors.get_group("gaussian").tolist() == approx([0.84, 0.43, 0.11, 0.07], abs=0.04)
    bound = study.report("pca/bound", index_col="distortion")["dimensions"]
    assert bound[0.9] == int(4 * np.log(4000) / (0.9**2 / 2 - 0.9**3 / 3))
    assert study.tried("pca-50").metric("test.error_rate") == approx(0.05, abs=0.005)
    errors = (
        study.tried("zero-one").report("pca/scores").query("method != 'autoencoder'")["validation"]
    )
    assert study.metric("clean.rows") == 1000
    assert len(errors) == 6 and errors.max() <= 0.005


@needs_data
def test_glass(study):
    assert (study.table("data/clean.parquet")["Type"] == "household").sum() == 51
    trials = study.report("tune/trials").set_index(["model", "params"])["score"]
    assert (
        trials["knn_textbook", "{}"]
        == trials["knn_scaled", "{n_neighbors: 3}"]
        == approx(0.92, abs=0.025)
    )
    gaps = study.report("diagnose/reference_gaps").groupby("model")["largest_gap"]
    assert gaps.max()["newton"] < 1e-4 and gaps.min()["descent"] < 1e-4
    assert study.tried("aluminium").coefficients("unpenalised") == approx(
        [-7.7136, 4.1804], abs=5e-5
    )
    assert (study.path / "plots/evaluate/fit.png").exists()


@needs_data
def test_churn(study):
    assert study.report("clean/missing").to_numpy().tolist() == [["TotalCharges", 11]]
    assert study.metric("clean.rows") == 7032
    terms = study.report("diagnose/inference").groupby("model").size()
    assert 5 < terms["stepwise"] < terms["logistic"]
    assert study.tried("all-rows").metric("cv.score") == approx(0.845, abs=0.003)
    assert study.report("explore/classes")["share"][1] == approx(0.266, abs=5e-4)
    rates = study.report("explore/category_rates").query("column == 'Contract' and of == 'Yes'")
    assert rates["rate"].tolist() == approx([0.427, 0.113, 0.028], abs=5e-4)
    assert study.report("explore/correlations", index_col=0)["tenure"]["TotalCharges"] == approx(
        0.826, abs=5e-4
    )
    assert (study.tried("blanks").path / "plots/explore/missing.png").exists()


@needs_data
def test_violations(study):
    assert study.metric("clean.rows") == 3307
    assert study.table("data/clean.parquet")["code"].nunique() == 41
    assert set(study.report("pca/topics")["terms"]) == {234}
    words = study.report("explore/words", index_col="word")["count"]
    assert words[:3].to_dict() == {"comments": 3370, "food": 3082, "clean": 2391}
    assert study.metric("cluster.nmi") == approx(0.86, abs=0.02)
    assert study.metric("cluster.ari") == approx(0.65, abs=0.08)
    assert study.tried("comments").metric("cluster.nmi") < 0.7


@needs_data
def test_inspections(study):
    table = study.table("data/clean.parquet")
    assert (len(table), (table["results"] == "Fail").sum()) == (689, 155)
    raw = study.table("data/ingested.parquet")
    failed = raw[raw["results"] == "Fail"].astype({"dba_name": str, "address": str})
    for row in table[::25].itertuples():
        same = (failed["dba_name"] == row.dba_name) & (failed["address"] == row.address)
        assert (
            row.earlier_failures == (same & (failed["inspection_date"] < row.inspection_date)).sum()
        )
    for components, auc in ((2, 0.78), (20, 0.88)):
        study.tried("notes", "-S", f"features.text.components={components}")
        assert study.metric("cv.score") == approx(auc, abs=0.025)
    assert study.tried("notes").metric("cv.score") == approx(0.86, abs=0.025)

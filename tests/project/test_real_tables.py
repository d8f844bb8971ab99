"""`tabstudy init` then `dvc repro`, with no edit, on real files."""

import pytest

from tests.support import DATA, STAGES, Project, needs_data

pytestmark = [pytest.mark.slow, needs_data]


def studied(path, file, target):
    printed = Project(path).run(
        "tabstudy", "init", "study", "--data", DATA / file, "--target", target
    )
    project = Project(path / "study")
    assert project.dvc("repro", TABSTUDY_CACHE="") == set(STAGES)
    return project, printed


@pytest.mark.parametrize(
    ("file", "target", "rows", "left_out"),
    [
        ("AirQualityUCI.csv", "CO(GT)", 9357 - 1683, []),
        ("NFL_fandom_data-google_trends.csv", "Trump 2016 Vote%", 207, ["DMA"]),
        ("adult-test.csv", "column_15", 16281, []),
        ("ames.csv", "SalePrice", 2930, ["Order", "PID"]),
        ("bank-additional.csv", "y", 4119, []),
        ("credit_default.xlsx", "default payment next month", 30000, ["ID"]),
        ("drinks.csv", "continent", 193, ["country"]),
        (
            "medicare_cost.csv",
            "Average Total Payments ",
            10000,
            ["Number of Records", "Provider Id", "Reimbursement Rate", "Total Payment"],
        ),
        ("spam.csv", "v1", 5572, []),
    ],
)
def test_an_awkward_file_runs_through_every_stage(tmp_path, file, target, rows, left_out):
    project, _ = studied(tmp_path, f"awkward/{file}", target)
    assert project.metric("clean.rows") == rows
    assert sorted(project.params["features"]["exclude"]) == left_out
    assert "not clearly better" not in project.text("reports/report.html")
    if file == "spam.csv":
        train, test = (
            set(project.table(f"data/{side}.parquet")["v2"]) for side in ("train", "test")
        )
        assert len(train & test) <= 2  # the same words beside different spilled cells


def test_raw_galaxies_get_an_honest_score(tmp_path):
    project, printed = studied(tmp_path, "studies/galaxies.csv", "spiral")
    left_out = ["elliptical", "id", "p_cs_debiased", "p_el_debiased", "uncertain"]
    assert sorted(project.params["features"]["exclude"]) == left_out
    assert all(f"Left out: {name!r}" in printed for name in left_out)
    assert project.metric("test.roc_auc") == pytest.approx(0.86, abs=0.035)

"""`tabstudy predict`, `tabstudy evaluate` and the saved model, on raw files."""

import io
import json

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from tabstudy.core.errors import StudyError
from tabstudy.evaluation.later import score_file
from tabstudy.prediction.drift import Profile, drift_warnings
from tabstudy.prediction.files import predict_file
from tabstudy.prediction.loading import load_model
from tabstudy.project.portfolio import default_tuning
from tabstudy.reading import batches
from tests.support import LINEAR, TO_MODEL, TREE, Project, customers

RAW = customers(400).assign(id=[f"{at:05}" for at in range(400)], status="closed")
RAW.loc[::20, "noise"] = -9999
RAW.loc[390:, "status"] = "open"
STEPS = [
    {"step": "missing_codes", "codes": [-9999]},
    {"step": "unlabelled", "where": "status = 'open'"},
    {"step": "derive", "name": "age", "expression": "age / 10"},
    {"step": "recode", "columns": ["plan"], "rules": [{"old": "silver", "new": "basic"}]},
]
FEATURES = ["age", "plan", "noise"]


def build(path, target, **settings):
    project = Project.bare(
        path, RAW, target, clean={"steps": STEPS}, features={"use": FEATURES}, **settings
    )
    return project.stages(*TO_MODEL, "evaluate", "predict")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    tune = default_tuning(classes=True) | {"folds": 3}
    return build(
        tmp_path_factory.mktemp("classes"), "churn", tune=tune, evaluate={"threshold": "f1"}
    )


@pytest.fixture(scope="module")
def model(project):
    return load_model(project.path / "models/model.joblib")


def scored(model, path, table, explained=False, **options):
    table.to_csv(path / "new.csv", index=False, **options)
    return from_file(model, path / "new.csv", explained)


def from_file(model, path, explained=False):
    _, warnings = predict_file(model, path, out := io.StringIO(), explained=explained)
    return pd.read_csv(io.StringIO(out.getvalue())), warnings


def test_the_command_gives_exactly_the_predictions_that_evaluate_scored(project):
    expected = project.table("data/scored.parquet")
    RAW.loc[expected.index].to_csv(project.path / "new.csv", index=False)
    project.run("tabstudy", "predict", "new.csv", "--out", "out.csv", TABSTUDY_JOBS="2")
    found = project.table("out.csv", dtype={"id": str})
    assert list(found.columns) == ["id", "prediction", "probability_no", "probability_yes"]
    assert found["id"].tolist() == RAW["id"][expected.index].tolist()
    assert found.iloc[:, 1:].to_dict("list") == expected[found.columns[1:]].to_dict("list")


def test_joblib_gives_the_same_answers_on_raw_columns(project):
    expected, loaded = (
        project.table("data/scored.parquet"),
        joblib.load(project.path / "models/model.joblib"),
    )
    frame = pd.read_csv(project.path / "data/raw/table.csv").loc[expected.index]
    assert loaded.predict(frame).tolist() == expected["prediction"].tolist()
    np.testing.assert_array_equal(loaded.predict_proba(frame)[:, 1], expected["probability_yes"])
    assert (loaded.classes_.tolist(), loaded.format_version) == (["no", "yes"], 2)
    assert {"scikit-learn", "tabstudy"} <= set(loaded.versions)


def test_the_stage_predicts_the_unlabelled_rows(project, model):
    found = project.table("data/predictions.csv")
    assert found["row"].tolist() == list(range(391, 401))
    np.testing.assert_allclose(found["probability_yes"], model.predict_proba(RAW[390:])[:, 1])


def test_another_layout_gives_the_same_predictions(model, tmp_path):
    expected = model.predict_proba(RAW)[:, 1]
    other = (
        RAW[["noise", "plan", "age"]]
        .assign(extra=1, plan=RAW["plan"].str.upper())
        .rename(columns={"age": "Age"})
    )
    found, warnings = scored(model, tmp_path, other, sep=";", decimal=",", encoding="utf-16")
    np.testing.assert_allclose(found["probability_yes"], expected)
    assert warnings == []
    np.testing.assert_allclose(
        scored(model, tmp_path, RAW[7:8])[0]["probability_yes"], expected[7:8]
    )


def test_a_short_file_takes_the_training_files_decimal_mark(model, tmp_path):
    (tmp_path / "new.csv").write_text("age;plan;noise\n50;gold;1.234\n")
    expected = model.predict_proba(pd.DataFrame({"age": [50], "plan": ["gold"], "noise": [1.234]}))
    assert from_file(model, tmp_path / "new.csv")[0]["probability_yes"][0] == expected[0, 1]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_file_in_batches_gives_the_rows_and_warnings_of_one_piece(
    model, tmp_path, monkeypatch, jobs
):
    """Sorted by age, each batch alone would look unlike the training data."""
    table = RAW.sort_values("age").assign(plan="platinum").astype({"noise": object})
    table.loc[[3, 200, 399], "noise"] = "lost"
    whole, warnings = scored(model, tmp_path, table)
    assert len(warnings) == 2 and warnings[0].startswith("noise: 3 cells with no number")
    monkeypatch.setenv("TABSTUDY_JOBS", jobs)
    monkeypatch.setattr(batches, "PART_ROWS", 100)
    monkeypatch.setattr(batches, "SMALL_BYTES", 200)
    parts, told = scored(model, tmp_path, table)
    pd.testing.assert_frame_equal(parts, whole, atol=1e-12)
    assert told == warnings

    rows = RAW[["age", "plan", "noise"]].to_dict("records")
    lines = [json.dumps(row if at > 250 else {"age": row["age"]}) for at, row in enumerate(rows)]
    (tmp_path / "new.jsonl").write_text("\n".join(lines))
    gaps = RAW.assign(**{name: RAW[name].where(RAW.index > 250) for name in ("plan", "noise")})
    expected = scored(model, tmp_path, gaps)[0]["probability_yes"]
    np.testing.assert_allclose(
        from_file(model, tmp_path / "new.jsonl")[0]["probability_yes"], expected
    )


def test_a_failure_leaves_the_old_predictions(project):
    (project.path / "kept.csv").write_text("mine")
    RAW.drop(columns="age").to_csv(project.path / "new.csv", index=False)
    before = set(project.path.iterdir())
    assert "no column 'age'" in project.fail("tabstudy", "predict", "new.csv", "--out", "kept.csv")
    assert project.text("kept.csv") == "mine" and set(project.path.iterdir()) == before
    command = ["tabstudy", "predict", "new.csv", "--out", "data/raw/table.csv"]
    assert "would overwrite" in project.fail(*command)


def test_the_command_finds_the_study_from_below_and_points_to_it_from_above(project):
    command = ["tabstudy", "predict", project.path / "data/raw/table.csv", "--out"]
    assert "Wrote 400" in Project(project.path / "reports").run(*command, "out.csv")
    assert "Go to the study's folder, such as" in Project(project.path.parent).fail(
        *command, "o.csv"
    )
    assert "Name it out.csv" in project.fail(*command, "out.xlsx")


def test_unseen_levels_and_missing_cells_are_predicted(model, tmp_path):
    found, _ = scored(
        model, tmp_path, pd.DataFrame({"age": [None, 30], "plan": ["new", None], "noise": None})
    )
    np.testing.assert_allclose(found["probability_no"] + found["probability_yes"], [1, 1])


def test_a_missing_column_is_named(model, tmp_path):
    with pytest.raises(StudyError, match=r"no column 'age'.*Is it 'ages'"):
        scored(model, tmp_path, RAW.rename(columns={"age": "ages"}))


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"age": RAW["age"] * 100}, "Column 'age' is about 100 times larger"),
        ({"noise": RAW["noise"].clip(-5) / 1000}, "Column 'noise' is about .* times smaller"),
        ({"age": RAW["age"] + 60}, "Column 'age' lies outside"),
        ({"plan": "platinum"}, "Column 'plan' has unseen categories in 100% of rows: 'platinum'"),
        ({"age": None}, "Column 'age' is missing in 100% of rows"),
    ],
)
def test_data_unlike_the_training_data_gets_a_warning(model, change, warning):
    with pytest.warns(UserWarning, match=warning) as raised:
        model.predict(RAW.assign(**change))
    assert len(raised) == 1


def test_a_narrow_usual_range_is_not_rounded_away():
    profiles = {"when": Profile(0, 2017, (2016.52, 2017.38, 2017))}
    (warning,) = drift_warnings(profiles, pd.DataFrame({"when": [2017.6] * 20}))
    assert "its usual 2016.52 to 2017.38 in 100%" in warning


def test_an_identifier_that_is_a_formula_is_written_as_text(project):
    RAW[:2].assign(id=["=1+1", "@x"]).to_csv(project.path / "new.csv", index=False)
    project.run("tabstudy", "predict", "new.csv", "--out", "out.csv")
    assert project.table("out.csv")["id"].tolist() == ["'=1+1", "'@x"]
    assert "would overwrite" in project.fail("tabstudy", "predict", "new.csv", "--out", "new.csv")


@pytest.mark.parametrize(("shift", "stops_at_zero"), [(0, True), (-0.5, False)])
def test_an_interval_goes_below_zero_only_if_the_target_does(tmp_path, shift, stops_at_zero):
    table = customers()[["age", "noise"]]
    table["cost"] = np.random.default_rng(1).lognormal(0, 1.2, len(table)) + shift
    Project.bare(tmp_path, table, "cost", LINEAR).stages(*TO_MODEL)
    lower, upper = load_model(tmp_path / "models/model.joblib").predict_interval(table).T
    assert (lower.min() == 0) if stops_at_zero else (lower.min() < 0)
    inside = table["cost"].between(lower, upper)
    assert inside.mean() == pytest.approx(0.9, abs=0.04)
    held = inside[Project(tmp_path).table("data/test.parquet").index].mean()
    printed = Project(tmp_path).run("tabstudy", "evaluate", "data/raw/table.csv")
    assert f"intervals hold {held:.0%}" in printed


def test_a_category_is_explained_against_an_ordinary_level_and_not_the_commonest(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"maker": np.repeat(["late", "middle", "early"], [130, 80, 90])})
    table["year"] = np.repeat([2010, 2000, 1990], [130, 80, 90]) + rng.normal(0, 4, 300)
    Project.bare(tmp_path, table.assign(x=rng.random(300)), "year", LINEAR).stages(*TO_MODEL)
    model = load_model(tmp_path / "models/model.joblib")
    found, _ = scored(model, tmp_path, table.iloc[[0, -1]].assign(x=0.5), explained=True)
    np.testing.assert_allclose(found["effect_1"], [10, -10], atol=1.5)


def test_a_regression_gets_intervals_and_explanations(tmp_path):
    project = build(tmp_path, "spend", model=LINEAR)
    found, _ = scored(load_model(tmp_path / "models/model.joblib"), tmp_path, RAW, explained=True)
    assert RAW["spend"].between(found["lower"], found["upper"]).mean() == pytest.approx(
        0.9, abs=0.04
    )
    bounds = load_model(tmp_path / "models/model.joblib").predict_interval(RAW)
    np.testing.assert_allclose(bounds, found[["lower", "upper"]])
    slope = (
        project.stages("diagnose")
        .table("reports/diagnose/coefficients.csv")
        .set_index("term")["coefficient"]["age"]
    )
    by_age = found["reason_1"] == "age"
    expected = slope * (RAW["age"] / 10 - project.table("data/train.parquet")["age"].median())
    assert by_age.mean() > 0.5
    np.testing.assert_allclose(found["effect_1"][by_age], expected[by_age], rtol=1e-4)


def test_a_later_file_is_scored_on_the_rows_that_the_study_would_use(project, model, tmp_path):
    later = customers(200, seed=1).assign(
        status=["open"] * 10 + ["closed"] * 190, shop=["a", "b"] * 100
    )
    later.loc[10, "churn"] = "maybe"
    later.to_csv(tmp_path / "later.csv", index=False)
    found = score_file(model, tmp_path / "later.csv", "shop")
    kept = later[11:]
    subsets = [kept, kept[kept["shop"] == "a"], kept[kept["shop"] == "b"]]
    assert list(found.tables) == ["All rows (189 rows)", "shop: a (94 rows)", "shop: b (95 rows)"]
    for table, rows in zip(found.tables.values(), subsets, strict=True):
        assert table.set_index("metric")["score"]["accuracy"] == accuracy_score(
            rows["churn"], model.predict(rows)
        )
    printed = project.attempt("tabstudy", "evaluate", tmp_path / "later.csv", "--by", "plan")
    assert "plan: gold" in printed.stdout and "95% interval" in printed.stdout
    assert "'maybe'" in printed.stderr
    later.drop(columns="churn").to_csv(tmp_path / "later.csv", index=False)
    with pytest.raises(StudyError, match="use `tabstudy predict`"):
        score_file(model, tmp_path / "later.csv", None)


def test_later_rows_that_name_no_group_are_resampled_one_by_one(tmp_path):
    table = customers(400).assign(shop=[f"s{at % 40}" for at in range(400)])
    settings = {"split": {"group": "shop"}, "features": {"exclude": "shop"}}
    Project.bare(tmp_path, table, "churn", **settings).stages(*TO_MODEL)
    model = joblib.load(tmp_path / "models/model.joblib")
    table = customers(400, seed=1).assign(shop=table["shop"])

    def accuracy(shops):
        table.assign(shop=shops).to_csv(tmp_path / "later.csv", index=False)
        (scores,) = score_file(model, tmp_path / "later.csv", None).tables.values()
        return scores.set_index("metric").loc["accuracy"]

    found = accuracy(table["shop"].where(table.index < 20))
    width = 2 * 1.96 * np.sqrt(found["score"] * (1 - found["score"]) / 400)
    assert found["high"] - found["low"] == pytest.approx(width, rel=0.15)
    right = model.predict(table) == table["churn"]
    by_outcome = accuracy(np.where(right, "a", "b") + (table.index % 5).astype(str))
    assert by_outcome["high"] - by_outcome["low"] > 3 * width


def test_rows_that_the_model_learned_from_are_not_scored(tmp_path):
    old, new = (
        customers(200, seed).assign(
            visits=range(200), day=pd.date_range("2024-01-01", periods=200)[::-1], paid=True
        )
        for seed in (0, 1)
    )
    new.loc[0, "visits"] = None  # the column is then saved as floats
    project = Project.bare(tmp_path, old, "churn", TREE).stages(*TO_MODEL)
    model = joblib.load(tmp_path / "models/model.joblib")
    pd.concat([old, new]).to_csv(tmp_path / "later.csv", index=False)
    found = score_file(model, tmp_path / "later.csv", None)
    unseen = pd.concat([old.loc[project.table("data/test.parquet").index], new])
    assert found.warnings == ["Left out 160 rows that the model learned from."]
    scores = found.tables["All rows (240 rows)"].set_index("metric")["score"]
    assert scores["accuracy"] == accuracy_score(unseen["churn"], model.predict(unseen))


def test_new_rows_that_equal_training_rows_by_chance_are_scored(tmp_path):
    old, new = (customers(300, seed)[["age", "plan", "churn"]].round() for seed in (0, 1))
    Project.bare(tmp_path, old, "churn").stages(*TO_MODEL)
    new.to_csv(tmp_path / "later.csv", index=False)
    found = score_file(joblib.load(tmp_path / "models/model.joblib"), tmp_path / "later.csv", None)
    assert len(new.merge(old.drop_duplicates())) > 100
    assert list(found.tables) == ["All rows (300 rows)"]


def test_a_feature_derived_from_the_target_is_refused(tmp_path):
    step = {"step": "derive", "name": "hint", "expression": "spend + 90 * sin(1000 * noise)"}
    with pytest.raises(StudyError, match="derived from the target 'spend'"):
        Project.bare(
            tmp_path, RAW, "spend", LINEAR, clean={"steps": [step]}, features={"use": ["hint"]}
        ).stages(*TO_MODEL)

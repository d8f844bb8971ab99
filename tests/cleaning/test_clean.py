import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabstudy.cleaning.clean import clean
from tabstudy.cleaning.params import CleanParams, TargetParams
from tabstudy.cleaning.replay import plan_replay, replay
from tabstudy.core.errors import StudyError

RAW = pd.DataFrame(
    {
        "id": [2**60 + at for at in range(8)],
        "age": [20, -9999, 35, 35, 61, 70, 18, 30],
        "pay plan": pd.Categorical(["a", "b", "c", "c", None, "a", "b", "a"]),
        "y": [1.5, 2.5, 3.5, 3.5, 4.5, np.nan, 5.5, np.inf],
    }
)
STEPS = [
    {"step": "missing_codes", "codes": [-9999]},
    {"step": "keep", "where": "age > 18 or age is null"},
    {"step": "unlabelled", "where": "\"pay plan\" = 'b'"},
    {"step": "drop_missing"},
    {"step": "deduplicate", "columns": ["age"]},
    {"step": "recode", "columns": ["pay plan"], "rules": [{"old": ["a", "b"], "new": "low"}]},
    {"step": "derive", "name": "months", "expression": "age * 12"},
    {"step": "bin", "column": "age", "name": "band", "edges": [20, 60]},
]


def cleaned(steps, raw=RAW, **target):
    return clean(raw, CleanParams(steps=steps).steps, TargetParams(column="y", **target), "t.csv")


def test_rows_that_keep_drops_only_for_a_missing_cell_are_named():
    def why(where):
        steps = [STEPS[0], {"step": "keep", "where": where, "why": "Adults."}]
        return cleaned(steps, task="regression").ledger["why"][1]

    assert why("age > 18 and id > 0") == (
        "Adults. 1 row went only for a missing 'age'. To keep those, add `or \"age\" is null`."
    )
    assert why('age > 18 or "age" is null') == why("age is not null") == "Adults."


PLANS = pd.DataFrame(
    {
        "plan": pd.Categorical(["gold", "silver", "basic", "basic"]),
        "age": [20, 30, -1, 50],
        "day": pd.date_range("2024-01-01", periods=4),
        "y": [1.5, 2.5, 3.5, 4.5],
    }
)
TYPO = "there is no 'glod' in 'plan'. Did you mean 'gold'?"


@pytest.mark.parametrize(
    ("step", "doubt"),
    [
        ({"step": "keep", "where": "plan != 'glod'"}, TYPO),
        ({"step": "unlabelled", "where": "age > 0 and 'glod' = plan"}, TYPO),
        ({"step": "derive", "name": "x", "expression": "plan not in ('silver', 'glod')"}, TYPO),
        ({"step": "recode", "rules": [{"old": ["silver", "glod"], "new": "paid"}]}, TYPO),
        ({"step": "missing_codes", "columns": "plan", "codes": "glod"}, TYPO),
        (
            {"step": "history", "name": "x", "by": "age", "time": "day", "stat": "count"}
            | {"of": "plan = 'glod'"},
            TYPO,
        ),
        ({"step": "missing_codes", "codes": [-9, -99]}, "there is no -9 or -99 in the table."),
        (
            {"step": "keep", "where": "plan <> 'x'"},
            "there is no 'x' in 'plan'. It has 'basic', 'gold', 'silver'.",
        ),
        ({"step": "missing_codes", "codes": [-1, -99, "unknown"]}, None),
        ({"step": "recode", "rules": [{"old": ["gold", "Gold"], "new": "paid"}]}, None),
        ({"step": "keep", "where": "day != '2024-01-02' and age != '30' and plan < 'x'"}, None),
    ],
)
def test_a_value_that_is_not_there_is_doubted(step, doubt):
    expected = [f"clean.steps.0 ({step['step']}): {doubt}"] if doubt else []
    assert cleaned([step], PLANS, task="regression").doubts == expected


def test_a_misspelt_value_that_leaves_no_rows_is_named():
    with pytest.raises(StudyError, match="none of 4 rows: there is no 'glod' in 'plan'"):
        cleaned([{"step": "keep", "where": "plan = 'glod'"}], PLANS)


def test_a_quantity_that_is_taken_for_classes_names_the_task():
    with pytest.raises(StudyError, match=r"set target\.task to regression"):
        cleaned([], task="classification")
    hours = pd.DataFrame({"y": np.r_[np.arange(300) % 20, np.arange(20) + 0.5]})
    with pytest.raises(StudyError, match=r"set target\.task to regression"):
        cleaned([], hours, task="classification")
    prices = pd.DataFrame({"y": np.r_[np.arange(300) % 20, np.arange(50, 90)] * 500})
    with pytest.raises(StudyError, match=r"set target\.task to regression.*ingest\.categories"):
        cleaned([], prices, task="classification")
    assert len(cleaned([], prices.astype("str").astype("category")).target.classes) == 20


def test_the_steps_run_in_order_and_the_ledger_counts_them():
    found = cleaned(STEPS, task="regression")
    assert found.ledger["rows_after"].tolist() == [8, 7, 6, 5, 4, 4, 4, 4, 2]
    assert found.table.to_dict("list") == {
        "id": [2**60, 2**60 + 2],
        "age": [20, 35],
        "pay plan": ["low", "c"],
        "y": [1.5, 3.5],
        "months": [240, 420],
        "band": ["up to 20", "20 to 60"],
    }
    assert found.removed["removed_by"].str.split().str[0].to_dict() == {
        3: "deduplicate",
        4: "drop",
        6: "keep",
    }
    pd.testing.assert_frame_equal(found.unlabelled, RAW.loc[[1, 5, 7]])


@given(st.lists(st.sampled_from(STEPS), max_size=6))
def test_every_row_ends_in_one_place_and_replay_gives_the_same_cells(steps):
    found = cleaned(steps, task="regression")
    assert sorted([*found.table.index, *found.removed.index, *found.unlabelled.index]) == list(
        RAW.index
    )
    plan, _ = plan_replay(CleanParams(steps=steps).steps, found.table.columns)
    for row in found.table.index:
        again = replay(plan, RAW.loc[[row]])[found.table.columns]
        assert again.astype("str").equals(found.table.loc[[row]].astype("str"))


def test_replay_needs_only_the_columns_behind_the_features():
    plan, needed = plan_replay(CleanParams(steps=STEPS).steps, ["months"])
    assert needed == {"age"}
    assert replay(plan, pd.DataFrame({"age": [2, -9999]}))["months"].tolist() == [24, pd.NA]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("age - avg(age)", "aggregate"),
        ("geomean(age)", "aggregate"),
        ("lag(age) over ()", "window"),
        ("(select max(age) from input)", "subquery"),
        ("random()", "another result on each run"),
        ("1 from read_csv('t.csv')", "single expression"),
        ("1; copy input to 'out.csv'", "single expression|Only SELECT"),
        ("unnest([1, 2])", "failed"),
        ("agee + 1", "no column 'agee'. Did you mean 'age'"),
        ("age +", "syntax error"),
    ],
)
def test_an_expression_sees_one_row_and_no_file(expression, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StudyError, match=f"clean.steps.0: .*({message})"):
        cleaned([{"step": "derive", "name": "x", "expression": expression}])
    assert not list(tmp_path.iterdir())


def test_a_filter_that_leaves_nothing_says_so():
    with pytest.raises(StudyError, match="leaves none of 8 rows"):
        cleaned([{"step": "keep", "where": "age > 200"}])


def labelled(labels, **target):
    column = pd.Series(labels)
    return cleaned(
        [],
        pd.DataFrame({"y": column.astype("category") if column.dtype == "str" else column}),
        **target,
    )


@pytest.mark.parametrize(
    ("labels", "target", "task", "classes"),
    [
        (["yes"] * 7 + ["no"] * 3, {}, "binary", ["no", "yes"]),
        (["ill"] * 3 + ["well"] * 7, {}, "binary", ["well", "ill"]),
        (["ill"] * 3 + ["well"] * 7, {"positive": "well"}, "binary", ["ill", "well"]),
        ([0.0, 1.0, np.nan] * 4, {}, "binary", [0, 1]),
        ([True, False] * 4, {}, "binary", [False, True]),
        ([1, 2, 10] * 10, {}, "multiclass", [1, 2, 10]),
        ([1, 2, 10] * 10, {"task": "regression"}, "regression", []),
        (list(range(28)) * 10, {}, "regression", []),
    ],
)
def test_the_task_and_the_classes(labels, target, task, classes):
    found = labelled(labels, **target).target
    assert (found.task, repr(found.classes)) == (task, repr(classes))


@pytest.mark.parametrize("labels", [["a", "b"] * 5, ["a", "b", "c"] * 5])
def test_a_positive_class_that_is_left_from_another_target_says_so(labels):
    with pytest.raises(StudyError, match=r"target\.positive: .* run `tabstudy init`"):
        labelled(labels, positive="yes")


def test_classes_of_one_or_two_rows_are_set_aside_with_a_note():
    found = labelled(["a"] * 5 + ["b"] * 5 + ["c", "d", "d"])
    assert found.target.classes == ["a", "b"]
    assert found.removed["y"].tolist() == ["c", "d", "d"]
    assert "'c', 'd'" in found.ledger["why"].iloc[-1]
    assert found.doubts[0].startswith("23% of the rows are in classes too small")
    assert not labelled(["a"] * 50 + ["b"] * 50 + ["c"]).doubts


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["a"] * 9, "only the value 'a'"), ([np.nan] * 9, "no values"), (list("abcdefgh"), "too few")],
)
def test_a_target_that_cannot_be_learned_is_explained(labels, message):
    with pytest.raises(StudyError, match=message):
        labelled(labels)

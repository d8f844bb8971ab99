import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabstudy.cleaning.history import History
from tabstudy.core.errors import StudyError
from tests.support import TO_MODEL, Project, customers

events = st.lists(
    st.tuples(
        st.sampled_from(["a", "b", None]),
        st.none() | st.integers(0, 6),
        st.none() | st.integers(0, 3),
    ),
    min_size=1,
    max_size=15,
).map(
    lambda rows: pd.DataFrame(rows, columns=["who", "day", "value"]).astype(
        {"who": "str", "day": float, "value": float}
    )
)


def by_hand(past, row, stat, delay):
    if pd.isna(row.who) or pd.isna(row.day):
        return np.nan
    seen = past[(past["who"] == row.who) & (past["day"] + delay < row.day)].dropna()
    true = seen[seen["value"] != 0]
    return {
        "count": len(true),
        "sum": seen["value"].sum(),
        "mean": seen["value"].mean(),
        "since_last": row.day - true["day"].max(),
    }[stat]


@given(
    events, events, st.sampled_from(["count", "sum", "mean", "since_last"]), st.sampled_from([0, 2])
)
def test_a_row_sees_its_entitys_strictly_earlier_rows_and_so_does_a_new_row(past, new, stat, delay):
    step = History(
        step="history", name="h", by="who", time="day", stat=stat, of="value", delay=delay
    )
    fitted = step.fitted(past, "")
    for table in (past, new):
        found = fitted.changes(table[["who", "day"]])["h"]
        np.testing.assert_allclose(
            found, [by_hand(past, row, stat, delay) for row in table.itertuples()]
        )


TABLE = customers().assign(
    shop=np.arange(300) % 7, day=(np.datetime64("2024-01-01") + np.arange(300) // 2).astype(str)
)
RATE = {
    "step": "history",
    "name": "rate",
    "by": ["shop"],
    "time": "day",
    "stat": "mean",
    "of": "churn = 'yes'",
}


def project(path, steps, target="churn", **split):
    return Project.bare(
        path, TABLE, target, clean={"steps": steps}, split=split, features={"use": ["age", "rate"]}
    )


def test_the_model_remembers_the_history_for_raw_rows(tmp_path):
    scored = (
        project(tmp_path, [RATE], time="day")
        .stages(*TO_MODEL, "evaluate")
        .table("data/scored.parquet")
    )
    raw = TABLE.loc[scored.index, ["age", "shop", "day"]]
    found = joblib.load(tmp_path / "models/model.joblib").predict_proba(raw)
    np.testing.assert_array_equal(found[:, 1], scored["probability_yes"])


@pytest.mark.parametrize("target", ["churn", "left"])
def test_a_history_of_the_target_needs_a_split_by_time(tmp_path, target):
    derived = {"step": "derive", "name": "left", "expression": "churn = 'yes'"}
    with pytest.raises(StudyError, match=r"split\.time: a history step looks back on the target"):
        project(tmp_path, [RATE, derived], target).stages("ingest", "clean", "split")


def test_history_comes_before_any_row_is_dropped(tmp_path):
    with pytest.raises(StudyError, match=r"clean\.steps\.1: move history above"):
        project(tmp_path, [{"step": "drop_missing"}, RATE], time="day").stages("ingest", "clean")

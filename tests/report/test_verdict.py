"""The closing lines say what was tested, and warn where the score would mislead."""

import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from tests.support import LINEAR, Project, customers

TABLE = customers(800).assign(day=range(800), town=[f"t{at % 40}" for at in range(800)])


@pytest.fixture
def told(tmp_path, capsys):
    def run(table, target, **sections):
        sections["features"] = {"exclude": ["day", "town"]}
        Project.bare(tmp_path, table, target, **sections).stages()
        return capsys.readouterr().out.split("\nThe model, ")[1]

    return run


def test_two_classes_by_group_with_a_misspelt_value(told, tmp_path):
    step = {"step": "keep", "where": "plan != 'glod'"}
    lines = told(TABLE, "churn", split={"group": "town"}, clean={"steps": [step]})
    scored = Project(tmp_path).table("data/scored.parquet")
    precision, recall = (
        score(scored["truth"], scored["prediction"], pos_label="yes")
        for score in (precision_score, recall_score)
    )
    assert f"right {precision:.0%} of the time. That catches {recall:.0%} of the 'yes'" in lines
    assert "Each 'town' stayed on one side" in lines
    assert [line for line in lines.splitlines() if line.startswith("Beware")] == [
        "Beware: clean.steps.0 (keep): there is no 'glod' in 'plan'. Did you mean 'gold'?"
    ]


@pytest.mark.parametrize(
    ("early", "late", "gap", "narrow"),
    [(0, 0, None, False), (0, 40, "worse", True), (40, 0, "better", False)],
)
def test_later_rows_that_are_unlike_the_earlier_ones(told, early, late, gap, narrow):
    noise = np.random.default_rng(1).normal(size=800) * np.where(TABLE["day"] < 640, early, late)
    table = TABLE.assign(spend=TABLE["spend"] + noise)
    lines = told(table, "spend", model=LINEAR, split={"time": "day"})
    assert "Those rows have a later 'day'" in lines
    assert (f"RMSE is much {gap} than" in lines) if gap else ("Beware" not in lines)
    assert ("too narrow for the test rows: they should hold 90%" in lines) == narrow

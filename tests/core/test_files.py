import csv
import json

import numpy as np
import pandas as pd

from tabstudy.core.files import write_csv, write_metrics


def test_formulas_are_written_as_text_and_numbers_are_left_alone(tmp_path):
    cells = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3", " =2", "-1.5", "-", "<=50K", "a=b"]
    write_csv(tmp_path / "out.csv", pd.DataFrame({"=name": cells, "n": -1}))
    rows = list(csv.reader((tmp_path / "out.csv").open()))
    assert rows[0] == ["'=name", "n"]
    assert [row[0] for row in rows[1:]] == [f"'{cell}" for cell in cells[:5]] + cells[5:]
    assert {row[1] for row in rows[1:]} == {"-1"}


def test_metrics_are_rounded_and_undefined_ones_omitted(tmp_path):
    write_metrics(
        tmp_path / "m.json", {"a": {"x": 1 / 3, "y": np.nan, "z": None, "n": np.int64(3)}}
    )
    assert json.loads((tmp_path / "m.json").read_text()) == {"a": {"x": 0.333333, "n": 3}}

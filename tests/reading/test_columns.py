import numpy as np
import pandas as pd
import pytest

from tabstudy.core.errors import StudyError
from tests.support import read


def column(tmp_path, cells, separator="\t", **params):
    text = f"n{separator}x\n" + "".join(f"{at}{separator}{cell}\n" for at, cell in enumerate(cells))
    table, schema = read(tmp_path / "t.csv", text, **params)
    return (
        [None if pd.isna(cell) else cell for cell in table["x"]],
        schema.columns[1].kind,
        schema.notes,
    )


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "1.000"], [1234.5, 1000]),
        (["1 234,5", "1'000"], [1234.5, 1000]),
        (["12,34,567", "1"], [1234567, 1]),
        (["(30)", "−4", "5-", "+6"], [-30, -4, -5, 6]),
        (["-$5", "$-6", "7 €", "USD 8", "45%"], [-5, -6, 7, 8, 45]),
        (["1e-3", "-7.00E-04", ".5", "inf"], [0.001, -0.0007, 0.5, np.inf]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["１４１．６", "2"], [141.6, 2]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1", "NA", "None", "-", "#VALUE!", " "], [1, None, None, None, None, None]),
        (["588848899361341001", "", "3"], [588848899361341001, None, 3]),
        (["18.00.00", "06.30.00"], [18, 6.5]),
        (["6:30 PM", "12:15 AM"], [18.5, 0.25]),
    ],
)
def test_numbers(tmp_path, cells, values):
    assert column(tmp_path, cells)[:2] == (values, "number")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["007", "120"], ["007", "120"]),
        (["1" * 25, "2"], ["1" * 25, "2"]),
        (["NA", "EU", "None", "", "?"], ["NA", "EU", "None", None, None]),
        (["Yes", "yes ", "Yes", "NO  way", "no way", "no way"], ["Yes"] * 3 + ["no way"] * 3),
        (["0", "1", "2", "3+"], ["0", "1", "2", "3+"]),
        (["TRUE", "false", ""], [True, False, None]),
        (["1.2.3", "10.0.1"], ["1.2.3", "10.0.1"]),
    ],
)
def test_categories(tmp_path, cells, values):
    assert column(tmp_path, cells)[:2] == (values, "category")


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024/3/5", "2024-03-05"),
        ("25/03/24", "2024-03-25"),
        ("3/25/99 1:05 PM", "1999-03-25 13:05"),
        ("05.03.2024 08:30", "2024-03-05 08:30"),
        ("5-Mar-24", "2024-03-05"),
        ("March 5th, 2024", "2024-03-05"),
        ("2024-03-05T10:00:00+02:00", "2024-03-05 08:00"),
        ("2024-03", "2024-03-01"),
    ],
)
def test_dates(tmp_path, cell, moment):
    assert column(tmp_path, [cell, "NA"])[:2] == ([pd.Timestamp(moment), None], "date")


def test_sentences_are_text(tmp_path):
    assert column(tmp_path, [f"the order number {at} came late" for at in range(30)])[1] == "text"


def test_a_stray_word_among_numbers_is_missing_and_noted(tmp_path):
    values, kind, notes = column(tmp_path, [*range(30), "twelve"])
    assert (values, kind) == ([*range(30), None], "number")
    assert "'twelve'" in notes[0]


@pytest.mark.parametrize(
    ("cells", "separator", "key", "setting", "first"),
    [
        (["1,234", "12,500"], "\t", "decimal", ",", 1.234),
        (["1,234", "12,500"], "\t", "decimal", ".", 1234),
        (["1.234", "12.500"], ";", "decimal", ",", 1234),
        (["01/02/2024", "03/04/2024"], ",", "date_order", "day_first", pd.Timestamp("2024-02-01")),
        (
            ["01/02/2024", "03/04/2024"],
            ",",
            "date_order",
            "month_first",
            pd.Timestamp("2024-01-02"),
        ),
    ],
)
def test_an_ambiguous_column_names_the_param_that_settles_it(
    tmp_path, cells, separator, key, setting, first
):
    with pytest.raises(StudyError, match=f"'x' is ambiguous.*ingest.{key}"):
        column(tmp_path, cells, separator)
    assert column(tmp_path, cells, separator, **{key: setting})[0][0] == first


def test_another_column_settles_an_ambiguous_one(tmp_path):
    table, _ = read(
        tmp_path / "t.csv", "a;b;c;d\n1,234;0,5;01/02/2024;30/01/2024\n2,000;1,25;02/02/2024;\n"
    )
    assert (table["a"][0], table["c"][0]) == (1.234, pd.Timestamp("2024-02-01"))


@pytest.mark.parametrize("cells", [["1.5", "2,5"], ["25/03/2024", "03/25/2024"]])
def test_mixed_spellings_are_refused(tmp_path, cells):
    with pytest.raises(StudyError, match="mixes"):
        column(tmp_path, cells)


def test_a_kind_can_be_set(tmp_path):
    assert column(tmp_path, ["1", "2"], categories=["x"])[:2] == (["1", "2"], "category")
    assert column(tmp_path, ["007", "2"], numbers=["x"])[:2] == ([7, 2], "number")
    assert column(tmp_path, ["20240305"], dates=["x"])[0] == [pd.Timestamp("2024-03-05")]

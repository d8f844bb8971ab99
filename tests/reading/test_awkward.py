"""Real files as people saved them. The right readings are those of the data's README."""

import pandas as pd

from tests.support import DATA, needs_data, read

pytestmark = needs_data


def table(name):
    return read(DATA / "awkward" / name)[0]


def test_semicolons_decimal_commas_and_day_first_dates():
    air = table("AirQualityUCI.csv")
    assert air.shape == (9357, 15)
    assert air.loc[0, ["Date", "Time", "CO(GT)"]].tolist() == [pd.Timestamp("2004-03-10"), 18, 2.6]


def test_a_title_row_and_percent_signs():
    nfl = table("NFL_fandom_data-google_trends.csv")
    assert len(nfl) == 207
    assert nfl.loc[0, ["DMA", "NFL", "Trump 2016 Vote%"]].tolist() == [
        "Abilene-Sweetwater TX",
        45,
        79.13,
    ]


def test_no_header_and_question_marks():
    adult = table("adult-test.csv")
    assert adult["column_15"].value_counts().to_dict() == {"<=50K.": 12435, ">50K.": 3846}
    assert adult[["column_2", "column_7", "column_14"]].isna().sum().tolist() == [963, 966, 274]


def test_na_and_none_as_categories():
    ames = table("ames.csv")
    assert ames.shape == (2930, 82)
    assert [(ames["Mas.Vnr.Type"] == "None").sum(), ames["Mas.Vnr.Type"].isna().sum()] == [1752, 23]
    assert [(ames["Alley"] == "NA").sum(), ames["Lot.Frontage"].isna().sum()] == [2732, 490]
    assert (table("drinks.csv")["continent"] == "NA").sum() == 23


def test_quoted_semicolons():
    bank = table("bank-additional.csv")
    assert bank.shape == (4119, 21)
    assert bank.loc[0, ["job", "emp.var.rate"]].tolist() == ["blue-collar", -1.8]


def test_a_workbook_with_a_row_of_codes():
    credit = table("credit_default.xlsx")
    assert credit.shape == (30000, 25)
    assert [credit["LIMIT_BAL"][0], credit["default payment next month"].sum()] == [20000, 6636]


def test_currency_and_thousands():
    first = table("medicare_cost.csv").loc[0]
    names = ["Average Covered Charges", "Average Total Payments", "Total Payment"]
    assert first[names].tolist() == [32458, 5720, 68641]


def test_windows_text_with_spilled_columns():
    spam = table("spam.csv")
    assert spam.count().tolist() == [5572, 5572, 50, 12, 6]
    assert "å£1.50" in spam["v2"][5]

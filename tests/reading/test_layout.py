"""Headers, stray rows and damaged files."""

import gzip

import pytest

from tabstudy.core.errors import StudyError
from tests.support import read

BODY = "".join(f"{at * 7 % 11}.5,{at * 3 % 8},{'cat' if at % 2 else 'dog'}\n" for at in range(20))
UNNAMED = ["column_1", "column_2", "column_3"]


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("", UNNAMED),
        ("1,2,3\n", ["1", "2", "3"]),
        ("2019,2020,pet\n", ["2019", "2020", "pet"]),
        ("a, a ,\n", ["a", "a_2", "column_3"]),
        ("a,a,a_2\n", ["a", "a_3", "a_2"]),
        ("Survey of pets,,\n,,\nmass,age,pet\n", ["mass", "age", "pet"]),
        ("X1,X2,Y\nmass,age,pet\n", ["mass", "age", "pet"]),
        ("mass,age,pet\nkg,y,\n", ["mass", "age", "pet"]),
        ("mass,age,pet\nkg,,\n", ["mass", "age", "pet"]),
        ("# kilograms, years, a kind\nmass,age,pet\n", ["mass", "age", "pet"]),
        ("2020-01,2020-02,cat\n", ["2020-01", "2020-02", "cat"]),
        ("sep=,\nmass,age,pet\n", ["mass", "age", "pet"]),
        ("age,pet\n", ["column_1", "age", "pet"]),
        ('"mass\n(kg)",age,pet\n', ["mass (kg)", "age", "pet"]),
    ],
)
def test_the_header_is_found(tmp_path, top, names):
    table, _ = read(tmp_path / "t.csv", top + BODY)
    assert list(table.columns) == names
    assert table.iloc[:, 1].tolist() == [at * 3 % 8 for at in range(20)]


def test_the_header_can_be_set(tmp_path):
    assert list(read(tmp_path / "t.csv", "1,2,3\n" + BODY, header=False)[0].columns) == UNNAMED
    assert list(read(tmp_path / "t.csv", "a,b,c\n" + BODY, header=2)[0].columns) == [
        "0.5",
        "0",
        "dog",
    ]


def test_each_row_that_is_not_data_is_noted(tmp_path):
    head = "mass,age,pet\n"
    text = "Pets\n" + head + BODY + ",,\n" + head + BODY + "Total,140,\nSource: our own survey\n"
    table, schema = read(tmp_path / "t.csv", text)
    assert len(table) == 40
    assert [note.split(":")[0] for note in schema.notes] == [
        "Skipped 1 row of titles or units above the data.",
        "Skipped 1 empty row.",
        "Skipped 1 repeat of the header.",
        "Skipped 2 rows below the data",
    ]


def test_a_last_sentence_without_its_label_is_a_row(tmp_path):
    table, _ = read(
        tmp_path / "t.csv",
        "text,label\n" + "it was a good film,1\n" * 5 + "no label for this one,\n",
    )
    assert len(table) == 6


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ('a,b\n1,"two\nlines"\n2,x\n', ["two\nlines", "x"]),
        ('a, b\n1, "x, y"\n2, z\n', ["x, y", "z"]),
        ('a\tb\n1\t"an open quote\n2\tz\n', ['"an open quote', "z"]),
        ('a,b\n1,5" nail\n2,z\n', ['5" nail', "z"]),
        ("a  b\n 1  x\n22  z\n", ["x", "z"]),
        ("a,b,c\n1,x\n2,z,3\n", ["x", "z"]),
    ],
)
def test_loose_quoting_and_short_rows(tmp_path, text, second):
    assert read(tmp_path / "t.csv", text)[0]["b"].tolist() == second


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        ("a,b,c\n", "header but no rows"),
        ("a,b,c\n" + BODY + "1.5,2", "looks cut off"),
        ("a,b,c\n" + BODY + '1.5,2,"do', "never closes"),
        ('a,b,c\n1,2,"cat\n' + BODY, "line 2 and never closes"),
        ("a,b,c\n" + BODY + "1,2,big,dog\n" + BODY, "line 22 has 4 cells"),
        (gzip.compress(BODY.encode())[:-12], "cut off or damaged"),
        (b"PK\x03\x04 not a zip", "cut off or damaged"),
        (b"PAR1 not parquet", "cut off or damaged"),
        ('{"a": 1}\n{"a": ', "line 2 does not start a whole JSON record"),
        (bytes(range(256)) * 9, "not text"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_damage_is_named(tmp_path, content, message):
    with pytest.raises(StudyError, match=message):
        read(tmp_path / "t.csv", content)


def test_another_encoding_can_be_named(tmp_path):
    table, _ = read(
        tmp_path / "t.csv", "名前,値\n猫,1\n犬,2\n".encode("shift_jis"), encoding="shift_jis"
    )
    assert table["名前"].tolist() == ["猫", "犬"]


def test_any_separator_can_be_named(tmp_path):
    assert read(tmp_path / "t.csv", "a§b\n1§2\n", separator="§")[0].to_dict("list") == {
        "a": [1],
        "b": [2],
    }

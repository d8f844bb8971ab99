"""A file that is read in parts gives the cells, the values and the notes of reading it whole."""

import gzip
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabstudy.core.errors import StudyError
from tabstudy.reading import batches, survey
from tabstudy.reading.formats import read_cells
from tabstudy.reading.params import IngestParams
from tabstudy.reading.tables import conform_table
from tests.support import customers, read

PARAMS = IngestParams(source="new")
TABLE = customers(700).assign(town=["Bern"] * 690 + ["Zürich"] * 10)
TEXT = TABLE.to_csv(index=False)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(batches, "PART_ROWS", 120)
    monkeypatch.setattr(batches, "SMALL_BYTES", 200)


def in_parts(path):
    return list(batches.read_batches(path, PARAMS, ()))


def check(path):
    parts, whole = in_parts(path), read_cells(path, PARAMS)
    for name, column in whole.columns.items():
        joined = [cell for part in parts for cell in part.columns[name].to_pylist()]
        assert joined == column.to_pylist()
    assert [note for part in parts for note in part.notes] == whole.notes
    return len(parts)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        gzip.compress(TEXT.encode()),
        f"Customers\n\n{TEXT}\n{TEXT}\nSource: our own records\n".encode(),
        TABLE[:600].to_csv(index=False).encode() + b"Total,,,,1,\n",
        TABLE.to_csv(sep=";", decimal=",").encode(),
        TABLE.to_csv(index=False, header=False).encode(),
        TABLE.assign(town='a 5" disk').to_csv(index=False, sep="\t", quoting=3).encode(),
        TABLE.to_json(orient="records", lines=True).encode(),
        TABLE.to_parquet(),
    ],
    ids=lambda content: str(len(content)),
)
def test_as_people_save_it(tmp_path, content):
    (tmp_path / "new").write_bytes(content)
    assert check(tmp_path / "new") > 4


def test_in_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "new", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("new.csv", TEXT)
    assert check(tmp_path / "new") > 4


@pytest.mark.parametrize(
    "content",
    [
        TABLE.to_json(orient="records", indent=1).encode("utf-16"),
        TABLE.rename_axis("id").to_parquet(),
    ],
    ids=["JSON list", "Parquet with a named range"],
)
def test_what_cannot_be_split_is_read_whole(tmp_path, content):
    (tmp_path / "new").write_bytes(content)
    assert check(tmp_path / "new") == 1


@given(st.lists(st.text('ab ,"\n', max_size=8), min_size=1, max_size=9), st.integers(130, 400))
def test_no_part_ends_inside_a_quoted_cell(tmp_path, notes, rows):
    TABLE[:rows].assign(note=(notes * rows)[:rows]).to_csv(tmp_path / "new", index=False)
    check(tmp_path / "new")


def test_damage_is_named_by_its_line_in_the_file(tmp_path):
    lines = TEXT.splitlines(keepends=True)
    (tmp_path / "new").write_text("".join([*lines[:499], "1,2,3,4,5,6,7\n", *lines[499:]]))
    with pytest.raises(StudyError, match="line 500 has 7 cells"):
        in_parts(tmp_path / "new")


def surveyed(tmp_path, rows):
    _, schema = read(tmp_path / "old.csv", "day;size\n12/25/2024;1.5\n12/26/2024;2.5\n")
    (tmp_path / "new").write_text("day;size\n" + "".join(f"{row}\n" for row in rows))
    sample = survey.survey(in_parts(tmp_path / "new"), schema, schema.names)
    first = in_parts(tmp_path / "new")[0]
    first.conventions = sample.conventions
    return conform_table(first, schema, schema.names)[0].iloc[0].tolist(), sample


def test_the_last_row_can_settle_how_the_first_is_read(tmp_path):
    open_rows = ["01/02/2024;1.250"] * 500
    assert surveyed(tmp_path, open_rows)[0] == [pd.Timestamp("2024-01-02"), 1.25]
    settled, _ = surveyed(tmp_path, [*open_rows, "25/12/2024;3,5"])
    assert settled == [pd.Timestamp("2024-02-01"), 1250]
    with pytest.raises(StudyError, match="mixes decimal marks"):
        surveyed(tmp_path, ["12/25/2024;1.5"] * 500 + ["12/25/2024;1,5"])
    with pytest.raises(StudyError, match="mixes day-first and month-first"):
        surveyed(tmp_path, ["12/25/2024;1", *open_rows, "25/12/2024;1"])


def test_the_sample_is_bounded_and_even(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_ROWS", 100)
    _, sample = surveyed(tmp_path, [f"12/25/2024;{row}" for row in range(1, 1001)])
    assert sample.columns["size"].to_pylist() == list(map(str, range(16, 1001, 16)))

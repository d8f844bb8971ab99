"""One table, saved in many ways, reads back the same."""

import csv
import datetime as dt
import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import read

NAMES = ["amount", "count", "région", "day", "code"]
LABELS = ["north", "NA", "None", "Zürich, CH", 'say "hi"', "a;b", "São Paulo"]
# The first row proves the decimal mark and the date order.
FIRST = (1234.5, 7, "north", dt.date(2021, 3, 25), "007")
rows = st.lists(
    st.tuples(
        st.none() | st.integers(-(10**8), 10**8).map(lambda cents: cents / 100),
        st.none() | st.integers(-(10**17), 10**17),
        st.sampled_from(LABELS),
        st.dates(dt.date(1970, 1, 1), dt.date(2060, 1, 1)),
        st.sampled_from(["001", "042", "913"]),
    ),
    min_size=2,
    max_size=12,
).map(lambda found: [FIRST, *found])
dialects = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "ending": st.sampled_from(["\n", "\r\n", "\r"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "decimal": st.sampled_from(".,"),
        "amount": st.sampled_from(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f} €", "{:.2f}%"]),
        "date": st.sampled_from(
            ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]
        ),
        "missing": st.sampled_from(["", "NA", "#N/A", "null", "?", "None", "#DIV/0!"]),
        "title": st.sampled_from(
            [[], [["Quarterly export"]], [["Sales"], [], ["Made on", "Monday"]]]
        ),
        "pad": st.sampled_from(["{}", " {} "]),
        "empty_columns": st.integers(0, 2),
        "empty_rows": st.integers(0, 2),
        "packed": st.booleans(),
    }
)


def saved(table, dialect):
    def spelled(amount, count, label, day, code):
        amount = None if amount is None else dialect["amount"].format(amount)
        if amount and dialect["decimal"] == ",":
            amount = amount.translate(str.maketrans(".,", ",."))
        cells = [amount, count, label, day.strftime(dialect["date"]), code]
        return [dialect["missing"] if cell is None else cell for cell in cells]

    lines = [NAMES, *(spelled(*row) for row in table), *[[""] * 5] * dialect["empty_rows"]]
    lines = [
        [dialect["pad"].format(cell) for cell in line] + [""] * dialect["empty_columns"]
        for line in lines
    ]
    text = io.StringIO()
    options = {"lineterminator": dialect["ending"], "quoting": dialect["quoting"]}
    csv.writer(text, delimiter=dialect["separator"], **options).writerows(dialect["title"] + lines)
    data = text.getvalue().encode(dialect["encoding"])
    return gzip.compress(data) if dialect["packed"] else data


def as_rows(table):
    table = table.assign(day=table["day"].dt.date).astype(object)
    return list(table.where(table.notna(), None).itertuples(index=False, name=None))


@settings(max_examples=300)
@given(rows, dialects)
def test_any_dialect_reads_back_the_same_table(tmp_path, table, dialect):
    found, _ = read(tmp_path / "table.csv", saved(table, dialect))
    assert list(found.columns) == NAMES
    assert as_rows(found) == table


TABLE = [
    FIRST,
    (None, 2**53 + 1, "NA", dt.date(2020, 1, 2), "913"),
    (-0.25, None, "a;b", dt.date(1999, 12, 1), "042"),
]


def workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["See the other sheet"])
    sheet = book.create_sheet("Data")
    for row in [["Sales"], [], NAMES, *TABLE]:
        sheet.append([str(cell) if cell == 2**53 + 1 else cell for cell in row])
    book.save(path)


def parquet(path):
    pd.DataFrame(TABLE, columns=NAMES, dtype=object).to_parquet(path)


def json_lines(path):
    path.write_text(
        "\n".join(json.dumps(dict(zip(NAMES, row, strict=True)), default=str) for row in TABLE)
    )


def json_list(path):
    path.write_text(
        json.dumps([dict(zip(NAMES, row, strict=True)) for row in TABLE], default=str, indent=1)
    )


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("__MACOSX/._table.csv", "litter")
        archive.writestr(
            "table.csv", pd.DataFrame(TABLE, columns=NAMES, dtype=object).to_csv(index=False)
        )


@pytest.mark.parametrize("save", [workbook, parquet, json_lines, json_list, zipped])
def test_other_formats_read_back_the_same_table(tmp_path, save):
    save(tmp_path / "table")
    assert as_rows(read(tmp_path / "table")[0]) == TABLE

"""Input past a limit is refused by a process that is allowed little memory and little time."""

import gzip
import json
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tabstudy.core.errors import StudyError
from tabstudy.reading import limits
from tests.support import TREE, Project, customers, read

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

CAPPED = """
import resource, runpy, sys
resource.setrlimit(resource.RLIMIT_DATA, (2 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
runpy.run_module(sys.argv[1], run_name="__main__")
"""
ROWS = b"1,2\n" * 2**22


def gzip_bomb(path):
    path.write_bytes(gzip.compress(ROWS) * 600)


def big_file(path):
    with path.open("wb") as file:
        file.truncate(5 * 2**30)


def big_workbook(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.filelist[0].file_size = 5 * 2**30


def far_corner(path):
    book = openpyxl.Workbook()
    book.active.append(["a", "b"])
    book.active["XFD1048576"] = 1
    book.save(path)


def many_rows(path):
    column = pa.nulls(3_000_000, pa.int8())
    pq.write_table(pa.table({f"c{at}": column for at in range(200)}), path)


def text(content):
    return lambda path: path.write_text(content())


FILES = {
    "gzip bomb": (gzip_bomb, "limit of 4 GiB"),
    "big file": (big_file, "limit of 4 GiB"),
    "big workbook": (big_workbook, "limit of 4 GiB"),
    "far corner": (far_corner, "stray cell"),
    "many rows": (many_rows, "limit of 500,000,000 cells"),
    "many columns": (text(lambda: ("1," * 5_000_000 + "1\n") * 3), "limit of 100,000"),
    "ragged": (text(lambda: "a," * 50_000 + "a\n" + "1\n" * 20_000), "500,000,000 cells"),
    "many keys": (
        text(lambda: "\n".join(json.dumps({f"k{at}": 1}) for at in range(50_000))),
        "limit of 500,000,000 cells",
    ),
    "long cell": (text(lambda: "a,b\n1," + "x" * 30_000_000 + "\n"), "10,000,000 characters"),
    "long late cell": (
        text(lambda: "a,b\n" + "1,x\n" * 500 + "1," + "x" * 11_000_000 + "\n"),
        "10,000,000 characters",
    ),
    "long JSON cell": (text(lambda: json.dumps({"a": "x" * 11_000_000})), "10,000,000 characters"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit(tmp_path, name):
    write, message = FILES[name]
    project = Project.bare(tmp_path, customers(10), "churn")
    write(tmp_path / "data/raw/table.csv")
    assert message in project.fail("python", "-c", CAPPED, "stages.ingest")


def test_a_zip_is_measured_as_it_unpacks(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "table.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", ROWS)
    monkeypatch.setattr(limits, "MOST_BYTES", len(ROWS) - 1)
    with pytest.raises(StudyError, match="once unpacked"):
        read(tmp_path / "table.zip")


@pytest.mark.parametrize(
    "tune",
    [
        {"models": {"tree": TREE | {"grid": {name: list(range(1000)) for name in "abcdef"}}}},
        {
            "models": {"tree": TREE | {"grid": {"ccp_alpha": {"low": 0, "high": 1}}}},
            "search": "random",
            "trials": 10**9,
        },
    ],
)
def test_a_search_past_the_limit(tmp_path, tune):
    project = Project.bare(tmp_path, customers(), "churn", tune=tune).stages("ingest", "clean")
    assert "past the limit of 100,000" in project.fail("python", "-c", CAPPED, "stages.check")


def test_too_many_classes(tmp_path):
    table = customers(6300).assign(street=[f"s{at // 3}" for at in range(6300)])
    project = Project.bare(tmp_path, table, "street").stages("ingest")
    assert "2,100 classes" in project.fail("python", "-c", CAPPED, "stages.clean")

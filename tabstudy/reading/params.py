"""The `ingest` section."""

from typing import Annotated, Any, Literal

from pydantic import Field

from tabstudy.core.params import Section, Several, option

DecimalMark = Literal[".", ","]
DateOrder = Literal["day_first", "month_first"]


class IngestParams(Section):
    """Where the table comes from and how to read it. What is null is found from the file."""

    key = "ingest"

    source: str = option(
        ...,
        "A file under data/raw (CSV, TSV, Excel, Parquet, JSON Lines; also gzip or zip), a URL, "
        "or the import path of a function that returns a table.",
    )
    sha256: str | None = option(None, "The checksum that a URL's file must have.")
    arguments: dict[str, Any] = option({}, "Passed to a source that is a function.")
    test_source: str | None = option(
        None, "A second file under data/raw that holds a fixed test set."
    )
    header: Literal[False] | Annotated[int, Field(ge=1)] | None = option(
        None, "The row that names the columns, from 1. With false they are column_1, column_2, ..."
    )
    sheet: str | None = option(None, "The sheet of a workbook, or the file inside a zip.")
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = option(
        None, "The character between cells."
    )
    encoding: str | None = option(None, "Needed beyond UTF-8, UTF-16 and Windows-1252.")
    decimal: DecimalMark | None = option(None, 'The decimal mark, "." or ",": settles 1,234.')
    date_order: DateOrder | None = option(None, "day_first or month_first: settles 01/02/2024.")
    numbers: Several[str] = option([], "Columns to read as numbers, whatever they look like.")
    categories: Several[str] = option([], "Columns to read as categories.")
    texts: Several[str] = option([], "Columns to read as free text.")
    dates: Several[str] = option([], "Columns to read as dates.")

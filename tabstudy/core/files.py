"""Write stage outputs so that equal results give equal bytes."""

import json
import math
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

# The last digits of a float differ between processors, so tracked text keeps only these.
DIGITS = 6
FORMULA = re.compile(r"\s*(?:=|[-+@](?!\s*$|[\d.,]+(?:[eE][-+]?\d+)?$))|[\t\r]")


def prepared(path: str | Path) -> Path:
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[IO[str]]:
    """Write a user's text file so that a failure leaves the old one as it was."""
    if path.exists() and not path.is_file():  # such as a pipe, which must not be replaced
        with path.open("w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    place = prepared(path.resolve())
    draft = place.with_name(f".{place.name}.{os.getpid()}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="") as stream:
            if place.exists():
                shutil.copymode(place, draft)
            yield stream
        draft.replace(place)
    finally:
        draft.unlink(missing_ok=True)


def keep_folder(folder: str | Path) -> None:
    """An empty output folder would vanish in a clone, and `dvc plots` objects to a non-image."""
    prepared(Path(folder, "none.svg")).write_bytes(b'<svg xmlns="http://www.w3.org/2000/svg"/>\n')


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def write_json(path: str | Path, content: Any) -> None:
    text = json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False)
    prepared(path).write_text(text + "\n", encoding="utf-8", newline="\n")


def write_metrics(path: str | Path, metrics: Mapping[str, Any]) -> None:
    """Round the numbers and omit the undefined ones, which would make DVC's JSON invalid."""
    write_json(path, _rounded(metrics))


def _rounded(value: Any) -> Any:
    if isinstance(value, Mapping):
        found = {key: _rounded(item) for key, item in value.items()}
        return {key: item for key, item in found.items() if item is not None}
    if isinstance(value, float | np.floating):
        return float(f"{value:.{DIGITS}g}") if math.isfinite(value) else None
    return value.item() if isinstance(value, np.generic) else value


def write_parquet(path: str | Path, table: pd.DataFrame) -> None:
    """The index, which numbers the source's rows, is stored too. Unused levels are not."""
    levels = table.select_dtypes("category")
    table = table.copy(deep=False)
    for name, column in levels.items():
        if not column.value_counts(sort=False).all():
            table[name] = column.cat.remove_unused_categories()
    table.to_parquet(prepared(path), use_dictionary=list(levels))


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def csv_text(table: pd.DataFrame, *, exact: bool = False, header: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy(deep=False)
    for name, column in table.select_dtypes(["object", "string", "category"]).items():
        escaped = {cell: _as_text(cell) for cell in column.dropna().unique()}
        if any(cell is not text for cell, text in escaped.items()):
            safe[name] = column.astype(object).map(escaped)
    return safe.rename(columns=_as_text).to_csv(
        index=False,
        header=header,
        lineterminator="\n",
        float_format=None if exact else f"%.{DIGITS}g",
    )


def write_csv(path: str | Path, table: pd.DataFrame, *, exact: bool = False) -> None:
    prepared(path).write_text(csv_text(table, exact=exact), encoding="utf-8", newline="")


def write_tables(folder: str | Path, tables: Mapping[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        write_csv(Path(folder) / f"{name}.csv", table)

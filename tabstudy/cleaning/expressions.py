"""SQL expressions over one row at a time, run by a DuckDB that can reach no file."""

import json
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from tabstudy.columns.kinds import labels_or_text
from tabstudy.core.errors import StudyError, suggest

if TYPE_CHECKING:
    import duckdb

ACROSS_ROWS = {"SUBQUERY": "a subquery", "WINDOW": "a window", "STAR": "* or COLUMNS"}
EQUALITIES = {"COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN"}
ONE_ROW_ONLY = "An expression may look at one row only, or test rows would leak into training."


@cache
def _database() -> "duckdb.DuckDBPyConnection":
    import duckdb  # studies without expressions need not wait for it

    return duckdb.connect(config={"enable_external_access": False, "lock_configuration": True})


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    for child in tree if isinstance(tree, list) else ():
        yield from _nodes(child)


@cache
def _unrepeatable() -> set[str]:
    query = """SELECT function_name FROM duckdb_functions() WHERE function_type = 'scalar'
               GROUP BY ALL HAVING bool_and(stability != 'CONSISTENT')"""
    return {name for (name,) in _database().execute(query).fetchall()}


def _parse(query: str) -> Any:
    ((text,),) = _database().execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    return json.loads(text)


@cache
def names_in(expression: str) -> list[str]:
    """Check an expression, and list the columns that it reads."""
    parsed = _parse(f"SELECT {expression}")
    if parsed["error"]:
        raise StudyError(
            f"{parsed['error_message']} in `{expression}`. Put column names with spaces in "
            "\"double quotes\" and text in 'single quotes'."
        )
    if _parse(f"SELECT ({expression}\n)")["error"] or len(parsed["statements"]) != 1:
        raise StudyError(f"`{expression}` must be a single expression.")
    names = []
    for node in _nodes(parsed):
        if node.get("class") in ACROSS_ROWS:
            raise StudyError(f"`{expression}` holds {ACROSS_ROWS[node['class']]}. {ONE_ROW_ONLY}")
        if node.get("class") == "FUNCTION" and node["function_name"] in _unrepeatable():
            raise StudyError(f"{node['function_name']}() gives another result on each run.")
        if node.get("class") == "COLUMN_REF":
            names.append(node["column_names"][0])
    return list(dict.fromkeys(names))


def texts_in(expression: str) -> list[tuple[str, list[str]]]:
    """Each column that a valid expression tests for equality, and the texts that it looks for."""
    found = []
    for node in _nodes(_parse(f"SELECT {expression}")):
        if node.get("class") and node["type"] in EQUALITIES:
            sides = node.get("children") or [node["left"], node["right"]]
            names = [side["column_names"][0] for side in sides if side["class"] == "COLUMN_REF"]
            literals = [side["literal"] for side in sides if "literal" in side]
            texts = [literal["text"] for literal in literals if literal["kind"] == "STRING"]
            if len(names) == 1 and texts:
                found.append((names[0], texts))
    return found


def evaluate(expression: str, table: pd.DataFrame) -> pd.Series:
    import duckdb

    names = names_in(expression)
    for name in names:
        if name not in table:
            raise StudyError(f"no column {name!r}. {suggest(name, table.columns)}")
    if len({name.lower() for name in names}) < len(names):
        raise StudyError(f"`{expression}` reads columns whose names differ only by letter case.")
    inputs = table[names].astype(dict.fromkeys(table[names].select_dtypes("category"), "str"))
    rows = pa.Table.from_pandas(inputs.assign(**{" row": 0}), preserve_index=False)
    database = _database().register("input", rows)
    try:
        # DuckDB itself refuses aggregates and unnesting in a WHERE clause, even inside macros.
        database.execute(f"EXPLAIN SELECT 1 FROM input WHERE ({expression}\n) IS NULL")
        found = database.sql(f"SELECT ({expression}\n) FROM input").to_arrow_table().column(0)
    except duckdb.Error as error:
        problem = str(error).splitlines()[0]
        if "aggregate" in problem:
            raise StudyError(f"`{expression}` holds an aggregate. {ONE_ROW_ONLY}") from error
        raise StudyError(f"`{expression}` failed. {problem}") from error
    finally:
        database.unregister("input")
    return _series(found, expression).set_axis(table.index)


def _series(found: pa.ChunkedArray, expression: str) -> pd.Series:
    if pa.types.is_boolean(found.type):
        return found.to_pandas(types_mapper=lambda _: pd.BooleanDtype())
    if pa.types.is_integer(found.type):
        return found.cast(pa.int64()).to_pandas(types_mapper=lambda _: pd.Int64Dtype())
    if pa.types.is_floating(found.type) or pa.types.is_decimal(found.type):
        return found.cast(pa.float64()).to_pandas()
    if pa.types.is_date(found.type) or pa.types.is_timestamp(found.type):
        return found.cast(pa.timestamp("us")).to_pandas()
    if not pa.types.is_string(found.type):
        raise StudyError(f"`{expression}` gives {found.type}, not a number, text or date.")
    return labels_or_text(found.to_pandas())

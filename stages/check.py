"""Check every section of params.yaml against the cleaned table, before the long work starts."""

import pyarrow.parquet as pq

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_json
from tabstudy.core.params import load_document
from tabstudy.core.stage import run_stage
from tabstudy.project.checks import check_params
from tabstudy.reading.schema import Schema


def main() -> None:
    columns = pq.read_schema("data/clean.parquet").empty_table().to_pandas()
    target, schema = (
        Target(**read_json("data/target.json")),
        Schema(**read_json("data/schema.json")),
    )

    check_params(load_document(), columns, target, schema)

    # Always the same, so that later stages wait for this one without depending on its params.
    write_json("data/checked.json", True)


if __name__ == "__main__":
    run_stage(main)

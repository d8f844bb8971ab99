"""Hold out the test rows."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_csv, write_json, write_parquet
from tabstudy.core.params import load_params, load_seed
from tabstudy.core.stage import run_stage
from tabstudy.reading.schema import Schema
from tabstudy.splitting.holdout import describe_sides, split_table
from tabstudy.splitting.params import SplitParams


def main() -> None:
    params = load_params(SplitParams)
    target = Target(**read_json("data/target.json"))
    schema = Schema(**read_json("data/schema.json"))
    table = pd.read_parquet("data/clean.parquet")

    split = split_table(table, target, params, load_seed(), schema.test_from, schema.names)

    write_parquet("data/train.parquet", split.train)
    write_parquet("data/test.parquet", split.test)
    write_parquet("data/train_units.parquet", split.train_units)
    write_parquet("data/test_units.parquet", split.test_units)
    write_csv("reports/split/sides.csv", describe_sides(split, target))
    write_json("reports/split/notes.json", split.notes)
    print(*split.notes, sep="\n")


if __name__ == "__main__":
    run_stage(main)

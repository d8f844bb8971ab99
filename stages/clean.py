"""Apply the cleaning steps, settle the target, and account for every row."""

from dataclasses import asdict

import pandas as pd

from tabstudy.cleaning.clean import clean
from tabstudy.cleaning.params import CleanParams, TargetParams
from tabstudy.core.files import read_json, write_csv, write_json, write_metrics, write_parquet
from tabstudy.core.params import load_params
from tabstudy.core.stage import run_stage


def main() -> None:
    steps, target = load_params(CleanParams).steps, load_params(TargetParams)
    source = read_json("data/schema.json")["source"]

    cleaned = clean(pd.read_parquet("data/ingested.parquet"), steps, target, source)

    write_parquet("data/clean.parquet", cleaned.table)
    write_parquet("data/removed.parquet", cleaned.removed)
    write_parquet("data/unlabelled.parquet", cleaned.unlabelled)
    write_json("data/target.json", asdict(cleaned.target))
    write_csv("reports/clean/ledger.csv", cleaned.ledger)
    write_metrics("metrics/clean.json", {"clean": {"rows": len(cleaned.table)}})
    for step, before, after, why in cleaned.ledger.itertuples(index=False):
        if after < before:
            print(f"{before:,} -> {after:,} rows: {step}. {why}".rstrip())


if __name__ == "__main__":
    run_stage(main)

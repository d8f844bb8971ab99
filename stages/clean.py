"""Apply the cleaning steps, settle the target, and account for every row."""

from dataclasses import asdict

import pandas as pd

from tabstudy.cleaning.clean import clean, missing_cells
from tabstudy.cleaning.params import CleanParams, TargetParams
from tabstudy.core.files import read_json, write_json, write_metrics, write_parquet, write_tables
from tabstudy.core.params import load_params
from tabstudy.core.stage import run_stage
from tabstudy.objects.pickling import save_object


def main() -> None:
    steps, target = load_params(CleanParams).steps, load_params(TargetParams)
    source = read_json("data/schema.json")["source"]
    raw = pd.read_parquet("data/ingested.parquet")

    cleaned = clean(raw, steps, target, source)

    write_parquet("data/clean.parquet", cleaned.table)
    write_parquet("data/removed.parquet", cleaned.removed)
    write_parquet("data/unlabelled.parquet", cleaned.unlabelled)
    write_json("data/target.json", asdict(cleaned.target))
    save_object("models/cleaning.joblib", cleaned.steps)
    doubts = pd.DataFrame({"doubt": cleaned.doubts})
    tables = {"ledger": cleaned.ledger, "missing": missing_cells(raw), "doubts": doubts}
    write_tables("reports/clean", tables)
    write_metrics("metrics/clean.json", {"clean": {"rows": len(cleaned.table)}})
    for step, before, after, why in cleaned.ledger.itertuples(index=False):
        if after != before:
            print(f"{before:,} -> {after:,} rows: {step}. {why}".rstrip())
    for doubt in cleaned.doubts:
        print(f"Beware: {doubt}")


if __name__ == "__main__":
    run_stage(main)

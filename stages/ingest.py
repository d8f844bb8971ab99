"""Read the source into a typed table, and record how it was read."""

from tabstudy.core.files import write_json, write_metrics, write_parquet
from tabstudy.core.params import load_params
from tabstudy.core.stage import run_stage
from tabstudy.reading.ingest import ingest
from tabstudy.reading.params import IngestParams


def main() -> None:
    table, schema = ingest(load_params(IngestParams))

    write_parquet("data/ingested.parquet", table)
    write_json("data/schema.json", schema.model_dump(exclude_defaults=True))
    write_metrics("metrics/ingest.json", {"ingest": {"rows": len(table)}})
    print(f"Read {len(table):,} rows and {table.shape[1]:,} columns.", *schema.notes, sep="\n")


if __name__ == "__main__":
    run_stage(main)

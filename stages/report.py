"""Tell the whole study in one page, and its result in a few lines."""

from pathlib import Path

from tabstudy.columns.target import Target
from tabstudy.core.files import prepared, read_json
from tabstudy.core.params import load_document
from tabstudy.core.stage import run_stage
from tabstudy.report.next_step import next_step
from tabstudy.report.outputs import read_outputs
from tabstudy.report.page import render_report
from tabstudy.report.verdict import closing_lines

MEASURED = ["ingest", "clean", "tune", "evaluate", "cluster", "pca"]
TOLD = [*MEASURED[1:], "split", "audit", "explore", "diagnose", "predict"]


def main() -> None:
    metrics = [Path(f"metrics/{stage}.json") for stage in MEASURED]
    outputs = read_outputs(load_document(), metrics, Path("reports"), Path("plots"), TOLD)
    target = Target(**read_json("data/target.json"))
    schema = read_json("data/schema.json")
    notes = schema.get("notes", []) + read_json("reports/split/notes.json")

    page = render_report(outputs, target, schema["source"], notes)

    prepared("reports/report.html").write_text(page, encoding="utf-8", newline="\n")
    print("", *closing_lines(outputs, target), next_step(), sep="\n")


if __name__ == "__main__":
    run_stage(main)

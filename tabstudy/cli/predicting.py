"""`tabstudy predict`."""

import sys
from pathlib import Path

from tabstudy.core.errors import StudyError
from tabstudy.core.files import replacing
from tabstudy.core.text import counted
from tabstudy.core.workers import use_one_thread
from tabstudy.prediction.files import predict_file
from tabstudy.prediction.loading import load_model
from tabstudy.reading.sources import RAW

NOT_CSV = {".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl"}


def write_predictions(model: Path, file: Path, out: Path, *, explained: bool) -> None:
    if out.suffix.lower() in NOT_CSV:
        raise StudyError(f"--out writes CSV, which spreadsheets open. Name it {out.stem}.csv.")
    inputs = [file, model, *(model.parent.parent / RAW).rglob("*")]
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise StudyError(f"--out would overwrite {out}, which is an input. Name another file.")
    use_one_thread()
    loaded = load_model(model)
    with replacing(out) as stream:
        rows, warnings = predict_file(loaded, file, stream, explained=explained)
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    print(f"Wrote {counted(rows, 'prediction')} to {out}.")

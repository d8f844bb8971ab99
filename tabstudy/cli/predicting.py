"""`tabstudy predict`."""

import sys
from pathlib import Path

from tabstudy.core.errors import StudyError
from tabstudy.core.files import write_csv
from tabstudy.core.text import counted
from tabstudy.core.workers import use_one_thread
from tabstudy.prediction.files import load_model, predict_file


def write_predictions(model: Path, file: Path, out: Path, *, explained: bool) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in (file, model)):
        raise StudyError(f"--out would overwrite {out}, which is an input. Name another file.")
    use_one_thread()
    predictions, warnings = predict_file(load_model(model), file, explained=explained)
    write_csv(out, predictions, exact=True)
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    print(f"Wrote {counted(len(predictions), 'prediction')} to {out}.")

"""Use a saved model on a file, as the command line does."""

import pickle
from pathlib import Path

import pandas as pd

from tabstudy.core.errors import StudyError, first_line
from tabstudy.objects.pickling import load_object
from tabstudy.prediction.model import FORMAT_VERSION, Model
from tabstudy.prediction.output import prediction_table
from tabstudy.reading.cells import Cells
from tabstudy.reading.ingest import read_like


def load_model(path: Path) -> Model:
    if not path.exists():
        raise StudyError(
            f"There is no {path}. In the study's folder, run `dvc repro` or `dvc pull`; "
            "or name a model with --model."
        )
    if not path.stat().st_size:
        raise StudyError("This study has no model, since target.column is null.")
    try:
        model = load_object(path)
    except (pickle.UnpicklingError, EOFError, ImportError, AttributeError, ValueError) as error:
        raise StudyError(
            f"Cannot open {path} ({first_line(error)}). Use the study's folder and the versions "
            "in its requirements.txt."
        ) from error
    if not isinstance(model, Model):
        raise StudyError(f"{path} is not a finished model. That is models/model.joblib.")
    if model.format_version > FORMAT_VERSION:
        raise StudyError(f"{path} needs tabstudy {model.versions['tabstudy']} or later.")
    return model


def read_new(model: Model, path: Path) -> Cells:
    cells, names = read_like(path, model.schema), model.schema.names
    if not cells.header and not model.schema.header and len(cells.columns) != len(names):
        # Without names, only a missing target can be told from a shift of every column.
        inputs = [name for name in names if name != model.target.column]
        if len(cells.columns) != len(inputs):
            raise StudyError(
                f"{path} has no header and {len(cells.columns)} columns. It needs the study's "
                f"{len(names)} in order, or those without the target."
            )
        cells.columns = dict(zip(inputs, cells.columns.values(), strict=True))
    return cells


def predict_file(model: Model, path: Path, *, explained: bool) -> tuple[pd.DataFrame, list[str]]:
    """Identifiers are carried as they were written, so that no digit or zero is lost."""
    cells = read_new(model, path)
    table, warnings = model.prepare(cells, str(path))
    carried = {
        name: cells.columns[name].to_pandas(integer_object_nulls=True)
        for name in model.identifiers
        if name in cells.columns
    }
    made = prediction_table(model, table, pd.DataFrame(carried, table.index), explained=explained)
    return made, cells.notes + warnings

"""Score the frozen model on a later, labelled file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tabstudy.columns.kinds import as_floats, kind_of
from tabstudy.core.errors import StudyError, suggest
from tabstudy.core.text import counted, listing
from tabstudy.evaluation.evaluate import scores_beside_baseline
from tabstudy.evaluation.familiar import familiar_rows
from tabstudy.exploration.ranking import MOST_LEVELS, slices_of
from tabstudy.prediction.drift import drift_warnings
from tabstudy.prediction.files import read_new
from tabstudy.prediction.model import Model
from tabstudy.reading.cells import Cells, Conventions
from tabstudy.reading.columns import ColumnReader
from tabstudy.reading.ingest import read_in_one
from tabstudy.splitting.units import group_numbers

SEED = 0


@dataclass
class LaterScores:
    # A table of scores for all rows, then one for each subgroup, by title.
    tables: dict[str, pd.DataFrame]
    warnings: list[str]


def score_file(model: Model, path: Path, by: str | None) -> LaterScores:
    (cells,), target = read_new(model, path, read_in_one), model.target
    if model.inputs([target.column]) == [target.column] and target.column not in cells.columns:
        raise StudyError(
            f"{path} has no column {target.column!r} to score against. For rows without labels, "
            "use `tabstudy predict`."
        )
    groups = [name for name in model.groups if name in cells.columns]
    wanted = [*model.predictor.features, target.column, *groups]
    table, strays = model.cleaned(cells, wanted, str(path), conditions=True)
    warnings = list(map(str, strays))
    if dropped := cells.rows - len(table):
        warnings.append(f"Left out {counted(dropped, 'row')}, as the study's cleaning does.")
    table, reasons = _scorable(table, model)
    warnings += reasons
    if table.empty:
        raise StudyError(" ".join([f"{path} has no row that can be scored.", *warnings]))

    y, found = target.encode(table), model.decide(model.predictor.predict_in_parallel(table))
    units = group_numbers(table, groups) if groups else np.arange(len(y))
    subsets = {"All rows": np.arange(len(y))}
    if by:
        slices = _subgroups(by, table, cells, path)
        subsets |= {
            f"{by}: {level}": rows for level, rows in slices.groupby(slices).indices.items()
        }
    tables = {}
    for name, rows in subsets.items():
        title, part = f"{name} ({counted(len(rows), 'row')})", found.take(rows)
        if not target.classes:
            title += f": the prediction intervals hold {model.coverage(y[rows], part.point):.0%}"
        tables[title] = scores_beside_baseline(model, y[rows], part, units[rows], SEED)
    return LaterScores(tables, cells.notes + warnings + drift_warnings(model.profiles, table))


def _scorable(table: pd.DataFrame, model: Model) -> tuple[pd.DataFrame, list[str]]:
    """The new rows with a known label, and why the others are left out."""
    target, reasons = model.target, []
    labels = table[target.column]
    usable = (
        labels.isin(target.classes).to_numpy() if target.classes else ~np.isnan(as_floats(labels))
    )
    if not usable.all():
        strange = labels[~usable].dropna().unique()
        such = (
            f" or one that the model does not know ({listing(strange, 4)})" if len(strange) else ""
        )
        reasons.append(f"Left out {counted((~usable).sum(), 'row')} with no label{such}.")
    table = table[usable]
    old = familiar_rows(table[[*model.predictor.features, target.column]], model.learned)
    if old.any():
        reasons.append(f"Left out {counted(old.sum(), 'row')} that the model learned from.")
    return table[~old], reasons


def _subgroups(by: str, table: pd.DataFrame, cells: Cells, path: Path) -> pd.Series:
    """A column's levels or, if it has many numbers, its quarters."""
    if by in table:
        column = table[by]
    elif by in cells.columns:
        reader = ColumnReader(by, cells.columns[by], Conventions())
        column = reader.convert(reader.infer()).loc[table.index]
    else:
        raise StudyError(f"--by: no column {by!r} in {path}. {suggest(by, cells.columns)}")
    few = kind_of(column) == "number" and column.nunique() <= MOST_LEVELS // 3
    return slices_of(column.astype("category") if few else column, 4)

"""The table of predictions for new rows: one row for each, in order."""

import numpy as np
import pandas as pd

from tabstudy.cleaning.replay import plan_replay, replay
from tabstudy.columns.kinds import as_floats, columns_of
from tabstudy.core.errors import require_columns
from tabstudy.core.workers import parallel_map
from tabstudy.prediction.drift import drift_warnings
from tabstudy.prediction.explain import explain
from tabstudy.prediction.model import Model
from tabstudy.prediction.predictor import BATCH_ROWS
from tabstudy.scoring.predictions import to_table

EXPLAINED_ROWS = 2000


def predict_in_batches(
    model: Model, table: pd.DataFrame, *, explained: bool = False
) -> pd.DataFrame:
    size = EXPLAINED_ROWS if explained else BATCH_ROWS
    batches = [slice(start, start + size) for start in range(0, max(len(table), 1), size)]
    made = parallel_map(_predict_batch, (model, table, explained), batches, "predict")
    return pd.concat(made, ignore_index=True)


def _predict_batch(shared: tuple[Model, pd.DataFrame, bool], rows: slice) -> pd.DataFrame:
    model, table, explained = shared
    found = model.decide(model.predictor.predict(table[rows]))
    made = to_table(found, model.target)
    if not model.target.classes:
        made[["lower", "upper"]] = model.bounds(found.point)
    return made.join(explain(model, table[rows], found)) if explained else made


def prediction_table(
    model: Model, table: pd.DataFrame, carried: pd.DataFrame, *, explained: bool = False
) -> pd.DataFrame:
    """`table` is cleaned. `carried` holds the rows' identifiers."""
    made = predict_in_batches(model, table, explained=explained)
    carried = carried.rename(columns={name: f"input_{name}" for name in made})
    return pd.concat([carried.reset_index(drop=True), made], axis="columns")


def predict_unlabelled(model: Model, raw: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """`raw` is as it was ingested. Each prediction carries its row's number in the source."""
    table = replay(plan_replay(model.steps, model.predictor.features)[0], raw)
    carried = raw[model.identifiers].rename(columns={"row": "input_row"})
    carried.insert(0, "row", raw.index + 1)
    return prediction_table(model, table, carried), drift_warnings(model.profiles, table)


def count_predictions(model: Model, predictions: pd.DataFrame) -> pd.DataFrame:
    made = predictions["prediction"]
    if model.target.classes:
        return made.value_counts().sort_index().reset_index(name="rows")
    summary = {
        "rows": len(made),
        "lowest": made.min(),
        "median": made.median(),
        "highest": made.max(),
    }
    return pd.DataFrame([summary])[: len(made)]


def pair_with(
    column: str | None, model: Model, raw: pd.DataFrame, predictions: pd.DataFrame
) -> pd.DataFrame | None:
    """A raw column beside the predicted values, or the last class's probabilities."""
    if column is None:
        return None
    require_columns(
        "predict.compare_with", [column], columns_of(raw, "number"), "the number columns"
    )
    made = f"probability_{model.target.names[-1]}" if model.target.classes else "prediction"
    pairs = np.column_stack([as_floats(raw[column]), predictions[made]])
    return pd.DataFrame(pairs, columns=[column, made]).dropna()

"""The table of predictions for new rows: one row for each, in order."""

import numpy as np
import pandas as pd

from tabstudy.cleaning.replay import plan_replay, replay
from tabstudy.columns.kinds import as_floats, columns_of
from tabstudy.prediction.drift import drift_warnings
from tabstudy.prediction.explain import explain
from tabstudy.prediction.model import Model
from tabstudy.prediction.params import PredictParams
from tabstudy.scoring.predictions import Prediction, to_table


def prediction_table(
    model: Model,
    table: pd.DataFrame,
    found: Prediction,
    carried: pd.DataFrame,
    *,
    explained: bool = False,
) -> pd.DataFrame:
    """`table` is cleaned. `carried` holds the rows' identifiers."""
    made = to_table(found, model.target)
    if not model.target.classes:
        made[["lower", "upper"]] = model.bounds(found.point)
    if explained:
        made = made.join(explain(model, table, found))
    carried = carried.rename(columns={name: f"input_{name}" for name in made})
    return pd.concat([carried.reset_index(drop=True), made], axis="columns")


def predict_unlabelled(model: Model, raw: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """`raw` is as it was ingested. Each prediction carries its row's number in the source."""
    table = replay(plan_replay(model.steps, model.predictor.features)[0], raw)
    carried = raw[model.identifiers].rename(columns={"row": "input_row"})
    carried.insert(0, "row", raw.index + 1)
    found = model.decide(model.predictor.predict_in_parallel(table))
    return prediction_table(model, table, found, carried), drift_warnings(model.profiles, table)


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
    params: PredictParams, model: Model, raw: pd.DataFrame, predictions: pd.DataFrame
) -> pd.DataFrame | None:
    """A raw column beside the predicted values, or the last class's probabilities."""
    if (column := params.compare_with) is None:
        return None
    params.check_among(columns_of(raw, "number"))
    made = f"probability_{model.target.names[-1]}" if model.target.classes else "prediction"
    pairs = np.column_stack([as_floats(raw[column]), predictions[made]])
    return pd.DataFrame(pairs, columns=[column, made]).dropna()

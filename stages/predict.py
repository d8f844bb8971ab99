"""Predict the rows that have no label."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_csv
from tabstudy.core.params import load_params
from tabstudy.core.stage import nothing_to_do, run_stage
from tabstudy.core.text import counted
from tabstudy.figures.canvas import save_figures
from tabstudy.figures.predict import prediction_figures
from tabstudy.objects.pickling import load_object
from tabstudy.prediction.output import count_predictions, pair_with, predict_unlabelled
from tabstudy.prediction.params import PredictParams


def main() -> None:
    if not Target(**read_json("data/target.json")).exists:
        nothing_to_do("predict")
    model, raw = load_object("models/model.joblib"), pd.read_parquet("data/unlabelled.parquet")

    predictions, warnings = predict_unlabelled(model, raw)
    pairs = pair_with(load_params(PredictParams), model, raw, predictions)

    write_csv("data/predictions.csv", predictions, exact=True)
    write_csv("reports/predict/counts.csv", count_predictions(model, predictions))
    write_csv("reports/predict/warnings.csv", pd.DataFrame({"warning": warnings}))
    save_figures("plots/predict", prediction_figures(pairs))
    if len(predictions):
        rows = counted(len(predictions), "row")
        print(f"Predicted {rows} into data/predictions.csv.", *warnings, sep="\n")


if __name__ == "__main__":
    run_stage(main)

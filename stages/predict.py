"""Predict the rows that have no label."""

import pandas as pd

from tabstudy.core.files import write_csv
from tabstudy.core.stage import run_stage
from tabstudy.objects.pickling import load_object
from tabstudy.prediction.output import count_predictions, predict_unlabelled


def main() -> None:
    model = load_object("models/model.joblib")
    predictions, warnings = predict_unlabelled(model, pd.read_parquet("data/unlabelled.parquet"))

    write_csv("data/predictions.csv", predictions, exact=True)
    write_csv("reports/predict/counts.csv", count_predictions(model, predictions))
    if len(predictions):
        print(
            f"Predicted {len(predictions):,} rows into data/predictions.csv.", *warnings, sep="\n"
        )


if __name__ == "__main__":
    run_stage(main)

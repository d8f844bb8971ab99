"""Score the test rows or, where there are none, the out-of-fold predictions."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_metrics, write_parquet, write_tables
from tabstudy.core.params import load_params, load_seed
from tabstudy.core.stage import nothing_to_do, run_stage
from tabstudy.evaluation.breakdown import mean_curve
from tabstudy.evaluation.evaluate import evaluate
from tabstudy.evaluation.shapes import find_shapes
from tabstudy.features.images import ImageParams
from tabstudy.figures.canvas import save_figures
from tabstudy.figures.evaluate import evaluation_figures
from tabstudy.figures.shapes import shape_figures
from tabstudy.objects.pickling import load_object


def main() -> None:
    if not Target(**read_json("data/target.json")).exists:
        nothing_to_do("evaluate")
    model = load_object("models/model.joblib")
    train = pd.read_parquet("data/train.parquet")
    test = pd.read_parquet("data/test.parquet")
    units = pd.read_parquet("data/test_units.parquet" if len(test) else "data/train_units.parquet")
    out_of_fold = pd.read_parquet("data/out_of_fold.parquet")

    found = evaluate(model, test, out_of_fold, units, load_seed())
    shapes = find_shapes(model, load_object("models/tuned.joblib"), train, test)
    scored = (test if len(test) else train.loc[out_of_fold.index])[model.predictor.features]

    write_parquet("data/scored.parquet", found.predictions)
    write_tables("reports/evaluate", found.tables)
    write_tables("plots/curves", {name: mean_curve(curve) for name, curve in found.curves.items()})
    write_metrics("metrics/evaluate.json", {"test": found.metrics})
    drawings = evaluation_figures(found, scored, load_params(ImageParams))
    save_figures("plots/evaluate", drawings | shape_figures(shapes, model))
    if not len(test):
        print("There are no test rows, so the test metrics are of out-of-fold predictions.")


if __name__ == "__main__":
    run_stage(main)

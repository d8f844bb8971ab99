"""Score the test rows or, where there are none, the out-of-fold predictions."""

import pandas as pd

from tabstudy.core.files import write_metrics, write_parquet, write_tables
from tabstudy.core.params import load_seed
from tabstudy.core.stage import run_stage
from tabstudy.evaluation.breakdown import mean_curve
from tabstudy.evaluation.evaluate import evaluate
from tabstudy.figures.canvas import save_figures
from tabstudy.figures.evaluate import evaluation_figures
from tabstudy.objects.pickling import load_object


def main() -> None:
    test = pd.read_parquet("data/test.parquet")
    units = pd.read_parquet("data/test_units.parquet" if len(test) else "data/train_units.parquet")
    out_of_fold = pd.read_parquet("data/out_of_fold.parquet")

    found = evaluate(load_object("models/model.joblib"), test, out_of_fold, units, load_seed())

    write_parquet("data/scored.parquet", found.predictions)
    write_tables("reports/evaluate", found.tables)
    write_tables("plots/curves", {name: mean_curve(curve) for name, curve in found.curves.items()})
    write_metrics("metrics/evaluate.json", {"test": found.metrics})
    save_figures("plots/evaluate", evaluation_figures(found))
    if not len(test):
        print("There are no test rows, so the test metrics are of out-of-fold predictions.")


if __name__ == "__main__":
    run_stage(main)

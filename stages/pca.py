"""Find the principal components of the training rows, and score a model on them."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_csv, write_metrics, write_tables
from tabstudy.core.params import load_params, load_seed
from tabstudy.core.stage import run_stage
from tabstudy.features.images import ImageParams
from tabstudy.features.params import FeatureParams, chosen_names
from tabstudy.figures.canvas import save_figures
from tabstudy.figures.pca import pca_figures
from tabstudy.reduction.components import find_components
from tabstudy.reduction.params import PcaParams
from tabstudy.splitting.folds import Units


def main() -> None:
    params, features = load_params(PcaParams), load_params(FeatureParams)
    train = pd.read_parquet("data/train.parquet")
    units = Units.from_table(pd.read_parquet("data/train_units.parquet"))
    target = Target(**read_json("data/target.json"))

    names = chosen_names("pca.columns", params.columns, train.columns, target.column, features)
    found = find_components(train, names, units, target, features, params, load_seed())

    write_tables("reports/pca", found.tables)
    write_csv("plots/curves/variance.csv", found.tables["variance"])
    write_metrics("metrics/pca.json", {"pca": found.metrics})
    save_figures("plots/pca", pca_figures(found, load_params(ImageParams)))


if __name__ == "__main__":
    run_stage(main)

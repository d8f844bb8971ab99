"""Describe and draw the training rows."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_tables
from tabstudy.core.params import load_params, load_seed
from tabstudy.core.stage import run_stage
from tabstudy.exploration.explore import explore
from tabstudy.exploration.params import ExploreParams
from tabstudy.features.images import ImageParams
from tabstudy.features.params import FeatureParams, chosen_names
from tabstudy.figures.canvas import save_figures
from tabstudy.figures.explore import exploration_figures


def main() -> None:
    params, features = load_params(ExploreParams), load_params(FeatureParams)
    train = pd.read_parquet("data/train.parquet")
    target = Target(**read_json("data/target.json"))

    names = chosen_names("explore.columns", params.columns, train.columns, target.column, features)
    found = explore(train, names, target, features.text, load_seed())

    write_tables("reports/explore", found.tables)
    save_figures(
        "plots/explore", exploration_figures(found, params.max_columns, load_params(ImageParams))
    )


if __name__ == "__main__":
    run_stage(main)

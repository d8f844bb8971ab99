"""Cluster the training rows, and compare the clusters with the target."""

import pandas as pd

from tabstudy.clustering.cluster import cluster
from tabstudy.clustering.params import ClusterParams
from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_csv, write_metrics, write_tables
from tabstudy.core.params import load_params, load_seed
from tabstudy.core.stage import run_stage
from tabstudy.features.images import ImageParams
from tabstudy.features.params import FeatureParams, chosen_names
from tabstudy.figures.canvas import save_figures
from tabstudy.figures.cluster import cluster_figures


def main() -> None:
    params, features = load_params(ClusterParams), load_params(FeatureParams)
    train = pd.read_parquet("data/train.parquet")
    target = Target(**read_json("data/target.json"))

    names = chosen_names("cluster.columns", params.columns, train.columns, target.column, features)
    found = cluster(train, names, target, features, params, load_seed())

    write_tables("reports/cluster", found.tables)
    write_csv("plots/curves/elbow.csv", found.tables["elbow"])
    write_metrics("metrics/cluster.json", {"cluster": found.metrics})
    save_figures("plots/cluster", cluster_figures(found, load_params(ImageParams)))


if __name__ == "__main__":
    run_stage(main)

"""Search the models by cross-validation on the training rows, and fit the best of each."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_csv, write_metrics, write_parquet, write_tables
from tabstudy.core.params import load_params, load_seed
from tabstudy.core.stage import nothing_to_do, run_stage
from tabstudy.features.params import FeatureParams
from tabstudy.objects.pickling import save_object
from tabstudy.splitting.folds import Units
from tabstudy.tuning.candidates import list_candidates
from tabstudy.tuning.params import TuneParams
from tabstudy.tuning.posing import pose_problem
from tabstudy.tuning.tune import tune


def main() -> None:
    target = Target(**read_json("data/target.json"))
    if not target.exists:
        nothing_to_do("tune")
    params, features, seed = load_params(TuneParams), load_params(FeatureParams), load_seed()
    train = pd.read_parquet("data/train.parquet")
    units = Units.from_table(pd.read_parquet("data/train_units.parquet"))

    problem = pose_problem(train, units, target, features, params, seed)
    candidates = list_candidates(params, features, target, seed)
    found = tune(problem, candidates, params, by_time=units.by_time)

    save_object("models/tuned.joblib", found.tuned)
    write_parquet("data/out_of_fold.parquet", found.out_of_fold)
    write_parquet("data/trials.parquet", found.trials)
    write_tables("reports/tune", {"trials": found.trials, "leaderboard": found.leaderboard})
    write_csv("plots/curves/folds.csv", found.fold_scores)
    write_metrics("metrics/tune.json", {"cv": found.metrics})
    print(found.summary)


if __name__ == "__main__":
    run_stage(main)

"""Draw the search and explain the winner, from the training rows alone."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_csv, write_tables
from tabstudy.core.params import load_params, load_seed
from tabstudy.core.stage import nothing_to_do, run_stage
from tabstudy.diagnosis.diagnose import diagnose
from tabstudy.diagnosis.params import DiagnoseParams
from tabstudy.features.params import FeatureParams
from tabstudy.figures.canvas import save_figures
from tabstudy.figures.diagnose import diagnosis_figures
from tabstudy.figures.learning import learning_figures
from tabstudy.objects.pickling import load_object
from tabstudy.splitting.folds import Units
from tabstudy.tuning.candidates import list_candidates
from tabstudy.tuning.params import TuneParams
from tabstudy.tuning.posing import pose_problem


def main() -> None:
    target = Target(**read_json("data/target.json"))
    if not target.exists:
        nothing_to_do("diagnose")
    search, features = load_params(TuneParams), load_params(FeatureParams)
    train = pd.read_parquet("data/train.parquet")
    units = Units.from_table(pd.read_parquet("data/train_units.parquet"))
    tuned = load_object("models/tuned.joblib")

    problem = pose_problem(train, units, target, features, search, load_seed())
    found = diagnose(
        problem,
        tuned,
        list_candidates(search, features, target, problem.seed),
        pd.read_parquet("data/trials.parquet"),
        pd.read_csv("reports/tune/leaderboard.csv", dtype={"model": str}),
        units,
        pd.read_parquet("data/out_of_fold.parquet"),
        load_params(DiagnoseParams),
    )

    write_tables("reports/diagnose", found.tables)
    write_csv("plots/curves/learning.csv", found.first_learning_curve)
    drawings = diagnosis_figures(found, target, problem.metric, tuned.winner.name)
    drawings |= learning_figures(found.tables, problem.folds, problem.y, target)
    save_figures("plots/diagnose", drawings)
    for note in found.notes:
        print(note)


if __name__ == "__main__":
    run_stage(main)

"""Save the winner as one object that takes raw columns. Nothing is refitted here."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.core.files import read_json
from tabstudy.core.params import load_params
from tabstudy.core.stage import nothing_to_do, run_stage
from tabstudy.evaluation.finalize import finalize
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.objects.pickling import load_object, save_object
from tabstudy.reading.schema import Schema
from tabstudy.splitting.params import SplitParams


def main() -> None:
    target = Target(**read_json("data/target.json"))
    if not target.exists:
        nothing_to_do("finalize")

    model = finalize(
        load_object("models/tuned.joblib"),
        pd.read_parquet("data/out_of_fold.parquet"),
        pd.read_parquet("data/train.parquet"),
        target,
        Schema(**read_json("data/schema.json")),
        load_object("models/cleaning.joblib"),
        read_json("data/identifiers.json"),
        load_params(SplitParams).group,
        load_params(EvaluateParams),
    )
    save_object("models/model.joblib", model)


if __name__ == "__main__":
    run_stage(main)

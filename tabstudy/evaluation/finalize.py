"""Join the winner, the cleaning and the decision rule into one model."""

from collections.abc import Sequence
from importlib.metadata import version

import numpy as np
import pandas as pd

from tabstudy.cleaning.replay import plan_replay
from tabstudy.cleaning.steps import BaseStep
from tabstudy.columns.target import Target
from tabstudy.core.errors import params_error
from tabstudy.evaluation.decisions import choose_threshold, conformal_margin
from tabstudy.evaluation.familiar import fingerprints
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.prediction.drift import profile_of
from tabstudy.prediction.model import FORMAT_VERSION, Model
from tabstudy.prediction.predictor import Tuned
from tabstudy.reading.schema import Schema
from tabstudy.scoring.names import BASELINE
from tabstudy.scoring.predictions import from_scored_table

LIBRARIES = ["tabstudy", "scikit-learn", "numpy", "pandas", "lightgbm"]


def finalize(
    tuned: Tuned,
    out_of_fold: pd.DataFrame,
    train: pd.DataFrame,
    target: Target,
    schema: Schema,
    steps: Sequence[BaseStep],
    identifiers: list[str],
    groups: list[str],
    params: EvaluateParams,
) -> Model:
    y, found = from_scored_table(out_of_fold, target)
    params.check_suits(target.task)
    features = tuned.winner.features
    if target.column in schema.names and target.column in plan_replay(steps, features)[1]:
        raise params_error(
            "clean.steps",
            f"a feature is derived from the target {target.column!r}, which new rows will not "
            "have. List that feature in features.exclude.",
        )
    labels = target.encode(train)
    return Model(
        format_version=FORMAT_VERSION,
        versions={name: version(name) for name in LIBRARIES},
        schema=schema.model_copy(update={"notes": []}),
        steps=list(steps),
        target=target,
        predictor=tuned.winner,
        metric=tuned.metric,
        baseline=tuned.models[BASELINE].predict(train[features][:1], len(target.classes)),
        threshold=choose_threshold(y, found.outputs[:, 1], params)
        if target.task == "binary"
        else 0.5,
        margin=0.0 if target.classes else conformal_margin(y, found.point, params.coverage),
        profiles={name: profile_of(train[name], labels, target) for name in features},
        identifiers=[name for name in schema.names if name in {*identifiers, *groups}],
        groups=groups,
        floor=0.0 if labels.min() >= 0 else -np.inf,
        learned=fingerprints(train[[*features, target.column]]),
    )

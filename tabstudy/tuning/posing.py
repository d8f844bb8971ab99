"""Pose the tuning problem: the training rows' features, their folds and the metric."""

import pandas as pd

from tabstudy.columns.target import Target
from tabstudy.features.params import FeatureParams, feature_names
from tabstudy.fitting.problem import Problem
from tabstudy.scoring.metrics import find_metric
from tabstudy.splitting.folds import Units
from tabstudy.tuning.params import TuneParams


def pose_problem(
    train: pd.DataFrame,
    units: Units,
    target: Target,
    features: FeatureParams,
    params: TuneParams,
    seed: int,
) -> Problem:
    y = target.encode(train)
    folds = units.folds(y if target.classes else None, params.folds, params.repeats, seed)
    names = feature_names(train.columns, target.column, features)
    return Problem(train[names], y, target, folds, find_metric(params.metric, target.task), seed)

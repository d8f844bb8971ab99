"""Find the mistakes in params.yaml that later stages would stop at, by those stages' own rules."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import partial
from typing import Any

import pandas as pd

from tabstudy.clustering.algorithms import build_clusterer
from tabstudy.clustering.params import ClusterParams
from tabstudy.columns.target import Target
from tabstudy.core.errors import StudyError, params_error, require_columns
from tabstudy.core.params import parse_section, parse_seed
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.exploration.params import ExploreParams
from tabstudy.features.images import ImageParams
from tabstudy.features.params import FeatureParams, chosen_names, feature_names
from tabstudy.objects.imports import build, check_values
from tabstudy.prediction.params import PredictParams
from tabstudy.project.params_file import SECTIONS
from tabstudy.reading.schema import Schema
from tabstudy.reduction.params import PcaParams
from tabstudy.reduction.scores import reduction_metric
from tabstudy.scoring.metrics import find_metric
from tabstudy.tuning.candidates import list_candidates
from tabstudy.tuning.params import TuneParams

Document = Mapping[str, Any]


def check_params(document: Document, table: pd.DataFrame, target: Target, schema: Schema) -> None:
    """Name the first mistake of each section. `table` needs only its columns, and no rows."""
    _report_all([partial(_require_section, document, section.key) for section in SECTIONS])
    _report_all([partial(_refuse_stray, str(key), document[key]) for key in document])
    _report_all(
        [partial(parse_seed, document)]
        + [partial(parse_section, section, document) for section in SECTIONS]
    )
    study = _Study(document, table, target, schema)
    checks = [study.check_explore, study.check_cluster, study.check_pca, study.check_images]
    _report_all([study.check_supervised] * target.exists + checks)


def _report_all(checks: list[Callable[[], Any]]) -> None:
    messages = []
    for check in checks:
        try:
            check()
        except StudyError as error:
            messages.append(str(error))
    if messages:
        raise StudyError("\n".join(dict.fromkeys(messages)))


def _require_section(document: Document, key: str) -> None:
    """Other sections are allowed, for the user's own stages."""
    if key not in document:
        others = {str(name) for name in document} - {section.key for section in SECTIONS}
        close = get_close_matches(key, others, n=1)
        remedy = f"Is it {close[0]!r}?" if close else "`tabstudy upgrade` adds it."
        raise params_error(key, f"this section is missing. {remedy}")


def _refuse_stray(key: str, value: Any) -> None:
    """A param outside its section, as `-S +effort=1` writes it, would change nothing."""
    fields = {section.key: section.model_fields.keys() for section in SECTIONS}
    if key in fields:
        return
    if isinstance(value, Mapping):
        close = get_close_matches(key, fields, n=1, cutoff=0.75)
        meant = [f"{name}.{k}" for name in close for k in value if value.keys() <= fields[name]]
    else:
        meant = [f"{name}.{key}" for name in fields if key in fields[name]]
    if meant:
        raise params_error(key, f"no stage reads this. Remove it, and set {' or '.join(meant)}.")


class _Study:
    def __init__(
        self, document: Document, table: pd.DataFrame, target: Target, schema: Schema
    ) -> None:
        self.document, self.table, self.target, self.schema = document, table, target, schema
        self.features = parse_section(FeatureParams, document)

    def _columns(self, key: str, chosen: list[str]) -> list[str]:
        return chosen_names(key, chosen, self.table.columns, self.target.column, self.features)

    def _require(self, key: str, column: str | None) -> None:
        require_columns(key, [] if column is None else [column], self.table.columns)

    def check_supervised(self) -> None:
        feature_names(self.table.columns, self.target.column, self.features)
        tune = parse_section(TuneParams, self.document)
        find_metric(tune.metric, self.target.task)
        list_candidates(tune, self.features, self.target, seed=0)
        parse_section(EvaluateParams, self.document).check_suits(self.target.task)
        numbers = [column.name for column in self.schema.columns if column.kind == "number"]
        parse_section(PredictParams, self.document).check_among(numbers)

    def check_explore(self) -> None:
        self._columns("explore.columns", parse_section(ExploreParams, self.document).columns)

    def check_cluster(self) -> None:
        params = parse_section(ClusterParams, self.document)
        self._columns("cluster.columns", params.columns)
        self._require("cluster.compare_with", params.compare_with)
        check_values(
            build_clusterer(params.estimator, params.params, params.k, 0), "cluster.params"
        )
        for step in params.steps:
            check_values(build(step.estimator, step.params, 0, "cluster.steps"), "cluster.steps")

    def check_pca(self) -> None:
        params = parse_section(PcaParams, self.document)
        self._columns("pca.columns", params.columns)
        self._require("pca.colour_by", params.colour_by)
        reduction_metric(params, self.target)
        for model in params.models:
            check_values(build(model.estimator, model.params, 0, "pca.models"), "pca.models")

    def check_images(self) -> None:
        if (images := parse_section(ImageParams, self.document)).shape:
            images.pictures_of(self.table[self._columns("features.use", [])])

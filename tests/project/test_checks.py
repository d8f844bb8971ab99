"""Mistakes in params.yaml are found before the long work, by the check stage and by editors."""

import copy
import json
import runpy

import jsonschema
import pytest

from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError
from tabstudy.project.params_file import render_params
from tabstudy.project.portfolio import default_tuning
from tabstudy.project.studies import study_files, study_params
from tests.support import LINEAR, ROOT, Project, customers

SCHEMA = json.loads((ROOT / "params.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)


@pytest.fixture(scope="module")
def cleaned(tmp_path_factory):
    project = Project.bare(tmp_path_factory.mktemp("study"), customers(), "churn")
    return project.stages("ingest", "clean"), project.params


def changed(params, changes):
    params = copy.deepcopy(params)
    for key, value in changes.items():
        section, _, name = key.partition(".")
        params[section] = params[section] | {name: value} if name else value
    return params


def check(project, params):
    (project.path / "params.yaml").write_text(yaml12.inline(params))
    return project.stages("check").text("data/checked.json")


IN_FORM = [
    ({"seed": -1}, "seed: must be a whole number"),
    ({"pca.componnts": 3}, "unknown key 'componnts'. Did you mean 'components'"),
    ({"cluster.k": 1}, "cluster.k: input should be greater than or equal to 2"),
    ({"tune.search": "best"}, "tune.search: input should be 'grid'"),
    ({"tune.models": {"m": {"estimatr": "a.b"}}}, "Did you mean 'estimator'"),
    ({"clean.steps": [{"step": "keep"}]}, "where: this key is required"),
    ({"clean.steps": [{"step": "keeps"}]}, "each names its kind.*Did you mean 'keep'"),
    ({"clean.steps": [{"keep": "age > 1"}]}, "clean.steps.0: each names its kind"),
    ({"clean.steps": [yaml12.parse("{step: keep, where: f(a, 3)}")]}, "a comma ends a value"),
    ({"diagnose.tree_depth": "deep"}, "diagnose.tree_depth"),
]
AGAINST_THE_TABLE = [
    ({"folds": 3}, "folds: no stage reads this. Remove it, and set tune.folds or pca.folds"),
    ({"tunee": {"effort": 1}}, "set tune.effort"),
    ({"tune.models": {"m": {"estimator": "LinearSVC"}}}, r"such as sklearn\.svm\.LinearSVC"),
    ({"pca.colour_by": "plna"}, "pca.colour_by: no column 'plna'.*'plan'"),
    ({"pca.metric": "rmse"}, "pca.metric: rmse does not suit"),
    ({"pca.models": [{"estimator": "sklearn.svm.SVC", "params": {"C": -1}}]}, "pca.models: .*'C'"),
    ({"cluster.columns": ["agee"]}, "cluster.columns: no column 'agee'"),
    ({"cluster.estimator": "sklearn.svm.SVC"}, "no clusterer"),
    ({"cluster.params": {"n_init": "often"}}, "cluster.params: .*'n_init'"),
    ({"explore.columns": ["churn"]}, "explore.columns: 'churn' is the target"),
    ({"features.exclude": ["nose"]}, "features.exclude: no column 'nose'"),
    ({"predict.compare_with": "plan"}, "predict.compare_with: no column 'plan'"),
    ({"images.shape": [8, 8]}, "images.shape"),
    ({"tune.models": {"m": LINEAR}}, "Name a classifier"),
    ({"tune.metric": "acuracy"}, "Did you mean 'accuracy'"),
]


@pytest.mark.parametrize(("changes", "message"), IN_FORM + AGAINST_THE_TABLE)
def test_a_mistake_is_named(cleaned, changes, message):
    with pytest.raises(StudyError, match=message):
        check(cleaned[0], changed(cleaned[1], changes))


def test_mistakes_in_several_sections_are_named_together(cleaned):
    with pytest.raises(StudyError, match=r"cluster\.k.*\n.*pca\.folds"):
        check(cleaned[0], changed(cleaned[1], {"cluster.k": 0, "pca.folds": 0}))


def test_a_misspelt_section_is_named(cleaned):
    params = {key.replace("cluster", "clustr"): value for key, value in cleaned[1].items()}
    with pytest.raises(StudyError, match=r"cluster: this section is missing\. Is it 'clustr'"):
        check(cleaned[0], params)


def test_sound_params_always_give_the_same_output(cleaned):
    project, params = cleaned
    assert check(project, params) == check(
        project, changed(params, {"cluster.k": 5, "own": 1, "tuner": {"mine": 2}})
    )


def test_the_schema_takes_every_study_and_every_shorthand(cleaned):
    VALIDATOR.check_schema(SCHEMA)
    for name in study_files():
        VALIDATOR.validate(yaml12.parse(study_params(name)))
    tune = default_tuning(classes=True, columns=5000)
    tune["models"]["linear"]["grid"] = {"a": {"low": 1, "high": 2}, "b": [1], "c": 2}
    short = {"cluster.compare": 5, "features.exclude": None, "features.use": [2024], "own": 1}
    params = yaml12.parse(render_params(cleaned[1] | {"tune": tune}))
    VALIDATOR.validate(changed(params, short))


@pytest.mark.parametrize("changes", [changes for changes, _ in IN_FORM])
def test_the_schema_refuses_mistakes_of_form(cleaned, changes):
    assert not VALIDATOR.is_valid(changed(cleaned[1], changes))


def test_the_schema_and_the_reference_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]().items():
        assert (ROOT / path).read_text() == text, "run `make docs`"

"""What a release stored opens in every later one. Each folder here was written by its release.

A folder holds a made-up table, the params and the model of a study of it, that model's predictions
for new.csv, and the record of the files that `tabstudy init` wrote. Never write one again.
"""

import json
import pickle
import shutil
from pathlib import Path

import joblib
import pandas as pd
import pytest
import sklearn

from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError
from tabstudy.evaluation.later import score_file
from tabstudy.prediction.loading import load_model
from tests.support import STAGES, Project

RELEASES = sorted(Path(__file__).parent.glob("*.*.*"))
releases = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@releases
def test_a_saved_model_predicts_as_it_did(release, tmp_path, monkeypatch):
    model = release / "model.joblib"
    command = ["tabstudy", "predict", release / "new.csv", "--out", "out.csv", "--model", model]
    Project(tmp_path).run(*command)
    expected = pd.read_csv(release / "predictions.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv"), expected, atol=1e-6)
    found = joblib.load(model).predict(pd.read_csv(release / "new.csv"))
    assert found.tolist() == pytest.approx(expected["prediction"].tolist(), abs=1e-6)


@releases
def test_a_saved_model_scores_a_file_and_knows_its_own_rows_if_it_ever_did(release):
    model = load_model(release / "model.joblib")
    found = score_file(model, release / "table.csv", None)
    known = any("that the model learned from" in warning for warning in found.warnings)
    assert found.tables and known == (model.format_version > 1)


@pytest.mark.parametrize("load", [load_model, joblib.load])
def test_another_scikit_learn_is_named(load, monkeypatch):
    saved_under = sklearn.__version__
    monkeypatch.setattr(sklearn, "__version__", "9.0")
    with pytest.raises(StudyError, match=f"pip install scikit-learn=={saved_under}"):
        load(RELEASES[-1] / "model.joblib")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_it_is_named_even_where_the_model_cannot_be_unpickled(tmp_path):
    saved = (RELEASES[-1] / "model.joblib").read_bytes()
    older = sklearn.__version__.replace("1", "0", 1)
    changed = saved.replace(sklearn.__version__.encode(), older.encode())
    (tmp_path / "model.joblib").write_bytes(changed.replace(b"sklearn.tree", b"sklearn.gone"))
    with pytest.raises(ModuleNotFoundError):
        pickle.loads((tmp_path / "model.joblib").read_bytes())
    with pytest.raises(StudyError, match=f"pip install scikit-learn=={older}"):
        load_model(tmp_path / "model.joblib")


def test_a_model_from_a_later_release_says_so(tmp_path):
    model = load_model(RELEASES[-1] / "model.joblib")
    model.format_version, model.versions["tabstudy"] = 99, "7.0"
    (tmp_path / "model.joblib").write_bytes(pickle.dumps(model))
    with pytest.raises(StudyError, match=r"needs tabstudy 7\.0"):
        load_model(tmp_path / "model.joblib")


@pytest.mark.slow
@releases
def test_a_project_upgrades_and_runs_with_its_params_unchanged(release, tmp_path):
    project = Project(tmp_path)
    files = json.loads((release / "scaffold.json").read_text())
    files |= {"requirements.txt": "tabstudy==0.0\n", ".tabstudy/scaffold.json": json.dumps(files)}
    project.run("git", "init", "-q")
    project.run("dvc", "init", "-q")
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "data/raw").mkdir()
    shutil.copy(release / "table.csv", tmp_path / "data/raw")
    shutil.copy(release / "params.yaml", tmp_path)

    assert "clash" not in project.run("tabstudy", "upgrade")
    assert project.dvc("repro") == set(STAGES)
    assert project.params == yaml12.parse((release / "params.yaml").read_text())
    is_regression = project.params["target"]["task"] == "regression"
    assert project.metric("test.r2" if is_regression else "cv.score") > 0.7

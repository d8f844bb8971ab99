import sqlite3
from dataclasses import replace

import numpy as np
import pytest

from tabstudy.fitting import cache
from tabstudy.fitting.fitter import Fitter
from tests.support import LINEAR, LOGISTIC, TREE, posed

X = np.random.default_rng(0).normal(size=(60, 3))
Y = 1 * (X[:, 0] > 0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABSTUDY_CACHE", str(tmp_path / "fits"))
    return tmp_path / "fits"


def fitted(model=TREE, X=X, y=Y, **settings):
    """The number of fits that ran, and their scores."""
    problem, candidates, _ = posed(X, y, {"m": model}, **({"folds": 3} | settings))
    with Fitter(problem) as fitter:
        fits = fitter.fit(candidates["m"], range(len(problem.folds)))
    return fitter.computed, [fit.scores for found in fits.values() for fit in found.values()]


def test_a_wider_grid_fits_only_its_new_point():
    first = fitted(LOGISTIC | {"grid": {"C": list(range(1, 11))}})
    second = fitted(LOGISTIC | {"grid": {"C": list(range(1, 12))}})
    assert (first[0], second[0]) == (30, 3)
    assert second[1][:30] == first[1]


@pytest.mark.parametrize(
    "change",
    [
        {"X": X + np.eye(60, 3)},
        {"y": np.r_[Y[:-2], 1 - Y[-2:]]},
        {"folds": 4},
        {"seed": 1},
        {"metric": "accuracy"},
        {"features": {"scale": "minmax"}},
        {"features": {"exclude": ["2"]}},
        {"model": {"estimator": "sklearn.tree.ExtraTreeClassifier", "params": {"max_features": 1}}},
        {"model": TREE | {"params": {"max_features": 1.0}}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_any_change_misses(change):
    base = {"model": TREE | {"params": {"max_features": 1}}}
    assert [fitted(**base)[0], fitted(**base)[0]] == [3, 0]
    assert fitted(**base | change)[0] == change.get("folds", 3)


def test_other_labels_on_the_same_folds_miss():
    assert [fitted(LINEAR, y=X[:, column])[0] for column in (0, 0, 1)] == [3, 0, 3]


def test_a_fit_without_its_model_does_not_answer_for_one_with_it():
    problem, candidates, _ = posed(X, Y, {"m": TREE})
    for candidate in (candidates["m"][0], replace(candidates["m"][0], kept=True)):
        with Fitter(problem) as fitter:
            assert bool(fitter.fit([candidate], [0])[candidate][0].pickled) == candidate.kept


def test_a_change_of_code_or_of_a_version_misses(tmp_path, monkeypatch):
    library = tmp_path / "library"
    (library / "features").mkdir(parents=True)
    (tmp_path / "custom").mkdir()
    monkeypatch.setattr(cache, "LIBRARY", library)
    monkeypatch.syspath_prepend(tmp_path)
    fitted()
    for changed in ("custom/mine.py", "library/features/text.py", "scikit_learn-9.0.dist-info"):
        (tmp_path / changed).write_text("new")
        assert [fitted()[0], fitted()[0]] == [3, 0]


def test_a_damaged_entry_is_fitted_again(folder):
    _, scores = fitted()
    with sqlite3.connect(folder / "cache.db") as database:
        database.execute(
            "UPDATE Cache SET value = CAST(substr(value, 1, 40) AS BLOB) WHERE rowid = 1"
        )
    assert fitted() == (1, scores)


def test_a_ruined_cache_changes_no_result(folder, capsys):
    _, scores = fitted()
    (folder / "cache.db").write_bytes(b"ruined" * 1000)
    assert fitted() == (3, scores)
    assert "without the fit cache" in capsys.readouterr().out


def test_the_cache_is_bounded(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 600_000)
    model = TREE | {"grid": {"max_depth": list(range(1, 500))}}
    assert fitted(model)[0] == 1497
    assert sum(file.stat().st_size for file in folder.iterdir()) < 600_000
    assert 0 < fitted(model)[0] < 1497


def test_experiments_share_the_real_projects_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("TABSTUDY_CACHE")
    monkeypatch.setenv("DVC_ROOT", str(tmp_path / "real"))
    fitted()
    assert (tmp_path / "real/.dvc/tmp/fits/cache.db").exists()

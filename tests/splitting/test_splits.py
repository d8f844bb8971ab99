import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold, train_test_split

from tabstudy.columns.target import Target
from tabstudy.splitting.folds import Units
from tabstudy.splitting.holdout import split_table
from tabstudy.splitting.params import SplitParams
from tabstudy.splitting.units import find_copies
from tests.support import Project

TARGET = Target("y", "binary", [0, 1])
seeds = st.integers(0, 10_000)


def table(seed, rows=120):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "x": rng.normal(size=rows),
            "unit": rng.integers(25, size=rows),
            "y": 1 * (rng.random(rows) < 0.3),
        }
    )


def sides(frame, seed=0, **params):
    """The split's two sides, then those of each fold."""
    split = split_table(frame, TARGET, SplitParams(**params), seed)
    assert sorted([*split.train.index, *split.test.index]) == list(frame.index)
    folds = Units.from_table(split.train_units).folds(split.train["y"].to_numpy(), 4, 2, seed)
    return [(split.train, split.test)] + [
        (split.train.iloc[f.train], split.train.iloc[f.valid]) for f in folds
    ]


@pytest.mark.parametrize("method", ["plain", "stratified"])
def test_without_copies_the_split_and_folds_are_scikit_learns(method):
    frame = table(0)
    found = sides(frame, 7, method=method)
    strata = frame["y"] if method == "stratified" else None
    train, test = train_test_split(frame, test_size=0.2, random_state=7, stratify=strata)
    assert (list(found[0][0].index), list(found[0][1].index)) == (
        list(train.index),
        list(test.index),
    )
    expected = StratifiedKFold(4, shuffle=True, random_state=7).split(train, train["y"])
    assert [list(valid.index) for _, valid in found[1:5]] == [
        list(train.index[v]) for _, v in expected
    ]


@given(seeds)
def test_the_choice_of_the_positive_class_moves_no_row(seed):
    def held_out(classes):
        target = Target("y", "binary", classes)
        split = split_table(table(seed), target, SplitParams(), seed)
        folds = Units.from_table(split.train_units).folds(target.encode(split.train), 4, 1, seed)
        return [list(split.test.index), *(list(split.train.index[fold.valid]) for fold in folds)]

    assert held_out([0, 1]) == held_out([1, 0])


@given(seeds)
def test_a_group_never_lies_on_both_sides(seed):
    for train, held in sides(table(seed), seed, group=["unit"]):
        assert len(held) and not set(train["unit"]) & set(held["unit"])


@pytest.mark.parametrize("shared", [1, 19])
def test_groups_that_share_copies_still_split_and_leak_none_to_the_test(shared):
    """Each of the first groups shares one row with the next. 19 such links chain all 20."""
    frame = table(0, 400).assign(unit=np.arange(400) // 20)[["x", "unit", "y"]]
    frame[["x", "z"]] = np.random.default_rng(0).normal(size=(400, 2))
    for group in range(shared):
        frame.loc[20 * group + 21, ["x", "z"]] = frame.loc[20 * group, ["x", "z"]]
    for seed in range(10):
        split = split_table(frame, TARGET, SplitParams(group=["unit"]), seed)
        assert 80 <= len(split.test) <= 100 and len(split.train) >= 300
        for name in ("x", "unit"):
            assert not set(split.train[name]) & set(split.test[name])


def test_a_placeholder_for_no_group_is_named_and_its_remedy_works():
    frame = table(0, 400)
    frame.loc[100:, "unit"] = -1
    split = split_table(frame, TARGET, SplitParams(group=["unit"]), 0)
    assert "One group holds 75% of the rows" in split.notes[-1]
    split = split_table(frame.replace(-1, np.nan), TARGET, SplitParams(group=["unit"]), 0)
    assert len(split.notes) == 1 and len(split.test) == pytest.approx(80, abs=15)


def test_subjects_who_all_meet_the_same_conditions_lose_no_rows():
    frame = table(0, 400).assign(unit=np.arange(400) // 40)[["unit", "y"]]
    frame[["x", "z"]] = np.tile(np.random.default_rng(0).normal(size=(40, 2)), (10, 1))
    split = split_table(frame, TARGET, SplitParams(group=["unit"]), 0)
    assert (len(split.train), len(split.test)) == (320, 80)
    assert "count as distinct" in split.notes[-1]


@given(seeds)
def test_the_future_never_trains_the_past(seed):
    for train, held in sides(table(seed), seed, time="unit"):
        assert train["unit"].max() < held["unit"].min()


@given(seeds, st.sampled_from([["x"], ["x", "unit"]]))
def test_copies_stay_together_whatever_their_record_numbers(seed, columns):
    frame = pd.concat([table(seed, 60)] * 3, ignore_index=True)[[*columns, "y"]].assign(
        record=range(180)
    )
    for train, held in sides(frame, seed):
        assert not set(train["x"]) & set(held["x"])


def test_repeated_sentences_are_copies():
    texts = [f"message number {at} to you" for at in [*range(200), 0, 0, 1]]
    assert find_copies(pd.DataFrame({"text": texts, "y": 0}), "y").tolist() == [
        *range(200),
        0,
        0,
        1,
    ]


@pytest.mark.parametrize(("rows", "columns"), [(60, 3), (2000, 3), (2000, 8)])
def test_rows_that_coincide_in_coarse_columns_are_not_copies(rows, columns):
    frame = pd.DataFrame(np.random.default_rng(0).integers(3, size=(rows, columns))).assign(y=0)
    assert find_copies(frame, "y").tolist() == list(range(rows))


def test_a_fixed_test_set_is_kept_whole_and_its_copies_do_not_train():
    frame = table(0)
    frame = pd.concat([frame, frame[:5]], ignore_index=True)
    split = split_table(frame, TARGET, SplitParams(), 0, test_from=100)
    assert (list(split.train.index), list(split.test.index)) == (
        list(range(5, 100)),
        list(range(100, 125)),
    )
    assert "Left out 5 training rows" in split.notes[1]


def test_a_small_class_lowers_the_number_of_folds():
    labels = np.array([0] * 30 + [1] * 3)
    folds = Units(np.arange(33)).folds(labels, 10, 1, 0)
    assert [labels[fold.valid].sum() for fold in folds] == [1, 1, 1]


def test_a_derived_column_moves_no_row(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers([18, 40, 4], size=(1500, 3)), columns=["a", "b", "c"])
    project = Project.bare(tmp_path, frame.assign(y=rng.normal(size=1500)), "y")
    square = {"step": "derive", "name": "square", "expression": "b * b"}
    before, after = (
        project.set({"clean.steps": steps})
        .stages("ingest", "clean", "split")
        .table("data/test.parquet")
        for steps in ([], [square])
    )
    assert "square" in after and before.index.equals(after.index)

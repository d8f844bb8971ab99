import os

import pytest

from tabstudy.core.errors import StudyError
from tabstudy.core.workers import parallel_map


def scaled(factor, value):
    return factor * value, os.getpid()


def die(_, __):
    os._exit(1)


def test_workers_give_results_in_order(monkeypatch):
    monkeypatch.setenv("TABSTUDY_JOBS", "2")
    values, processes = zip(*parallel_map(scaled, 3, range(20), "test"), strict=True)
    assert values == tuple(range(0, 60, 3))
    assert os.getpid() not in processes


def test_a_killed_worker_gives_a_message(monkeypatch):
    monkeypatch.setenv("TABSTUDY_JOBS", "2")
    with pytest.raises(StudyError, match="worker process was killed"):
        parallel_map(die, None, range(4), "test")


def test_a_bad_job_count_is_named(monkeypatch):
    monkeypatch.setenv("TABSTUDY_JOBS", "-1")
    with pytest.raises(StudyError, match="TABSTUDY_JOBS"):
        parallel_map(scaled, 1, [1], "test")

import io
import os
import subprocess
import sys

import numpy as np
import psutil
import pytest

from tabstudy.core import workers
from tabstudy.core.errors import StudyError
from tabstudy.core.workers import Workers, job_count, parallel_map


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


def test_a_stream_holds_only_a_few_tasks(monkeypatch):
    monkeypatch.setenv("TABSTUDY_JOBS", "2")
    tasks = iter(range(100))
    with Workers(3) as pool:
        assert next(pool.stream(scaled, tasks, "test"))[0] == 0
        assert next(tasks) < 10


def own_memory(shared, _):
    """The sum, and the bytes that this process holds apart from the others and the shared file."""
    return shared.sum(), sum(
        part.private_dirty
        for part in psutil.Process().memory_maps()
        if not part.path.endswith("shared")
    )


@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's account of memory")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_share_the_data(monkeypatch, method):
    monkeypatch.setenv("TABSTUDY_JOBS", "2")
    monkeypatch.setattr(workers, "START_METHOD", method)
    data = np.ones(40_000_000)
    for total, held in parallel_map(own_memory, data, range(2), "test"):
        assert total == len(data) and held < data.nbytes / 2


@pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")
def test_a_containers_cpu_limit_is_respected(monkeypatch):
    limit, exists, real_open = "/sys/fs/cgroup/cpu.max", os.path.exists, open
    monkeypatch.delenv("TABSTUDY_JOBS")
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(os.path, "exists", lambda path: path == limit or exists(path))
    monkeypatch.setattr(
        "builtins.open",
        lambda path, *rest, **more: (
            io.StringIO("300000 100000") if path == limit else real_open(path, *rest, **more)
        ),
    )
    assert job_count() == 3


ORPHANS = """
import os, time
from tabstudy.core.workers import parallel_map
def work(*_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(100)
if __name__ == "__main__":
    parallel_map(work, None, range(2), "test")
"""


def test_workers_end_with_a_killed_parent(tmp_path):
    (tmp_path / "parent.py").write_text(ORPHANS)
    env = os.environ | {"TABSTUDY_JOBS": "2"}
    with subprocess.Popen([sys.executable, tmp_path / "parent.py"], stdout=-1, env=env) as parent:
        assert len({parent.stdout.readline() for _ in range(2)}) == 2
        parent.kill()
        assert parent.communicate(timeout=30)[0] == b""  # the pipe closes with its last writer

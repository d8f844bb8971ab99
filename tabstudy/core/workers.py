"""Run tasks across processes, one thread each, with results that do not depend on their number."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, Generic, Self, TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tabstudy.core.errors import StudyError

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

_shared: Any = None


def job_count() -> int:
    """TABSTUDY_JOBS or else the CPUs that this process may use, within a container's limit."""
    setting = os.environ.get("TABSTUDY_JOBS")
    if not setting:
        return int(cpu_count())
    if not setting.isdecimal() or int(setting) < 1:
        raise StudyError(f"TABSTUDY_JOBS must be a whole number of at least 1; got {setting!r}.")
    return int(setting)


def use_one_thread() -> None:
    """The number of threads changes the last digits of sums, and so the bytes of a model."""
    for name in ("OMP", "OPENBLAS", "MKL"):  # for libraries that are not loaded yet
        os.environ[f"{name}_NUM_THREADS"] = "1"
    threadpool_limits(1)


def _start(shared: Any) -> None:
    global _shared
    _shared = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    warnings.simplefilter("ignore")
    use_one_thread()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(function: Callable[[Any, Task], Result], task: Task) -> Result:
    return function(_shared, task)


class Workers(Generic[Shared]):
    """A pool whose workers each hold `shared`. It starts at the first map that can use it."""

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._pool:
            for worker in multiprocessing.active_children() if failure else ():
                worker.kill()
            self._pool.shutdown(cancel_futures=True)

    def map(
        self, function: Callable[[Shared, Task], Result], tasks: Sequence[Task], label: str
    ) -> Iterator[Result]:
        """Yield `function(shared, task)` in order, with a progress bar on a terminal."""
        try:
            results = self._submit(function, tasks)
            yield from tqdm(results, label, len(tasks), leave=False, disable=None, delay=1)
        except BrokenProcessPool as error:
            raise StudyError(
                "A worker process was killed, perhaps for lack of memory. "
                "Run again, with TABSTUDY_JOBS=1 if it recurs."
            ) from error

    def _submit(
        self, function: Callable[[Shared, Task], Result], tasks: Sequence[Task]
    ) -> Iterator[Result]:
        if not self._pool:
            jobs = job_count()
            if min(jobs, len(tasks)) <= 1:
                return map(partial(function, self.shared), tasks)
            # A forked worker shares the data and imports nothing. Only Linux forks safely.
            context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
            self._pool = ProcessPoolExecutor(jobs, context, _start, (self.shared,))
        return self._pool.map(partial(_run, function), tasks)


def parallel_map(
    function: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task], label: str
) -> list[Result]:
    with Workers(shared) as workers:
        return list(workers.map(function, tasks, label))


def in_threads(function: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
    """For work in Arrow's kernels, which release the GIL."""
    with ThreadPoolExecutor(job_count()) as threads:
        return list(threads.map(function, tasks))

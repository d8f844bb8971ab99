"""Run tasks across processes, one thread each, with results that do not depend on their number."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, Self, TypeVar

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tabstudy.core.errors import StudyError

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

# Only Linux forks safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
MOST_JOBS = 61  # as many as Windows can wait for
_shared: Any = None


def job_count() -> int:
    """TABSTUDY_JOBS or else the CPUs that this process may use, within a container's limit."""
    setting = os.environ.get("TABSTUDY_JOBS")
    if not setting:
        return min(joblib.cpu_count(), MOST_JOBS)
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


def _start_from_file(path: Path) -> None:
    _start(joblib.load(path, mmap_mode="c"))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(function: Callable[[Any, Task], Result], task: Task) -> Result:
    return function(_shared, task)


class Workers(Generic[Shared]):
    """A pool whose workers all see `shared`. It starts at the first work that can use it."""

    def __init__(self, shared: Shared) -> None:
        self.shared, self.count = shared, job_count()
        self._pool: ProcessPoolExecutor | None = None
        self._scratch = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._scratch:
            if self._pool:
                for worker in multiprocessing.active_children() if failure else ():
                    worker.kill()
                self._pool.shutdown(cancel_futures=True)

    def map(
        self, function: Callable[[Shared, Task], Result], tasks: Sequence[Task], label: str
    ) -> Iterator[Result]:
        """Yield `function(shared, task)` in order."""
        return with_progress(self._results(function, iter(tasks), len(tasks)), label, len(tasks))

    def stream(
        self, function: Callable[[Shared, Task], Result], tasks: Iterable[Task], label: str
    ) -> Iterator[Result]:
        """As `map`, but it holds only a few tasks at a time."""
        return with_progress(self._results(function, iter(tasks), 2 * self.count), label, None)

    def _results(
        self, function: Callable[[Shared, Task], Result], tasks: Iterator[Task], ahead: int
    ) -> Iterator[Result]:
        first = list(islice(tasks, ahead))
        if not self._pool and min(self.count, len(first)) <= 1:
            yield from map(partial(function, self.shared), chain(first, tasks))
            return
        self._pool = pool = self._pool or self._start_pool()
        try:
            running = deque(pool.submit(_run, function, task) for task in first)
            while running:
                running.extend(pool.submit(_run, function, task) for task in islice(tasks, 1))
                yield running.popleft().result()
        except BrokenProcessPool as error:
            raise StudyError(
                "A worker process was killed, perhaps for lack of memory. "
                "Run again, with TABSTUDY_JOBS=1 if it recurs."
            ) from error

    def _start_pool(self) -> ProcessPoolExecutor:
        """A forked worker inherits the data. Any other maps it from one file."""
        context = multiprocessing.get_context(START_METHOD)
        if START_METHOD == "fork":
            return ProcessPoolExecutor(self.count, context, _start, (self.shared,))
        folder = self._scratch.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        joblib.dump(self.shared, path := Path(folder, "shared"))
        return ProcessPoolExecutor(self.count, context, _start_from_file, (path,))


def with_progress(results: Iterable[Result], label: str, total: int | None) -> Iterator[Result]:
    """The bar shows only on a terminal, and only for work that takes a while."""
    return iter(tqdm(results, label, total, leave=False, disable=None, delay=1))


def parallel_map(
    function: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task], label: str
) -> list[Result]:
    with Workers(shared) as workers:
        return list(workers.map(function, tasks, label))


def in_threads(function: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
    """For work in Arrow's kernels, which release the GIL."""
    with ThreadPoolExecutor(job_count()) as threads:
        return list(threads.map(function, tasks))

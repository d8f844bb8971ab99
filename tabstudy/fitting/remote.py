"""Fit on a Dask cluster. The table and custom/ go once, and a task names its fold by number."""

import logging
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any, Self

from tabstudy.core.errors import StudyError, first_line
from tabstudy.core.workers import with_progress
from tabstudy.fitting.cache import user_code
from tabstudy.fitting.fits import FitTask, FoldFit
from tabstudy.fitting.problem import Problem
from tabstudy.fitting.worker import check_versions, run_task, versions_here

CONNECT_SECONDS = 5
LOCALLY = "or unset TABSTUDY_SCHEDULER to fit on this machine"


class RemoteWorkers:
    """Stands in for `Workers`. It connects at the first work that the cache cannot answer."""

    def __init__(self, problem: Problem, address: str) -> None:
        self.problem, self.address = problem, address
        self._client: Any = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    @property
    def count(self) -> int:
        return max(len(self._connected().nthreads()), 1)

    def map(
        self,
        function: Callable[[Problem, FitTask], list[FoldFit]],
        tasks: Sequence[FitTask],
        label: str,
    ) -> Iterator[list[FoldFit]]:
        return with_progress(self._results(function, tasks), label, len(tasks))

    def _results(self, function: Any, tasks: Sequence[FitTask]) -> Iterator[list[FoldFit]]:
        client = self._connected()
        paths = {found.estimator for _, groups in tasks for group in groups for found in group}
        versions = versions_here(paths)
        with self._explained():
            client.run(check_versions, versions)
            # Pickled here, so that Dask does not look inside the params for keys or futures.
            futures = [
                client.submit(
                    run_task,
                    self._sent,
                    pickle.dumps((function, task, versions)),
                    pure=False,
                    priority=-position,
                )
                for position, task in enumerate(tasks)
            ]
            while futures:
                yield futures.pop(0).result()

    def _connected(self) -> Any:
        if self._client is None:
            try:
                from distributed import Client
            except ImportError as error:
                raise StudyError(
                    "TABSTUDY_SCHEDULER is set, but Dask is not installed. Install tabstudy's "
                    f"`dask` extra with `pip install distributed`, {LOCALLY}."
                ) from error
            for name in ("distributed", "distributed.client"):
                logging.getLogger(name).setLevel(logging.CRITICAL)
            try:
                client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise StudyError(
                    f"No Dask scheduler answers at {self.address}. Start one with `dask "
                    f"scheduler` and set TABSTUDY_SCHEDULER to its tcp:// address, {LOCALLY}."
                ) from error
            self._client = self._open.enter_context(client)
            if not (threads := client.nthreads().values()):
                print(f"Waiting for a worker to join {self.address}.", flush=True)
            elif max(threads) > 1:
                print("A worker fits one model at a time. Start more of them, with --nthreads 1.")
            # As a task and not as scattered data, so that it outlives any worker that holds it.
            shared = pickle.dumps((self.problem, user_code()), 5)
            self._sent = client.submit(pickle.loads, shared, pure=False)
        return self._client

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise StudyError(
                "One fit killed several workers in turn, perhaps for lack of memory. Give them "
                f"a higher --memory-limit, {LOCALLY}."
            ) from error
        except (CancelledError, OSError) as error:
            raise StudyError(
                f"Lost the scheduler at {self.address}. Finished fits are in the cache. Start it "
                f"and run again, {LOCALLY}."
            ) from error
        except StudyError:
            raise
        except Exception as error:  # a fit returns its own errors, so this is the cluster's
            raise StudyError(
                f"The cluster at {self.address} cannot run this tabstudy ({first_line(error)}). "
                "Run `pip install -r requirements.txt` for its scheduler and each of its workers."
            ) from error

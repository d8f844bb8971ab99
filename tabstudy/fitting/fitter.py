"""Get the fits of candidates on folds: from the cache where it has them, else from workers."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Self

from tabstudy.core.workers import Workers
from tabstudy.fitting.cache import FitCache, FitKeys, cache_folder
from tabstudy.fitting.fits import FitTask, FoldFit, fit_groups
from tabstudy.fitting.problem import Candidate, Problem
from tabstudy.fitting.remote import RemoteWorkers
from tabstudy.fitting.shortcuts import find_shortcut

# Enough tasks to keep the workers evenly busy, and few enough that sending them costs little.
TASKS_PER_WORKER = 24
Fits = dict[Candidate, dict[int, FoldFit]]


class Fitter:
    def __init__(self, problem: Problem, label: str = "fitting") -> None:
        self.problem, self.label = problem, label
        self.computed = self.reused = 0
        address = os.environ.get("TABSTUDY_SCHEDULER")
        self._workers = RemoteWorkers(problem, address) if address else Workers(problem)
        self._cache = FitCache(cache_folder())
        self._key = FitKeys(problem)
        self._family = cache(partial(_family, seed=problem.seed))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._workers.__exit__(failure)
        self._cache.close()

    def count_in(self, other: "Fitter") -> None:
        self.computed += other.computed
        self.reused += other.reused

    def fit(self, candidates: Sequence[Candidate], folds: Iterable[int]) -> Fits:
        folds = list(folds)
        wanted = {self._key(found, fold): (found, fold) for fold in folds for found in candidates}
        known = self._cache.load(wanted)
        self.reused += len(known)
        if jobs := [job for key, job in wanted.items() if key not in known]:
            known.update(self._compute(jobs))
        return {
            found: {fold: known[self._key(found, fold)] for fold in folds} for found in candidates
        }

    def batches(self, candidates: Sequence[Candidate], size: int) -> list[list[Candidate]]:
        """Those that can share a fit go together, as far as the size allows."""
        families = defaultdict(list)
        for candidate in candidates:
            families[self._family(candidate)].append(candidate)
        ordered = [candidate for family in families.values() for candidate in family]
        return [ordered[start : start + size] for start in range(0, len(ordered), size)]

    def _compute(self, jobs: list[tuple[Candidate, int]]) -> Iterator[tuple[str, FoldFit]]:
        tasks = self._tasks(jobs)
        results = self._workers.map(fit_groups, tasks, self.label)
        for fits, (fold, groups) in zip(results, tasks, strict=True):
            keys = [self._key(candidate, fold) for group in groups for candidate in group]
            fresh = list(zip(keys, fits, strict=True))
            self._cache.save(fresh)
            self.computed += len(fresh)
            yield from fresh

    def _tasks(self, jobs: list[tuple[Candidate, int]]) -> list[FitTask]:
        by_fold: dict[int, dict[object, list[Candidate]]] = defaultdict(lambda: defaultdict(list))
        # Those that share a matrix follow one another, since a big one is not kept for long.
        for candidate, fold in sorted(jobs, key=lambda job: (job[1], job[0].recipe.label)):
            by_fold[fold][self._family(candidate)].append(candidate)
        size = max(1, sum(map(len, by_fold.values())) // (TASKS_PER_WORKER * self._workers.count))
        return [
            (fold, list(groups.values())[start : start + size])
            for fold, groups in by_fold.items()
            for start in range(0, len(groups), size)
        ]


def _family(candidate: Candidate, seed: int) -> object:
    """Equal for candidates that can share a fit."""
    shortcut = None if candidate.kept else find_shortcut(candidate.build(seed))
    if shortcut is None:
        return candidate
    fixed = sorted(item for item in candidate.params.items() if item[0] not in shortcut.varied)
    return repr((candidate.estimator, fixed, candidate.recipe))

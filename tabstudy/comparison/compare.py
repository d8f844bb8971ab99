"""Compare two runs, in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tabstudy.comparison.differences import Compared, compare_folds, compare_rows
from tabstudy.comparison.runs import Run
from tabstudy.comparison.thresholds import scores_at_threshold
from tabstudy.core.errors import StudyError
from tabstudy.core.lock import differences
from tabstudy.core.params import parse_section
from tabstudy.core.text import aligned, listing, rounded
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.scoring.metrics import Metric, reported_metrics

FOLDS_FILE, OUT_OF_FOLD = "plots/curves/folds.csv", "data/out_of_fold.parquet"
OF_PROBABILITIES = ("roc_auc", "log_loss", "average_precision", "brier_score")
ON_FOLDS = "In cross-validation, each fold scored by the winner of the other folds:"


def compare(first: Run, second: Run, *, on_test: bool) -> str:
    runs = (first, second)
    notes = [
        f"But this leaves out the change to {listing(edited, 3)} in {run.name}'s params.yaml, "
        "which `dvc repro` has not run yet."
        for run in runs
        if (edited := run.lock.edited(run.document("params.yaml")))
    ]
    folds = [run.table(FOLDS_FILE) for run in runs]
    if any(table.empty for table in folds):
        raise StudyError("A study without a target has no scores to compare.")
    tasks = [table["task"].iloc[0] for table in folds]
    if tasks[0] != tasks[1]:
        raise StudyError(f"These cannot be compared: one is {tasks[0]} and the other {tasks[1]}.")
    metrics = reported_metrics(tasks[0], first.document("metrics/tune.json")["cv"]["metric"])
    heading, rows = _on_test(runs, metrics) if on_test else _on_folds(runs, folds, metrics)
    names = (first.name, second.name)
    result = [heading, _table(rows, *names), "", _verdict(rows, *names)]
    if not on_test:
        notes += [note for pair in zip(runs, folds, strict=True) for note in _caution(*pair)]
    return "\n".join([*_changed_params(first, second), *result, *notes])


def _on_test(runs: Sequence[Run], metrics: list[Metric]) -> tuple[str, list[Compared]]:
    for run in runs:
        if not run.lock.is_current("evaluate"):
            raise StudyError(
                f"{run.name} stopped before `evaluate`, so it has no test results of its own. "
                "Run it to the end, or leave out --test."
            )
    tables = [run.table("data/scored.parquet") for run in runs]
    rows = compare_rows(tables, [run.target() for run in runs], metrics)
    if any("scored_on" in run.document("metrics/evaluate.json")["test"] for run in runs):
        return "On out-of-fold rows, for want of a test set:", rows
    return "On the test rows:", rows


def _on_folds(
    runs: Sequence[Run], folds: list[pd.DataFrame], metrics: list[Metric]
) -> tuple[str, list[Compared]]:
    """`tune` scores its folds at 0.5, so under another threshold the classes are decided anew."""
    rules = [parse_section(EvaluateParams, run.lock.params()) for run in runs]
    if all(rule.threshold == 0.5 for rule in rules):
        return ON_FOLDS, compare_folds(folds[0], folds[1], metrics)
    of_classes = [metric for metric in metrics if metric.name not in OF_PROBABILITIES]
    rows = compare_folds(folds[0], folds[1], [m for m in metrics if m not in of_classes])
    try:
        decided = [
            scores_at_threshold(run.table(OUT_OF_FOLD), run.target(), rule, of_classes).merge(
                table[["fold", "rows", "held_ratio"]]
            )
            for run, rule, table in zip(runs, rules, folds, strict=True)
        ]
    except StudyError as error:  # a fresh clone has only what git holds
        return f"Scores that evaluate.threshold changes are left out. {error}\n\n{ON_FOLDS}", rows
    rows += compare_folds(decided[0], decided[1], of_classes)
    heading = "In cross-validation, each run at its own evaluate.threshold:"
    return heading, sorted(rows, key=lambda row: metrics.index(row.metric))


def _caution(run: Run, folds: pd.DataFrame) -> list[str]:
    """The report quotes cv.corrected, which is most often the mean of these folds."""
    corrected = run.document("metrics/tune.json")["cv"].get("corrected")
    if corrected is None or np.isclose(corrected, folds["score"].mean(), rtol=1e-4, atol=0):
        return []
    return [
        f"The report and cv.corrected give {run.name} a more cautious {rounded(corrected)}. They "
        "allow for luck that these folds are too unsteady to show."
    ]


def _changed_params(first: Run, second: Run) -> list[str]:
    found = differences(first.lock.params(), second.lock.params())
    changed = [f"  {key}: {before} -> {after}" for key, (before, after) in found.items()]
    return ["Params that differ:", *changed, ""] if changed else ["No params differ.", ""]


def _judge(row: Compared, first: str, second: str) -> str:
    gap = row.difference
    if gap is None or np.isnan(gap.low):
        return "cannot tell"
    if gap.low == gap.high == 0:
        return "the same"
    if not gap.is_clear:
        return "within noise"
    return f"{second if row.metric.sign * gap.mean > 0 else first} is better"


def _table(rows: list[Compared], first: str, second: str) -> str:
    paired = rows[0].difference is not None
    cells = [["metric", first, second, *(["difference", "95% interval", ""] if paired else [])]]
    for row in rows:
        cells.append([row.metric.name, rounded(row.first), rounded(row.second)])
        if gap := row.difference:
            values = [0 if abs(value) < 1e-12 * abs(row.first) else value for value in gap]
            mean, low, high = ("+" * int(value >= 0) + rounded(value, 2) for value in values)
            cells[-1] += [mean, f"{low} to {high}", _judge(row, first, second)]
    return aligned(cells)


def _verdict(rows: list[Compared], first: str, second: str) -> str:
    row = rows[0]
    if row.difference is None:
        return (
            "Verdict: none. The two were scored on different rows or folds, so their scores are "
            "not paired, and a gap may come from the rows alone."
        )
    judged = _judge(row, first, second)
    plain = {"within noise": "no clear difference", "the same": "no difference"}.get(judged, judged)
    verdict = f"Verdict: {plain}, by {row.metric.label}."
    if row.difference.is_clear:
        return verdict
    for name in (first, second):
        won = [r.metric.label for r in rows if _judge(r, first, second) == f"{name} is better"]
        verdict += f" By {', '.join(won)}, {name} is better." if won else ""
    return verdict

"""Compare two runs, in words."""

import numpy as np

from tabstudy.columns.target import Target
from tabstudy.comparison.differences import Compared, compare_folds, compare_rows
from tabstudy.comparison.runs import Run
from tabstudy.core.errors import StudyError
from tabstudy.core.lock import is_current
from tabstudy.core.text import aligned
from tabstudy.scoring.metrics import reported_metrics

FOLDS_FILE = "plots/curves/folds.csv"
TESTING = ("finalize", "evaluate")
OF_PROBABILITIES = ("roc_auc", "log_loss", "average_precision", "brier_score")
THRESHOLD_NOTE = """\
Folds are scored before evaluate.threshold, so only scores that ignore it are compared.
reports/evaluate/thresholds.csv has recall, F1 and accuracy at each threshold, out of fold."""


def compare(first: Run, second: Run, *, on_test: bool) -> str:
    runs = (first, second)
    lines = [
        f"Note: params.yaml in {run.name} has changed since its results were made."
        for run in runs
        if run.is_stale()
    ]
    lines += _changed_params(first, second)
    folds = [run.table(FOLDS_FILE) for run in runs]
    if any(table.empty for table in folds):
        raise StudyError("A study without a target has no scores to compare.")
    tasks = [table["task"].iloc[0] for table in folds]
    if tasks[0] != tasks[1]:
        raise StudyError(f"These cannot be compared: one is {tasks[0]} and the other {tasks[1]}.")
    metrics = reported_metrics(tasks[0], first.document("metrics/tune.json")["cv"]["metric"])
    if on_test:
        for run in runs:
            if not all(is_current(run.document("dvc.lock"), name) for name in TESTING):
                raise StudyError(
                    f"{run.name} stopped before `evaluate`, so it has no test results of its own. "
                    "Run it to the end, or leave out --test."
                )
        targets = [Target(**run.document("data/target.json")) for run in runs]
        rows = compare_rows([run.table("data/scored.parquet") for run in runs], targets, metrics)
        held_out = all(
            "scored_on" not in run.document("metrics/evaluate.json")["test"] for run in runs
        )
        lines.append(
            "On the test rows:" if held_out else "On out-of-fold rows, for want of a test set:"
        )
    else:
        if any(run.params().get("evaluate.threshold", "0.5") != "0.5" for run in runs):
            metrics = [metric for metric in metrics if metric.name in OF_PROBABILITIES]
            lines += [THRESHOLD_NOTE, ""]
        rows = compare_folds(folds[0], folds[1], metrics)
        lines.append("In cross-validation, each fold scored by the winner of the other folds:")
    return "\n".join(
        [
            *lines,
            _table(rows, first.name, second.name),
            "",
            _verdict(rows[0], first.name, second.name),
        ]
    )


def _changed_params(first: Run, second: Run) -> list[str]:
    a, b = first.params(), second.params()
    changed = [
        f"  {key}: {a.get(key, '(absent)')} -> {b.get(key, '(absent)')}"
        for key in sorted(a.keys() | b.keys())
        if a.get(key) != b.get(key)
    ]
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
        cells.append([row.metric.name, f"{row.first:.4g}", f"{row.second:.4g}"])
        if gap := row.difference:
            cells[-1] += [
                f"{gap.mean:+.2g}",
                f"{gap.low:+.2g} to {gap.high:+.2g}",
                _judge(row, first, second),
            ]
    return aligned(cells)


def _verdict(row: Compared, first: str, second: str) -> str:
    if row.difference is None:
        return (
            "Verdict: none. The two were scored on different rows or folds, so their scores are "
            "not paired, and a gap may come from the rows alone."
        )
    judged = _judge(row, first, second)
    plain = {"within noise": "no clear difference", "the same": "no difference"}.get(judged, judged)
    return f"Verdict: {plain}, by {row.metric.label}."

"""The result in plain sentences: what is predicted, how well, how sure, and what to beware of."""

from tabstudy.audit.findings import advice
from tabstudy.columns.target import Target
from tabstudy.core.text import counted, listing, rounded
from tabstudy.report.outputs import Outputs
from tabstudy.scoring.metrics import Metric, find_metric

FEW_TEST_ROWS, MOST_DOUBTS = 100, 6
FIGURES = ("score", "low", "high", "baseline")
NEARLY_PERFECT = {"roc_auc": 0.9995, "r2": 0.999}
MEANINGS = {
    "roc_auc": "the chance that a random case of a class is ranked above a random other case",
    "log_loss": "how far its probabilities fall from the truth; lower is better",
    "rmse": "the size of a typical error, in the target's units",
    "mae": "the mean size of an error, in the target's units",
    "accuracy": "the share of rows that it gets right",
}


def _scores(outputs: Outputs) -> dict[str, dict[str, str]]:
    return {
        row["metric"]: row
        for row in outputs.tables["evaluate/scores"].to_dict("records")
        if row["score"]
    }


def _main_metric(outputs: Outputs, target: Target) -> Metric:
    """The tuned one, unless the test rows leave it undefined."""
    return find_metric(next(iter(_scores(outputs))), target.task)


def _sizes(outputs: Outputs) -> list[int]:
    return [int(rows) for rows in outputs.tables["split/sides"]["rows"]]


def result(outputs: Outputs, target: Target) -> list[str]:
    if not target.exists:
        found, rows = outputs.metrics["cluster"], counted(_sizes(outputs)[0], "row")
        apart = f", with a silhouette of {found['silhouette']:.2f}" if "silhouette" in found else ""
        return [
            "This study has no target, so nothing is predicted.",
            f"Its {rows} are grouped into {counted(found['k'], 'cluster')}{apart}.",
        ]
    cv, test = outputs.metrics["cv"], outputs.metrics["test"]
    metric, (trained, tested) = _main_metric(outputs, target), _sizes(outputs)
    found = _scores(outputs)[metric.name]
    shown = {key: rounded(float(found[key])) for key in FIGURES if found[key]}
    score = shown["score"]
    score += f" (95% interval {shown['low']} to {shown['high']})" if "low" in shown else ""
    score += f"; guessing scores {shown['baseline']}" if "baseline" in shown else ""
    what = {
        "binary": "whether {column!r} is {last!r} or {first!r}",
        "multiclass": "which of {count} classes {column!r} is",
        "regression": "the value of {column!r}",
    }[target.task].format(
        column=target.column,
        count=len(target.names),
        first="".join(target.names[:1]),
        last="".join(target.names[-1:]),
    )
    rows = (
        f"{counted(tested, 'test row')} that it never saw" if tested else "out-of-fold predictions"
    )
    sentences = [
        f"The model, {cv['model']!r}, predicts {what}. It learned from {counted(trained, 'row')}.",
        f"On {rows}, its {metric.label} is {score}.",
    ]
    if target.classes and metric.name != "accuracy":
        guessed = float(_scores(outputs)["accuracy"]["baseline"])
        sentences.append(
            f"It gets {test['accuracy']:.1%} of the rows right; guessing gets {guessed:.1%}."
        )
    if "threshold" in test and "recall" in test:
        sentences.append(
            f"It says {target.names[1]!r} above a probability of {test['threshold']:.3g}, and so "
            f"catches {test['recall']:.0%} of those rows."
        )
    if "coverage" in test:
        sentences.append(
            f"Its prediction intervals hold {test['coverage']:.0%} of the true values."
        )
    return sentences


def background(outputs: Outputs, target: Target) -> list[str]:
    if not target.exists:
        return []
    cv, metric = outputs.metrics["cv"], _main_metric(outputs, target)
    meaning = [f"The {metric.label} is {MEANINGS[metric.name]}."] if metric.name in MEANINGS else []
    return [
        *meaning,
        f"In cross-validation its {find_metric(cv['metric'], target.task).label} is "
        f"{rounded(cv['corrected'])}, once the luck of picking a winner is removed. Choose "
        "between experiments by this, not by the test.",
    ]


def closing_lines(outputs: Outputs, target: Target) -> list[str]:
    """For the terminal."""
    return [
        *result(outputs, target),
        *(f"Beware: {text}" for text in cautions(outputs, target)),
    ]


def cautions(outputs: Outputs, target: Target) -> list[str]:
    audit = outputs.tables["audit/findings"]
    audit = audit[(audit["in_force"] == "True") & (audit["trouble"] != "constant")]
    doubts = [
        f"{row['column']!r} {row['reason']}. {advice(row['trouble'])}"
        for row in audit.to_dict("records")
    ]
    if len(doubts) > MOST_DOUBTS:
        doubts[MOST_DOUBTS:] = [f"The audit has {len(doubts) - MOST_DOUBTS} more such findings."]
    if (audit["sure"] == "False").any():
        doubts[-1] += " To dismiss a doubt, list its column in audit.allow."
    return (_score_cautions(outputs, target) if target.exists else []) + doubts


def _beats_baseline(metric: Metric, scores: dict[str, str]) -> bool:
    worst = float(scores["low" if metric.sign > 0 else "high"] or "nan")
    return metric.sign * worst > metric.sign * float(scores["baseline"] or "nan")


def _score_cautions(outputs: Outputs, target: Target) -> list[str]:
    metric, tested = _main_metric(outputs, target), _sizes(outputs)[1]
    scores, test = _scores(outputs), outputs.metrics["test"]
    # A few huge values widen the interval of an error, and a few rows that of R². Either will do.
    judges = [metric] + [find_metric("r2", target.task) for name in scores if name == "r2"]
    found = []
    if not any(_beats_baseline(judge, scores[judge.name]) for judge in judges):
        found.append("The model is not clearly better than guessing.")
    if any(test.get(name, 0) >= level for name, level in NEARLY_PERFECT.items()):
        found.append(
            "The score is nearly perfect. Check that each feature is known before the target is."
        )
    if not tested:
        found.append("No rows were held out, and the winner was chosen on the rows scored here.")
    elif tested < FEW_TEST_ROWS:
        found.append(f"With {counted(tested, 'test row')} the score is rough: mind its interval.")
    if target.classes:
        classes = outputs.tables["evaluate/classes"]
        if missed := [
            row["class"] for row in classes.to_dict("records") if float(row["recall"] or 1) < 0.5
        ]:
            lowerable = target.task == "binary" and missed == target.names[1:]
            remedy = " A lower evaluate.threshold catches more." if lowerable else ""
            found.append(f"It misses most rows of {listing(missed, 5)}.{remedy}")
    return found

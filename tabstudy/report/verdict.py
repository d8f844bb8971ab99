"""The result in plain sentences: what is predicted, how well, and how sure."""

from math import isnan

from tabstudy.columns.target import Target
from tabstudy.core.params import parse_section
from tabstudy.core.text import counted, listing, rounded
from tabstudy.report.cautions import cautions
from tabstudy.report.outputs import Outputs
from tabstudy.scoring.metrics import find_metric
from tabstudy.splitting.params import SplitParams

MEANINGS = {
    "roc_auc": "the chance that a random case of a class is ranked above a random other case",
    "log_loss": "how far its probabilities fall from the truth; lower is better",
    "rmse": "the size of an error in the target's units, with large errors counting most",
    "mae": "the mean size of an error, in the target's units",
    "accuracy": "the share of rows that it gets right",
}


def result(outputs: Outputs, target: Target) -> list[str]:
    if not target.exists:
        found, rows = outputs.metrics["cluster"], counted(outputs.trained, "row")
        apart = f", with a silhouette of {found['silhouette']:.2f}" if "silhouette" in found else ""
        return [
            "This study has no target, so nothing is predicted.",
            f"Its {rows} are grouped into {counted(found['k'], 'cluster')}{apart}.",
        ]
    return [
        f"The model, {outputs.metrics['cv']['model']!r}, predicts {_question(target)}. It learned "
        f"from {counted(outputs.trained, 'row')}.",
        _score(outputs, target),
        *_held_apart(parse_section(SplitParams, outputs.params)),
        *_in_practice(outputs, target),
    ]


def _question(target: Target) -> str:
    if target.task == "binary":
        return f"whether {target.column!r} is {target.names[1]!r} or {target.names[0]!r}"
    if target.classes:
        return f"which of {len(target.classes)} classes {target.column!r} is"
    return f"the value of {target.column!r}"


def _score(outputs: Outputs, target: Target) -> str:
    metric = find_metric(outputs.main_metric, target.task)
    score, low, high, baseline = outputs.scores[outputs.main_metric]
    unseen = f"{counted(outputs.tested, 'test row')} that it never saw"
    rows = unseen if outputs.tested else "out-of-fold predictions"
    interval = "" if isnan(low) else f" (95% interval {rounded(low)} to {rounded(high)})"
    guessing = "" if isnan(baseline) else f"; guessing scores {rounded(baseline)}"
    return f"On {rows}, its {metric.label} is {rounded(score)}{interval}{guessing}."


def _held_apart(split: SplitParams) -> list[str]:
    if split.by == "group":
        return [
            f"Each {listing(split.group)} stayed on one side, so that is the score for new ones."
        ]
    if split.by == "time":
        return [f"Those rows have a later {split.time!r} than any that it learned from."]
    return []


def _in_practice(outputs: Outputs, target: Target) -> list[str]:
    test, sentences = outputs.metrics["test"], []
    if target.classes and outputs.main_metric != "accuracy":
        guessed = outputs.scores["accuracy"].baseline
        sentences.append(
            f"It gets {test['accuracy']:.1%} of the rows right; guessing gets {guessed:.1%}."
        )
    if target.task == "binary" and "recall" in test:
        right = f", and is then right {test['precision']:.0%} of the time" if test["recall"] else ""
        sentences.append(
            f"It says {target.names[1]!r} above a probability of {test.get('threshold', 0.5):.3g}"
            f"{right}. That catches {test['recall']:.0%} of the {target.names[1]!r} rows."
        )
    if "mae" in test and outputs.main_metric != "mae":
        sentences.append(f"On average it is off by {rounded(test['mae'])}.")
    if "coverage" in test:
        sentences.append(
            f"Its prediction intervals hold {test['coverage']:.0%} of the true values."
        )
    return sentences


def background(outputs: Outputs, target: Target) -> list[str]:
    if not target.exists:
        return []
    cv, metric = outputs.metrics["cv"], find_metric(outputs.main_metric, target.task)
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
        *background(outputs, target)[-1:],
        *(f"Beware: {text}" for text in cautions(outputs, target)),
    ]

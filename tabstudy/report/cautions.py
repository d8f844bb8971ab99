"""What a reader should know before trusting the result."""

from collections.abc import Iterator
from math import sqrt

from tabstudy.audit.findings import with_advice
from tabstudy.columns.target import Target
from tabstudy.core.params import parse_section
from tabstudy.core.text import counted, listing, rounded
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.report.outputs import Outputs
from tabstudy.scoring.metrics import find_metric

FEW_TEST_ROWS, MOST_DOUBTS = 100, 6
NEARLY_PERFECT = {"roc_auc": 0.9995, "r2": 0.999}
# A gap is told if it is this many standard errors wide, and also large enough to matter.
STANDARD_ERRORS, GAP_IN_SKILL, GAP_IN_COVERAGE = 3, 0.25, 0.05


def cautions(outputs: Outputs, target: Target) -> list[str]:
    checks = [_skill, _gap, _test_size, _missed_classes, _coverage] if target.exists else []
    found = [text for check in checks for text in check(outputs, target)]
    return [*outputs.tables["clean/doubts"]["doubt"], *found, *_audit_doubts(outputs)]


def _audit_doubts(outputs: Outputs) -> list[str]:
    audit = outputs.tables["audit/findings"]
    audit = audit[(audit["in_force"] == "True") & (audit["trouble"] != "constant")]
    doubts = with_advice(audit[["column", "reason", "trouble"]].to_numpy().tolist())
    if len(doubts) > MOST_DOUBTS:
        doubts[MOST_DOUBTS:] = [f"The audit has {len(doubts) - MOST_DOUBTS} more such findings."]
    if (audit["sure"] == "False").any():
        doubts[-1] += " To dismiss a doubt, list its column in audit.allow."
    return doubts


def _skill(outputs: Outputs, target: Target) -> Iterator[str]:
    def beats_guessing(name: str) -> bool:
        sign, found = find_metric(name, target.task).sign, outputs.scores[name]
        return sign * (found.low if sign > 0 else found.high) > sign * found.baseline

    # A few huge values widen the interval of an error, and a few rows that of R². Either will do.
    if not any(map(beats_guessing, {outputs.main_metric, "r2"} & set(outputs.scores))):
        yield "The model is not clearly better than guessing."
    if any(outputs.metrics["test"].get(name, 0) >= most for name, most in NEARLY_PERFECT.items()):
        yield "The score is nearly perfect. Check that each feature is known before the target is."


def _gap(outputs: Outputs, target: Target) -> Iterator[str]:
    cv = outputs.metrics["cv"]
    if not outputs.tested or cv["metric"] not in outputs.scores:
        return
    found, metric = outputs.scores[cv["metric"]], find_metric(cv["metric"], target.task)
    gap = found.score - cv["corrected"]
    error = (found.score - found.low if gap > 0 else found.high - found.score) / 2
    error *= sqrt(1 + outputs.tested / outputs.trained)  # cross-validation has its own
    skill = max(abs(score - found.baseline) for score in (found.score, cv["corrected"]))
    if abs(gap) > STANDARD_ERRORS * error and abs(gap) > GAP_IN_SKILL * skill:
        yield (
            f"The test's {metric.label} is much {'better' if metric.sign * gap > 0 else 'worse'} "
            f"than cross-validation's, {rounded(cv['corrected'])}. The score depends on which "
            "rows are tested, so on new rows it may be like either."
        )


def _test_size(outputs: Outputs, _: Target) -> Iterator[str]:
    if not outputs.tested:
        yield "No rows were held out, and the winner was chosen on the rows scored here."
    elif outputs.tested < FEW_TEST_ROWS:
        yield f"With {counted(outputs.tested, 'test row')} the score is rough: mind its interval."


def _missed_classes(outputs: Outputs, target: Target) -> Iterator[str]:
    rows = outputs.tables["evaluate/classes"].to_dict("records") if target.classes else []
    recalls = {row["class"]: float(row["recall"] or 1) for row in rows}
    if missed := [name for name, recall in recalls.items() if recall <= 0.5]:
        share = "half or more" if any(recalls[name] for name in missed) else "all"
        way = "lower" if missed == target.names[1:] else "higher"
        movable = target.task == "binary" and len(missed) == 1
        remedy = f" A {way} evaluate.threshold catches more." if movable else ""
        yield f"It misses {share} of the rows of {listing(missed, 5)}.{remedy}"


def _coverage(outputs: Outputs, _: Target) -> Iterator[str]:
    wanted = parse_section(EvaluateParams, outputs.params).coverage
    short = wanted - outputs.metrics["test"].get("coverage", 1)
    error = sqrt(wanted * (1 - wanted) / (outputs.tested or outputs.trained))
    if short > max(STANDARD_ERRORS * error, GAP_IN_COVERAGE):
        yield (
            f"The prediction intervals are too narrow for the test rows: they should hold "
            f"{wanted:.0%}. A higher evaluate.coverage widens them."
        )

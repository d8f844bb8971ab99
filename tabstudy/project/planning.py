"""Look at a user's table and decide its params, each with its reason."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from tabstudy.audit.audit import audit, in_force
from tabstudy.audit.findings import REMEDIES, Finding, with_advice
from tabstudy.cleaning.clean import Cleaned, clean
from tabstudy.cleaning.labels import FEWEST_IN_CLASS
from tabstudy.cleaning.params import CleanParams, TargetParams
from tabstudy.columns.kinds import columns_of, kind_of
from tabstudy.core.errors import StudyError, require_columns
from tabstudy.core.params import parse_section
from tabstudy.core.text import counted, listing
from tabstudy.project.portfolio import SCREENED, WIDE, default_tuning
from tabstudy.reading.ingest import ingest
from tabstudy.reading.params import IngestParams
from tabstudy.reading.schema import Schema
from tabstudy.splitting.holdout import Split, split_table
from tabstudy.splitting.params import SplitParams

SEED, FEWEST_FOR_A_TAIL = 0, 5


@dataclass
class Plan:
    params: dict[str, Any] = field(default_factory=lambda: defaultdict(dict))
    # Comments for params.yaml, by dotted key.
    reasons: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # What to tell the user.
    found: list[str] = field(default_factory=list)
    decided: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def decide(self, key: str, value: Any, *reasons: str) -> None:
        section, name = key.split(".")
        self.params[section][name] = value
        self.reasons[key] += reasons


def plan_study(reading: dict[str, Any], target: str | None, task: str) -> Plan:
    """`reading` is the `ingest` section so far. The working directory must be the project's."""
    plan = Plan()
    plan.params["seed"] = SEED
    plan.params["ingest"] = {key: value for key, value in reading.items() if value is not None}
    raw, schema, target = _read(plan, target and target.strip())
    if task == "auto" and target is not None and _has_a_tail(raw[target]):
        task = "regression"
    plan.params["target"] = {"column": target, "task": task}

    cleaned, split = _prepare(plan, raw, schema)
    findings = audit(split.train, cleaned.target)
    # Missing codes hide relations, and one in the target changes which rows there are.
    if codes := [found for found in findings if found.code is not None and found.sure]:
        _decide_codes(plan, codes)
        cleaned, split = _prepare(plan, raw, schema)
        findings = audit(split.train, cleaned.target)
    if target is not None:
        _decide_target(plan, cleaned)
        numbers = len(columns_of(cleaned.table, "number"))
        plan.params["tune"] = default_tuning(classes=bool(cleaned.target.classes), columns=numbers)
        if numbers > WIDE:
            reason = f"Of so many columns, most models get each fold's best {SCREENED}"
            plan.reasons["tune.models"].append(f"{reason.lower()}.")
            plan.decided.append(f"{reason} (tune.models).")
    _decide_columns(plan, findings, [name for name in schema.names if name != target])
    if "split" in plan.params:
        cleaned, split = _prepare(plan, raw, schema)

    kinds = pd.Series([column.kind for column in schema.columns]).value_counts()
    shape = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    plan.found += [f"{counted(len(raw), 'row')} and {counted(raw.shape[1], 'column')}: {shape}."]
    plan.found += schema.notes
    for step, before, after, why in cleaned.ledger.itertuples(index=False):
        if after < before:
            plan.found.append(f"{before:,} -> {after:,} rows: {step}. {why}")
    plan.found += split.notes
    return plan


def _read(plan: Plan, target: str | None) -> tuple[pd.DataFrame, Schema, str | None]:
    """The target's name is a clue to the header, where the file's look is misleading."""
    params = parse_section(IngestParams, plan.params)
    raw, schema = ingest(params)
    if target is None:
        return raw, schema, None
    if target not in raw and params.header is None:
        for row in range(1, schema.header + 2):
            try:
                other, found = ingest(params.model_copy(update={"header": row}))
            except StudyError:
                continue
            if target in other and not other[target].astype("str").eq(target).any():
                plan.decide("ingest.header", row, "this row holds the target's name.")
                return other, found, target
    if not schema.header and target.isdecimal():
        target = f"column_{target}"
    require_columns("target.column", [target], raw.columns, params.source.removeprefix("data/raw/"))
    return raw, schema, target


def _has_a_tail(labels: pd.Series) -> bool:
    """A count, such as goals, thins out at an end. As classes, those rows would be dropped."""
    counts = labels.value_counts().sort_index()
    is_varied = kind_of(labels) == "number" and len(counts) >= FEWEST_FOR_A_TAIL
    return is_varied and bool(counts.iloc[[0, -1]].min() < FEWEST_IN_CLASS)


def _prepare(plan: Plan, raw: pd.DataFrame, schema: Schema) -> tuple[Cleaned, Split]:
    steps = parse_section(CleanParams, plan.params).steps
    cleaned = clean(raw, steps, parse_section(TargetParams, plan.params), schema.source)
    params = parse_section(SplitParams, plan.params)
    return cleaned, split_table(cleaned.table, cleaned.target, params, SEED, schema.test_from)


def _decide_codes(plan: Plan, findings: list[Finding]) -> None:
    steps = []
    for code in sorted({found.code or 0 for found in findings}):
        columns = [found.column for found in findings if found.code == code]
        why = f"{code} stands apart from the other values, as a code for missing does."
        steps.append({"step": "missing_codes", "codes": [code], "columns": columns, "why": why})
        plan.decided.append(f"Read {code} as missing in {listing(columns, 6)} (clean.steps).")
    plan.decide("clean.steps", steps)


def _decide_target(plan: Plan, cleaned: Cleaned) -> None:
    target = cleaned.target
    if target.classes:
        task, reason = (
            "classification",
            f"has {len(target.classes)} classes: {listing(target.names, 8)}",
        )
    else:
        task, reason = (
            "regression",
            f"is a quantity, with {cleaned.table[target.column].nunique():,} values",
        )
    plan.reasons["target.column"].append(
        "the task, features.exclude and tune.models were chosen for this column. For another, run "
        "`tabstudy init` with a new folder."
    )
    plan.decide("target.task", task, f"{target.column!r} {reason}.")
    plan.decided.insert(0, f"{task.capitalize()}: {target.column!r} {reason} (target.task).")
    if target.task == "binary":
        plan.decide("target.positive", target.classes[1])
        plan.decided.insert(1, f"The class to detect is {target.names[1]!r} (target.positive).")


def _decide_columns(plan: Plan, findings: list[Finding], columns: list[str]) -> None:
    sure: dict[str, Finding] = {}
    for found in findings:
        if found.sure and found.code is None:
            sure.setdefault(found.column, found)
    if len(sure) == len(columns):
        raise StudyError(
            "No column is left to predict from:\n"
            + "".join(f"  {found}\n" for found in sure.values())
            + "Add columns that describe each row and are known before the target is."
        )
    plan.decide("features.exclude", list(sure), *(f"{found}." for found in sure.values()))
    plan.decided += [f"Left out: {found} (features.exclude)." for found in sure.values()]
    method = "stratified"
    entity = next((found for found in findings if found.sure and found.trouble == "entity"), None)
    if entity and "test_source" not in plan.params["ingest"]:
        method = "group"
        plan.decide("split.group", [entity.column], f"{entity}.")
        plan.decided.append(f"Rows with the same {entity.column!r} stay on one side (split.group).")
    kept = [name for name in columns if name not in sure]
    doubts = in_force(findings, kept, plan.params["target"]["column"], method)
    plan.doubts += with_advice((found.column, found.reason, found.trouble) for found in doubts)
    for found in doubts:
        plan.reasons[REMEDIES[found.trouble][0]].append(f"not acted on, but check: {found}.")

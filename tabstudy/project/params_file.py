"""Write a complete, commented params.yaml from the params models and a study's overrides."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from tabstudy.audit.params import AuditParams
from tabstudy.cleaning.params import CleanParams, TargetParams
from tabstudy.clustering.params import ClusterParams
from tabstudy.core import yaml12
from tabstudy.core.params import Options, Section, parse_section
from tabstudy.diagnosis.params import DiagnoseParams
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.exploration.params import ExploreParams
from tabstudy.features.images import ImageParams
from tabstudy.features.params import FeatureParams
from tabstudy.prediction.params import PredictParams
from tabstudy.reading.params import IngestParams
from tabstudy.reduction.params import PcaParams
from tabstudy.splitting.params import SplitParams
from tabstudy.tuning.params import TuneParams

SECTIONS: list[type[Section]] = [
    IngestParams,
    CleanParams,
    TargetParams,
    FeatureParams,
    SplitParams,
    AuditParams,
    ExploreParams,
    TuneParams,
    EvaluateParams,
    DiagnoseParams,
    PredictParams,
    ClusterParams,
    PcaParams,
    ImageParams,
]
WIDTH = 100
SCHEMA_FILE = "params.schema.json"
SCHEMA_LINE = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"
SEED_COMMENT = "Seeds the split, the folds and every estimator."
PREAMBLE = f"""\
# Everything about the study. Edit a value and run `dvc repro`: only what depends on it runs.
# Or try one without editing: dvc exp run -S tune.folds=10

# {SEED_COMMENT}"""
Reasons = Mapping[str, list[str]]


def render_params(
    overrides: Mapping[str, Any], reasons: Reasons | None = None, about: str = ""
) -> str:
    """Every key is written, since `dvc exp run -S` refuses absent ones.

    `reasons` holds comments for dotted keys, on why they have their values. `about` opens the file.
    """
    lines = [SCHEMA_LINE + about + PREAMBLE, f"seed: {overrides.get('seed', 0)}"]
    for section in SECTIONS:
        parse_section(section, overrides)
        lines += ["", *_comment(section.__doc__ or "", 0), f"{section.key}:"]
        lines += _options(section, overrides.get(section.key, {}), section.key, reasons or {})
    return "\n".join(lines) + "\n"


def _comment(text: str, depth: int) -> Iterator[str]:
    start = "  " * depth + "# "
    for line in text.splitlines():
        yield from textwrap.wrap(line, WIDTH, initial_indent=start, subsequent_indent=start)


def _options(
    model: type[Options], given: Mapping[str, Any], path: str, reasons: Reasons
) -> Iterator[str]:
    depth = path.count(".") + 1
    for name, field in model.model_fields.items():
        yield from _comment(field.description or "", depth)
        for reason in reasons.get(f"{path}.{name}", []):
            yield from _comment(f"Why: {reason}", depth)
        if isinstance(field.default, Options):
            yield f"{'  ' * depth}{name}:"
            yield from _options(type(field.default), given.get(name, {}), f"{path}.{name}", reasons)
        elif (model, name) == (TuneParams, "models") and given.get(name):
            yield f"{'  ' * depth}models:"
            for label, spec in given[name].items():
                yield f"    {yaml12.inline(label)}:"
                for key, value in ({"estimator": None, "params": {}, "grid": {}} | spec).items():
                    yield from _value(key, value, depth + 2)
        elif model is CleanParams and not given.get(name):
            yield f"{'  ' * depth}{name}:"  # lines that are added under `[]` would not be YAML
        else:
            yield from _value(name, given.get(name, field.default), depth)


def _value(name: str, value: Any, depth: int) -> Iterator[str]:
    """On one line where it fits, and is not a list of mappings."""
    start = f"{'  ' * depth}{name}:"
    line = f"{start} {yaml12.inline(value)}"
    if isinstance(value, list) and value and (len(line) > WIDTH or isinstance(value[0], dict)):
        yield start
        yield from (f"{'  ' * depth}  - {yaml12.inline(item)}" for item in value)
    elif isinstance(value, dict) and len(line) > WIDTH:
        yield start
        for key, item in value.items():
            yield from _value(key, item, depth + 1)
    else:
        yield line

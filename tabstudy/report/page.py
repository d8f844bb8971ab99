"""Fill the report's template."""

from importlib.metadata import version

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from tabstudy.columns.target import Target
from tabstudy.core import yaml12
from tabstudy.report.cautions import cautions
from tabstudy.report.excerpts import excerpt
from tabstudy.report.outputs import Outputs, Picture
from tabstudy.report.verdict import background, result

LIBRARIES = ["tabstudy", "scikit-learn", "lightgbm", "pandas", "numpy", "dvc"]


def _named(pictures: list[Picture], starts: list[str]) -> list[Picture]:
    return [found for start in starts for found in pictures if found.name.startswith(start)]


def render_report(outputs: Outputs, target: Target, source: str, notes: list[str]) -> str:
    environment = Environment(
        loader=PackageLoader("tabstudy.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"excerpt": excerpt, "named": _named}
    return environment.get_template("report.html.jinja").render(
        target=target,
        source=source,
        notes=notes,
        result=result(outputs, target) + background(outputs, target),
        cautions=cautions(outputs, target),
        tables=outputs.tables,
        pictures=outputs.pictures,
        metrics=outputs.metrics,
        versions={name: version(name) for name in LIBRARIES},
        params=yaml.dump(outputs.params, Dumper=yaml12.Dumper, allow_unicode=True),
    )

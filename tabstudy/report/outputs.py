"""What the other stages wrote, read back as text for the page."""

import base64
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from PIL import Image

from tabstudy.core.files import FORMULA, read_json

# The page shows far fewer, but its sentences look at every class.
MOST_ROWS, MOST_COLUMNS = 2500, 100


@dataclass
class Picture:
    name: str
    title: str
    width: int
    height: int
    data: str


class Score(NamedTuple):
    """With NaN for a figure that is undefined."""

    score: float
    low: float
    high: float
    baseline: float


@dataclass
class Outputs:
    """Tables go by "stage/name", and pictures by stage."""

    params: dict[str, Any]
    metrics: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    pictures: dict[str, list[Picture]]

    @cached_property
    def scores(self) -> dict[str, Score]:
        """Of the metrics that are defined on the scored rows."""
        return {
            row["metric"]: Score(*(float(row[name] or "nan") for name in Score._fields))
            for row in self.tables["evaluate/scores"].to_dict("records")
            if row["score"]
        }

    @property
    def main_metric(self) -> str:
        """The tuned one, unless the test rows leave it undefined."""
        return next(iter(self.scores))

    @property
    def trained(self) -> int:
        return int(self.tables["split/sides"]["rows"][0])

    @property
    def tested(self) -> int:
        return int(self.tables["split/sides"]["rows"][1])


def read_outputs(
    params: dict[str, Any], metrics: list[Path], reports: Path, plots: Path, stages: list[str]
) -> Outputs:
    return Outputs(
        params,
        {key: value for path in metrics for key, value in read_json(path).items()},
        {
            f"{stage}/{path.stem}": _table(path)
            for stage in stages
            for path in sorted((reports / stage).glob("*.csv"))
        },
        {
            stage: [_picture(path) for path in sorted((plots / stage).glob("*.png"))]
            for stage in stages
        },
    )


def _unguarded(cell: str) -> str:
    """The apostrophe that guards a spreadsheet is not part of the text."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell


def _table(path: Path) -> pd.DataFrame:
    """Read without a header, so that an empty name stays empty."""
    cells = pd.read_csv(path, dtype=str, keep_default_na=False, header=None, nrows=MOST_ROWS)
    cells = cells.iloc[:, :MOST_COLUMNS].map(_unguarded)
    return cells[1:].set_axis(list(cells.iloc[0]), axis="columns").reset_index(drop=True)


def _picture(path: Path) -> Picture:
    with Image.open(path) as image:
        return Picture(
            path.stem,
            image.info["Title"],
            *image.size,
            base64.b64encode(path.read_bytes()).decode(),
        )

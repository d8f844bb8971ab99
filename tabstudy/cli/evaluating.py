"""`tabstudy evaluate`."""

import math
import sys
from pathlib import Path

from tabstudy.core.text import aligned, rounded
from tabstudy.core.workers import use_one_thread
from tabstudy.evaluation.later import score_file
from tabstudy.prediction.loading import load_model


def print_scores(model: Path, file: Path, by: str | None) -> None:
    use_one_thread()
    scored = score_file(load_model(model), file, by)
    for warning in scored.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    for title, table in scored.tables.items():
        rows = [
            [
                metric,
                rounded(score),
                f"{rounded(low)} to {rounded(high)}" if low < high else "too few rows to tell",
                "" if math.isnan(baseline) else rounded(baseline),
            ]
            for metric, score, low, high, baseline in table.dropna(subset="score").to_numpy()
        ]
        print(
            title, aligned([["metric", "score", "95% interval", "baseline"], *rows]), "", sep="\n"
        )

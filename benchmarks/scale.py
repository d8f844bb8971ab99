"""Every stage and command on tables of several shapes, beside a plain scikit-learn script.

python -m benchmarks.scale [TABLE ...]
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import PEERS, ROOT, Usage, measure, run, show
from tabstudy.core import yaml12

STAGES = list(yaml12.parse((ROOT / "dvc.yaml").read_text())["stages"])
# Each table, and whether the plain script runs too.
TABLES = dict.fromkeys(["small", "large", "wide", "text"], True)
TABLES |= dict.fromkeys(["medium", "levels", "classes"], False)
COMMANDS = {
    "tabstudy predict": ["../table.csv", "--out", "../ours.csv"],
    "tabstudy evaluate": ["../later.csv"],
    "tabstudy compare": ["HEAD"],
}


class Result(NamedTuple):
    ours: dict[str, Usage]
    auc: float
    plain: dict[str, float]


def study(name: str, folder: Path) -> Result:
    files = [folder / "table.csv", folder / "later.csv"]
    run(ROOT, sys.executable, "-m", "benchmarks.tables", name, *files)
    init = ["tabstudy", "init", "study", "--data", "table.csv", "--target", "y"]
    ours, project = {"tabstudy init": measure(folder, *init)}, folder / "study"
    for stage in STAGES:
        ours[stage] = measure(project, sys.executable, "-m", f"stages.{stage}")
    # Hashing and storing the outputs, as `dvc repro` does between stages.
    ours["DVC"] = measure(project, "dvc", "commit", "--force")
    in_repro = [ours[step] for step in [*STAGES, "DVC"]]
    ours["all stages"] = Usage(
        sum(used.seconds for used in in_repro), max(used.megabytes for used in in_repro), ""
    )
    run(project, "git", "add", "--all")
    run(project, "git", "commit", "--message", "Run")
    for command, arguments in COMMANDS.items():
        ours[command] = measure(project, *command.split(), *arguments)
    plain = {}
    if TABLES[name]:
        whole = measure(folder, sys.executable, PEERS / "plain.py", "table.csv")
        plain = json.loads(whole.printed) | {"megabytes": whole.megabytes}
        plain["all stages"] = whole.seconds - plain["tabstudy predict"]
    auc = json.loads((project / "metrics/evaluate.json").read_text())["test"]["roc_auc"]
    return Result(ours, auc, plain)


def report(name: str, found: Result) -> None:
    rows = [
        [step, used.seconds, used.megabytes, found.plain.get(step, "")]
        for step, used in found.ours.items()
    ]
    rows.append(["test AUC", found.auc, "", found.plain.get("auc", "")])
    rows.append(["plain script's peak MB", "", "", found.plain.get("megabytes", "")])
    show([name, "seconds", "peak MB", "plain script"], *rows)


def main() -> None:
    results = {}
    for name in sys.argv[1:] or TABLES:
        with tempfile.TemporaryDirectory() as scratch:
            results[name] = study(name, Path(scratch))
        report(name, results[name])
    if {"small", "medium", "large"} <= set(results):
        sizes = [results[name].ours for name in ("small", "medium", "large")]
        seconds = {step: [used[step].seconds for used in sizes] for step in sizes[0]}
        show(
            ["ten times the rows", "to 100,000", "to 1,000,000"],
            *([step, middle / low, high / middle] for step, (low, middle, high) in seconds.items()),
        )


if __name__ == "__main__":
    main()

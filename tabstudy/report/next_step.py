"""The last line of a run: where its results are, which depends on how DVC was called."""

import os
from pathlib import Path


def next_step() -> str:
    name = os.environ.get("DVC_EXP_NAME")
    if not name:
        return "Read reports/report.html. To keep these results, run `git add -A` and `git commit`."
    if not Path.cwd().samefile(os.environ.get("DVC_ROOT", ".")):  # --temp, or the queue
        return (
            f"Your workspace is unchanged. `tabstudy compare workspace {name}` judges this "
            f"experiment. `dvc exp apply {name}` puts it and its report in place of the workspace, "
            "so commit any edits first."
        )
    return (
        f"Experiment {name} is now in your workspace. Read reports/report.html, or run `tabstudy "
        "compare HEAD`. Commit to keep it, or go back to the last commit with `git stash` and "
        "`dvc repro`."
    )

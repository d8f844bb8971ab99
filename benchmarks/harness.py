"""Time whole processes, with the fit cache off."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tabstudy.core import yaml12
from tabstudy.core.text import aligned
from tabstudy.project.params_file import render_params

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("BENCHMARK_DATA", ROOT.parent / "shared" / "data"))
PEERS = Path(__file__).parent / "peers"
ENVIRONMENT = os.environ | {
    "TABSTUDY_CACHE": "off",
    "TABSTUDY_JOBS": "2",
    "TABSTUDY_DOWNLOADS": str(DATA / "studies"),
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "GIT_AUTHOR_NAME": "Benchmark",
    "GIT_AUTHOR_EMAIL": "benchmark@example.com",
    "GIT_COMMITTER_NAME": "Benchmark",
    "GIT_COMMITTER_EMAIL": "benchmark@example.com",
}


class Usage(NamedTuple):
    seconds: float
    # The peak of the largest process.
    megabytes: int
    printed: str


# Started from a small process, since a child's peak memory counts what its parent held.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak // 2 ** (20 if sys.platform == "darwin" else 10))
sys.exit(code)
"""


def measure(folder: Path, *command: object, **settings: str) -> Usage:
    done = subprocess.run(
        [sys.executable, "-c", METER, *map(str, command)],
        cwd=folder,
        env=ENVIRONMENT | settings,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    printed, _, reading = done.stdout.rstrip().rpartition("\n")
    seconds, megabytes = reading.split()
    return Usage(float(seconds), int(megabytes), printed)


def run(folder: Path, *command: object, **settings: str) -> tuple[float, str]:
    """The seconds that a command took, and what it printed."""
    used = measure(folder, *command, **settings)
    return used.seconds, used.printed


def stages(folder: Path, *names: str) -> float:
    return sum(run(folder, sys.executable, "-m", f"stages.{name}")[0] for name in names)


def set_params(folder: Path, section: str, **values: object) -> None:
    params = yaml12.parse((folder / "params.yaml").read_text())
    params[section] |= values
    (folder / "params.yaml").write_text(render_params(params))


def show(*rows: Sequence[object]) -> None:
    cells = [
        [f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows
    ]
    print(aligned(cells), end="\n\n", flush=True)

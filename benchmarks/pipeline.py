"""Ingest beside pandas, and each whole study."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import run, set_params, show, stages
from tabstudy.project.studies import study_files

PANDAS = "import pandas; pandas.read_csv('data/raw/big.csv').to_parquet('pandas.parquet')"


def big_tables(rows: int) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    floats = {f"x{at}": rng.normal(size=rows).round(6) for at in range(20)}
    mixed = dict(list(floats.items())[:10])
    mixed |= {f"n{at}": rng.integers(10 ** (2 * at + 1), size=rows) for at in range(4)}
    mixed |= {
        f"c{at}": pd.Series(rng.integers(5**at + 1, size=rows)).map("level {}".format)
        for at in range(5)
    }
    mixed["day"] = np.datetime64("2020-01-01") + rng.integers(2000, size=rows)
    return {"20 floats": pd.DataFrame(floats), "mixed kinds": pd.DataFrame(mixed)}


def ingest(folder: Path) -> None:
    run(folder, "tabstudy", "init", ".", "--study", "breast_cancer")
    set_params(folder, "ingest", source="data/raw/big.csv")
    rows = []
    for name, table in big_tables(1_000_000).items():
        table.to_csv(folder / "data/raw/big.csv", index=False)
        ours = min(stages(folder, "ingest") for _ in range(3))
        theirs = min(run(folder, sys.executable, "-c", PANDAS)[0] for _ in range(3))
        rows.append([name, ours, theirs, ours / theirs])
    show(["ingest 1,000,000 x 20", "ours", "pandas", "ours over pandas"], *rows)


def studies(folder: Path) -> None:
    rows = []
    for name in study_files():
        run(folder, "tabstudy", "init", name, "--study", name)
        rows.append([name, *(run(folder / name, "dvc", "repro")[0] for _ in range(2))])
    show(["study", "first dvc repro", "second"], *rows)


if __name__ == "__main__":
    for work in (ingest, studies):
        with tempfile.TemporaryDirectory() as scratch:
            work(Path(scratch))

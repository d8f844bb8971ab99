"""The frame around every stage script."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import pandas as pd

from tabstudy.core import yaml12
from tabstudy.core.errors import plain_output
from tabstudy.core.files import keep_folder, prepared, write_csv
from tabstudy.core.pin import check_pin
from tabstudy.core.workers import use_one_thread


def run_stage(main: Callable[[], None]) -> None:
    gc.freeze()  # the collector would walk the imported libraries at each pass and at exit
    use_one_thread()
    with plain_output():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        check_pin()
        main()


def nothing_to_do(stage: str) -> NoReturn:
    """End a supervised stage in a study without a target. DVC needs its outputs all the same."""
    declared = yaml12.parse(Path("dvc.yaml").read_text(encoding="utf-8"))["stages"][stage]
    for entry in [
        entry for kind in ("outs", "metrics", "plots") for entry in declared.get(kind, [])
    ]:
        ((name, options),) = (
            entry.items() if isinstance(entry, dict) else [(entry, dict[str, str]())]
        )
        if not Path(name).suffix:
            keep_folder(name)
        elif "x" in options:
            write_csv(name, pd.DataFrame(columns=[options["x"], options["y"]]))
        else:
            prepared(name).write_bytes(b"{}\n" if name.endswith(".json") else b"")
    print(f"There is no target, so {stage} has nothing to do.")
    sys.exit()

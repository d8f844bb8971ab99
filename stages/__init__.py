"""One short script for each stage of dvc.yaml. This file runs before any of their imports."""

import os
import signal
import sys
from importlib.metadata import distributions


def _stop(*_: object) -> None:
    os.write(2, b"Interrupted.\n")
    os._exit(130)


if sys.argv[0] == "-m":
    # Ctrl-C inside another library's import would end in its traceback. `run_stage` undoes this.
    signal.signal(signal.SIGINT, _stop)
    if not any(distributions(name="tabstudy")):
        sys.exit(
            f"tabstudy is not installed in {sys.executable}, the `python` that DVC found.\n"
            "Activate the study's environment (`source ENV/bin/activate`; on Windows "
            "`ENV\\Scripts\\activate`), where ENV is its folder, such as ../.venv. Or make one "
            "and run `pip install -r requirements.txt`."
        )

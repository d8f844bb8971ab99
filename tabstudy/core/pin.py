"""Tie a project to the tabstudy that made it, through a line of its requirements.txt."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path

from tabstudy.core.errors import StudyError

REQUIREMENTS_FILE = Path("requirements.txt")
PIN_LINE = re.compile(r"^tabstudy\s*(?:==|@)\s*\S+", re.MULTILINE)


def installed_pin() -> str:
    """The requirement that installs this very tabstudy: its git commit, else its version."""
    installed = distribution("tabstudy")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"tabstudy @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"tabstudy=={installed.version}"


def _release(pin: str) -> str:
    """The commit or version alone, since a mirror of the repository holds the same code."""
    return re.split("@|==", pin)[-1].strip()


def check_pin() -> None:
    """tabstudy's own checkout has no pin: there DVC tracks the library's files."""
    pinned = PIN_LINE.search(REQUIREMENTS_FILE.read_text(encoding="utf-8"))
    if pinned and _release(pinned[0]) != _release(installed := installed_pin()):
        raise StudyError(
            f"This project pins `{pinned[0]}`, but `{installed}` is installed. Run "
            "`pip install -r requirements.txt` to reproduce it as it is, or `tabstudy upgrade` "
            "to move it to the installed version."
        )

"""Run git and DVC."""

import shutil
import subprocess
import sys

from tabstudy.core.errors import StudyError


def _run(name: str, command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise StudyError(f"`{name}` failed: {done.stderr.strip() or done.stdout.strip()}")
    return done.stdout.strip()


def git(*arguments: str) -> str:
    if not shutil.which("git"):
        raise StudyError("A study is a git repository. Install git and try again.")
    return _run(f"git {arguments[0]}", ["git", *arguments])


def dvc(*arguments: str) -> str:
    return _run(f"dvc {arguments[0]}", [sys.executable, "-m", "dvc", *arguments])


def require_identity() -> None:
    try:
        git("var", "GIT_COMMITTER_IDENT")
    except StudyError as error:
        raise StudyError(
            "git does not know who you are, and a study starts with a commit. Run these first:\n"
            '  git config --global user.name "Your Name"\n'
            "  git config --global user.email you@example.com"
        ) from error

"""Errors that the user can mend. They end a run with one message and no traceback."""

import errno
import io
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from tabstudy.core.text import listing


class StudyError(Exception):
    """A mistake in the params or the data. The message names the cause and the remedy."""


def params_error(key: str, problem: str) -> StudyError:
    return StudyError(f"params.yaml: {key}: {problem}")


def closest(name: object, choices: Iterable[object]) -> str | None:
    by_folded = {str(choice).casefold(): str(choice) for choice in choices}
    close = get_close_matches(str(name).casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def suggest(name: object, choices: Iterable[object]) -> str:
    """Name the closest choice or, where none is close, list them."""
    listed = list(dict.fromkeys(choices))
    close = closest(name, listed)
    return f"Choose from {listing(listed)}." if close is None else f"Did you mean {close!r}?"


def require_columns(
    key: str, names: Iterable[str], columns: Iterable[str], table: str = "the table"
) -> None:
    present = dict.fromkeys(columns)
    for name in names:
        if name not in present:
            raise params_error(key, f"no column {name!r} in {table}. {suggest(name, present)}")


def first_line(error: BaseException) -> str:
    """Describe another library's exception in one line."""
    return f"{type(error).__name__}: {next(iter(str(error).strip().splitlines()), '')}"


@contextmanager
def plain_output() -> Iterator[None]:
    """Show no warnings, and end with a message alone. Only a bug keeps its traceback."""
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot show every column's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except StudyError as error:
        sys.exit(str(error))
    except OSError as error:
        if error.errno == errno.ENOSPC:
            sys.exit("The disk is full. Free some space and run again.")
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"{place}{error.strerror or error}")
    except MemoryError:
        sys.exit("Out of memory. Set TABSTUDY_JOBS=1, or use fewer rows, columns or candidates.")
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)

"""Find the table that `ingest.source` names: a tracked file, a download or a function."""

import hashlib
import os
import re
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

import pandas as pd

from tabstudy.core.errors import StudyError, first_line, params_error, suggest
from tabstudy.objects.imports import parameters, resolve

RAW = Path("data/raw")
FILE_ENDING = re.compile(r"\.(csv|tsv|txt|data?|gz|zip|xls[xmb]?|ods|parquet|(nd)?jsonl?)$", re.I)
TIMEOUT_SECONDS = 30


def is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def is_function(source: str) -> bool:
    return all(part.isidentifier() for part in source.split(".")) and not FILE_ENDING.search(source)


def tracked_file(source: str, key: str) -> Path:
    """Refuse a file whose edits DVC would miss, since the results would silently go stale."""
    whole = Path(os.path.normpath(Path(source).absolute()))
    path = whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole
    # The file itself may be a link, which is how DVC can check it out.
    inside = RAW in path.parents
    if not inside or path.parent.resolve() != RAW.resolve() / path.parent.relative_to(RAW):
        raise params_error(
            key,
            f"{source} is outside {RAW} or behind a linked folder, where DVC cannot see it "
            f"change. Copy it to {RAW / path.name} and name that.",
        )
    if not path.is_file():
        if path.with_name(f"{path.name}.dvc").exists():
            raise params_error(key, f"{source} is not here yet. Run `dvc pull`.")
        files = [file.as_posix() for file in sorted(RAW.rglob("[!.]*")) if file.suffix != ".dvc"]
        raise params_error(key, f"no file {source}. {suggest(source, files) if files else ''}")
    return path


def download(url: str, sha256: str | None) -> Path:
    import pooch  # slow to import, and most sources are local

    if not sha256:
        raise params_error(
            "ingest.sha256", "a URL needs its file's SHA-256, to prove it unchanged."
        )
    name = PurePosixPath(unquote(urlsplit(url).path)).name or "download"
    chosen = os.environ.get("TABSTUDY_DOWNLOADS")
    own = pooch.os_cache("tabstudy") / hashlib.sha256(url.encode()).hexdigest()[:16]
    path = Path(chosen or own) / name
    # pooch would replace a file that differs, and the user's folder may hold the only copy.
    if chosen and path.exists() and (found := pooch.file_hash(path)) != sha256.lower():
        raise params_error("ingest.sha256", f"{path} has the SHA-256 {found}, not {sha256}.")
    pooch.get_logger().setLevel("ERROR")
    store = pooch.create(
        path.parent, "", registry={name: sha256.lower()}, urls={name: url}, retry_if_failed=2
    )
    try:
        return Path(store.fetch(name, downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)))
    except ValueError as error:
        raise params_error(
            "ingest.sha256", f"the file at {url} is cut off or has changed. {error}"
        ) from error
    except OSError as error:
        raise StudyError(
            f"Cannot download {url} ({type(error).__name__}). Check the address and the network, "
            f"or save {name} in a folder and set TABSTUDY_DOWNLOADS to that folder."
        ) from error


def call_function(path: str, arguments: dict[str, Any]) -> pd.DataFrame:
    """The function returns a data frame, a pair (X, y) or one of scikit-learn's data sets."""
    function = resolve(path, "ingest.source")
    try:
        framed = {"as_frame": True} if "as_frame" in parameters(function) else {}
        found = function(**(framed | arguments))
    except Exception as error:  # the function may be the user's own
        raise params_error("ingest.source", f"{path} failed ({first_line(error)}).") from error
    if isinstance(found, pd.DataFrame):
        return found
    if isinstance(found, tuple) and len(found) == 2:
        features = pd.DataFrame(found[0])
        if not isinstance(found[0], pd.DataFrame):
            features.columns = [f"column_{at + 1}" for at in range(features.shape[1])]
        return features.assign(target=list(found[1]))
    if isinstance(table := getattr(found, "frame", None), pd.DataFrame):
        if "target_names" in found and pd.api.types.is_integer_dtype(table.get("target")):
            table["target"] = [found.target_names[code] for code in table["target"]]
        return table
    raise params_error("ingest.source", f"{path} returned {type(found).__name__}, not a table.")

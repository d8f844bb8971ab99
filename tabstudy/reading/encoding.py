"""Bytes to text."""

import math

import charset_normalizer

from tabstudy.core.errors import StudyError, params_error

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and its encoding."""
    try:
        if encoding:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, UnicodeError) as error:
        raise params_error("ingest.encoding", f"{error}.") from error
    # A table looks messy to a test made for prose, so take the first encoding that decodes it.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda found: ENCODINGS.index(found.encoding), default=None)
    if match is None or "\0" in (text := str(match))[:1000]:
        raise StudyError(
            "this is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook or Parquet. "
            "If it is text, name its encoding in ingest.encoding."
        )
    return text.removeprefix("\ufeff"), match.encoding


def to_utf8(data: bytes, encoding: str | None) -> bytes:
    text, _ = decode(data, encoding)
    return data if len(text) == len(data) and text.isascii() else text.encode()

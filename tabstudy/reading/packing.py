"""Open a file as a stream of the bytes that it holds, whether plain, in gzip or in a zip."""

import gzip
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from tabstudy.core.errors import StudyError
from tabstudy.core.text import listing
from tabstudy.reading.limits import check_size

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}


def first_bytes(stream: IO[bytes], count: int = 4096) -> bytes:
    start = stream.read(count)
    stream.seek(0)
    return start


@contextmanager
def unpacked(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    """A workbook is a zip too, and is left as it is."""
    with ExitStack() as stack:
        stream: Any = stack.enter_context(path.open("rb"))
        if first_bytes(stream).startswith(GZIP):
            stream = stack.enter_context(gzip.open(stream))
        if first_bytes(stream).startswith(ZIP):
            archive = zipfile.ZipFile(stream)
            if WORKBOOK_PARTS & set(archive.namelist()):
                check_size(sum(part.file_size for part in archive.infolist()))
                stream.seek(0)
            else:
                stream = stack.enter_context(_open_member(archive, member))
        yield stream


def _open_member(archive: zipfile.ZipFile, chosen: str | None) -> IO[bytes]:
    files = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not Path(name).name.lower().startswith((".", "readme"))
    ]
    if len(files) != 1 and chosen not in files:
        raise StudyError(f"the zip holds {listing(files)}. Name the table in ingest.sheet.")
    try:
        return archive.open(chosen if chosen in files else files[0])
    except RuntimeError as error:
        raise StudyError("the zip is encrypted or packed in a rare way. Unpack it.") from error


def read_whole(stream: IO[bytes]) -> bytes:
    """Measured first and with nothing kept, since a small file can unpack to any size."""
    while stream.read(2**20):
        check_size(stream.tell())
    stream.seek(0)
    return stream.read()

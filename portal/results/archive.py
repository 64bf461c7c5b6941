"""Zips files as they are being sent, in little memory and with no temporary file."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

CHUNK = 1 << 20


class _Outbox(io.RawIOBase):
    """Cannot seek, so zipfile never goes back to what has been sent."""

    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, data: Any) -> int:
        self.waiting += data
        return len(data)

    def take(self) -> bytes:
        taken, self.waiting = bytes(self.waiting), bytearray()
        return taken


def zipped(paths: Iterable[Path]) -> Iterator[bytes]:
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w") as archive:
        for path in paths:
            entry = zipfile.ZipInfo.from_file(path, path.name)
            entry.compress_type = zipfile.ZIP_DEFLATED
            # Numbers pack almost as well at the fastest level. Python 3.13 is the first with a public name.
            entry._compresslevel = 1  # type: ignore[attr-defined]
            with path.open("rb") as source, archive.open(entry, "w") as target:
                while chunk := source.read(CHUNK):
                    target.write(chunk)
                    yield outbox.take()
    yield outbox.take()

"""How much data one upload may hold."""

import os
from dataclasses import dataclass, field
from typing import Any

from analysis.errors import InputError


def _setting(variable: str, default: int) -> Any:
    def value() -> int:
        text = os.environ.get(variable, "").strip() or str(default)
        if not text.isdecimal() or int(text) == 0:
            raise InputError(f"{variable} must be a whole number above 0, not {text!r}.")
        return int(text)

    return field(default_factory=value)


@dataclass(frozen=True)
class Limits:
    """A limit that is not given comes from the environment, else from its default."""

    upload_bytes: int = _setting("CONCOLOR_MAX_UPLOAD_BYTES", 2 * 10**9)
    unpacked_bytes: int = _setting("CONCOLOR_MAX_UNPACKED_BYTES", 4 * 10**9)
    cells: int = _setting("CONCOLOR_MAX_CELLS", 200 * 10**6)

    def check_upload(self, size: int) -> None:
        if size > self.upload_bytes:
            raise InputError(
                f"The upload is larger than the limit of {in_words(self.upload_bytes)}. "
                "Compress it with gzip, or have CONCOLOR_MAX_UPLOAD_BYTES raised."
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked_bytes:
            raise InputError(
                f"The upload unpacks to more than the limit of {in_words(self.unpacked_bytes)}. "
                "Upload a part of it, or have CONCOLOR_MAX_UNPACKED_BYTES raised."
            )

    def check_cells(self, rows: int, columns: int) -> None:
        if rows * columns > self.cells:
            raise InputError(
                f"{rows:,} rows by {columns:,} columns is more than the limit of {self.cells:,} cells. "
                "Upload a part of the table, or have CONCOLOR_MAX_CELLS raised."
            )


def in_words(size: int) -> str:
    for unit, step in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= step:
            return f"{size / step:.4g} {unit}"
    return f"{size} bytes"

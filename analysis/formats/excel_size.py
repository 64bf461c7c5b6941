"""Measures a workbook before it is loaded: two far-flung cells would claim all the cells between them."""

import re
import string
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import IO

from analysis.errors import InputError
from analysis.formats.upload import BLOCK_BYTES, File, Upload

# A sheet is held in memory whole, at many times the cost of text.
MOST_CELLS = 25_000_000
MOST_BYTES = 1_500_000_000
_LETTERS, _DIGITS = string.ascii_letters.encode(), string.digits.encode()
_FILLED_CELL = re.compile(rb"""r(?<=\sr)\s*+=\s*+["']([A-Za-z]++\d++)["'][^>/]*+>""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^>]*>\s*<[\w:]*v>(\d{1,9})""")


def check_size(file: File, upload: Upload) -> None:
    with zipfile.ZipFile(file.path) as archive:
        names = archive.namelist()
        if "xl/workbook.xml" not in names:
            raise InputError(
                f"{file.name} is an office document, but no .xlsx workbook. Save the table as .xlsx or CSV."
            )
        _spend(file, upload, sum(entry.file_size for entry in archive.infolist()))
        lengths = [0]
        for block in _blocks(archive, "xl/sharedStrings.xml"):
            rest, *texts = map(len, re.split(rb"<(?:\w+:)?si\b", block))
            lengths[-1] += rest
            lengths += texts
        for name in names:
            if name.startswith("xl/") and name.endswith(".xml") and "sharedStrings" not in name:
                _check_sheet(file, upload, _blocks(archive, name), lengths[1:])


def _check_sheet(file: File, upload: Upload, blocks: Iterator[bytes], shared_lengths: list[int]) -> None:
    height = width = unnumbered = text = 0
    for block in blocks:
        if cells := b" ".join(_FILLED_CELL.findall(block)):
            height = max(height, *(int(row[:12]) for row in set(cells.translate(None, _LETTERS).split())))
            width = max(width, *map(_column_number, set(cells.translate(None, _DIGITS).split())))
        if b"<c>" in block or b"<c t" in block:  # a cell need not say where it is
            rows = block.split(b"<row")
            unnumbered += len(rows) - 1
            width = max(width, *(row.count(b"<c") for row in rows[1:] or rows))
        uses = Counter(map(int, _SHARED_TEXT.findall(block)))
        text += sum(shared_lengths[i] * count for i, count in uses.items() if i < len(shared_lengths))
        height = max(height, unnumbered)
        upload.limits.check_cells(height, width)
        if height * width > MOST_CELLS:
            raise InputError(f"{file.name} has a sheet of over {MOST_CELLS:,} cells. Save it as CSV.")
    _spend(file, upload, text)


def _spend(file: File, upload: Upload, size: int) -> None:
    upload.spend(size)
    if size > MOST_BYTES:
        raise InputError(f"{file.name} is too large to open as a workbook. Save the sheet as CSV.")


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    if name in archive.NameToInfo:
        with archive.open(name) as part:
            while block := part.read(BLOCK_BYTES):
                yield block + _rest_of_cell(part)


def _rest_of_cell(part: IO[bytes]) -> bytes:
    """Reads on to the end of a cell, so that none is cut in two."""
    rest = b""
    while not rest.endswith(b"c>") and len(rest) < 1000 and (more := part.read(1)):
        rest += more
    return rest


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters.upper()[:8])))

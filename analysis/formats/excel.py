"""Reading Excel workbooks. A sheet is turned into a table of text, and then read like any other."""

import csv
import datetime
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from analysis.errors import InputError
from analysis.formats.report import ReadError, listed, quoted
from analysis.formats.table import Table
from analysis.formats.upload import BLOCK_BYTES, DAMAGED, File, Upload

# A sheet is held in memory whole, at many times the cost of text.
MOST_CELLS = 25_000_000
MOST_BYTES = 1_500_000_000
_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)(\d+)["'][^>/]*>""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^>]*>\s*<[\w:]*v>(\d{1,9})""")


def is_workbook(file: File) -> bool:
    return file.start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


class Workbook:
    def __init__(self, file: File, upload: Upload) -> None:
        import python_calamine as calamine

        self.name, self._upload = file.name, upload
        with self._refusing_damage(), file.path.open("rb") as stream:
            if file.start.startswith(b"PK"):
                self._check_size(file)
            self._book = calamine.CalamineWorkbook.from_filelike(stream)
        sheets = [s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        self.sheets = [sheet.name for sheet in sheets]
        if not sheets:
            raise InputError(f"{self.name} has no sheet of cells.")

    def find(self, wanted: str) -> str:
        """A sheet's name, given that name in any letter case, or its number."""
        names = {str(number): name for number, name in enumerate(self.sheets, 1)}
        names |= {name.strip().lower(): name for name in self.sheets}
        if wanted.strip().lower() not in names:
            sheets = listed(self.sheets, 20)
            raise ReadError(f"{self.name} has no sheet {quoted(wanted)}. It has {sheets}.", "sheet")
        return names[wanted.strip().lower()]

    def table(self, name: str) -> Table:
        with self._refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        path = self._upload.new_path()
        with path.open("w", encoding="utf-8", newline="") as text:
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_shown, row) for row in rows)
        return Table(f"{self.name}, sheet {quoted(name)}", path, len(rows), from_workbook=True)

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        from python_calamine import CalamineError

        try:
            yield
        except InputError:
            raise
        except BaseException as error:
            # A panic in the Rust reader arrives as a class that cannot be imported.
            known = (CalamineError, *DAMAGED, OSError, RuntimeError, ValueError, OverflowError)
            if not isinstance(error, known) and type(error).__name__ != "PanicException":
                raise
            raise InputError(
                f"{self.name} is damaged, locked with a password, or not an Excel workbook. "
                "Save it again as .xlsx or CSV."
            ) from None

    def _check_size(self, file: File) -> None:
        """Measures the sheets before they are loaded: two far-flung cells would claim all between them."""
        with zipfile.ZipFile(file.path) as archive:
            names = archive.namelist()
            if "xl/workbook.xml" not in names:
                raise InputError(
                    f"{self.name} is an office document, but no .xlsx workbook. "
                    "Save the table as .xlsx or CSV."
                )
            self._spend(sum(entry.file_size for entry in archive.infolist()))
            lengths = [0]
            for block in _blocks(archive, "xl/sharedStrings.xml"):
                rest, *texts = map(len, re.split(rb"<(?:\w+:)?si\b", block))
                lengths[-1] += rest
                lengths += texts
            for name in names:
                if name.startswith("xl/") and name.endswith(".xml") and "sharedStrings" not in name:
                    self._check_sheet(_blocks(archive, name), lengths[1:])

    def _check_sheet(self, blocks: Iterator[bytes], shared_lengths: list[int]) -> None:
        height = width = unnumbered = text = 0
        for block in blocks:
            if cells := _FILLED_CELL.findall(block):
                height = max(height, *(int(row[:12]) for row in {row for _, row in cells}))
                width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            if b"<c>" in block or b"<c t" in block:  # a cell need not say where it is
                rows = block.split(b"<row")
                unnumbered += len(rows) - 1
                width = max(width, *(row.count(b"<c") for row in rows[1:] or rows))
            uses = Counter(map(int, _SHARED_TEXT.findall(block)))
            text += sum(shared_lengths[i] * count for i, count in uses.items() if i < len(shared_lengths))
            height = max(height, unnumbered)
            self._upload.limits.check_cells(height, width)
            if height * width > MOST_CELLS:
                raise InputError(f"{self.name} has a sheet of over {MOST_CELLS:,} cells. Save it as CSV.")
        self._spend(text)

    def _spend(self, size: int) -> None:
        self._upload.spend(size)
        if size > MOST_BYTES:
            raise InputError(f"{self.name} is too large to open as a workbook. Save the sheet as CSV.")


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


def _shown(cell: Any) -> Any:
    """A cell as Excel shows it, with every digit."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date()
    return getattr(cell, "value", cell)  # an error, such as #DIV/0!

"""Reads an Excel workbook, by turning a sheet into a table of text."""

import datetime
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from pydantic_core import to_json

from analysis.errors import InputError
from analysis.formats.excel_size import check_size
from analysis.formats.report import ReadError
from analysis.formats.table import Table
from analysis.formats.upload import DAMAGED, File, Upload
from analysis.wording import listed, quoted

_NEEDS_QUOTES = re.compile(r'["\t\r\n]')


def is_workbook(file: File) -> bool:
    return file.start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


class Workbook:
    def __init__(self, file: File, upload: Upload) -> None:
        import python_calamine as calamine

        self.name, self._upload = file.name, upload
        with self._refusing_damage(), file.path.open("rb") as stream:
            if file.start.startswith(b"PK"):
                check_size(file, upload)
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
            _write_rows(text, rows)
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


def _write_rows(text: IO[str], rows: list[list[Any]]) -> None:
    """Most rows end in a run of numbers, which is written at once."""
    middle = rows[len(rows) // 2] if rows else []
    labels = max((at for at, cell in enumerate(middle, 1) if cell and type(cell) is not float), default=1)
    for row in rows:
        numbers = _plain_numbers(row[labels:])
        cells = [*map(_shown, row[:labels]), numbers] if numbers else map(_shown, row)
        text.write("\t".join(cells) + "\n")


def _plain_numbers(cells: list[Any]) -> str | None:
    """As `_shown` has them, if all are blank or numbers with no exponent. JSON spells them quickest."""
    spelled = to_json(cells, fallback=str)[1:-1].replace(b'""', b"") + b","
    if not cells or spelled.translate(None, b"-0123456789.,") or b"0.0000" in spelled or b"-0.0," in spelled:
        return None
    return spelled.replace(b".0,", b",").replace(b",", b"\t")[:-1].decode()


def _shown(cell: Any) -> str:
    """A cell as Excel shows it, with every digit, and in quotes where a table of text needs them."""
    if type(cell) is float:
        return str(int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell)
    if isinstance(cell, str) and _NEEDS_QUOTES.search(cell):
        return '"' + cell.replace('"', '""').replace("\r\n", "\n").replace("\r", "\n") + '"'
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(getattr(cell, "value", cell))  # an error, such as #DIV/0!

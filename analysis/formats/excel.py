"""Excel workbooks.

A sheet is read by turning it into a table of text. Its XML is written here, because the usual libraries round
numbers to 16 digits and take seconds for a genome.
"""

import csv
import datetime
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.formats.excel_size import check_size
from analysis.formats.report import ReadError
from analysis.formats.table import Table
from analysis.formats.upload import DAMAGED, File, Upload
from analysis.formats.writing import Labelled, blocks_of, heading_rows, plain_margins
from analysis.wording import listed, quoted

SAMPLE_SHEET = "Sample sheet"
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_576, 16_384, 32_767
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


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


def write_xlsx(dataset: Dataset, path: Path) -> None:
    left, top = plain_margins(dataset)
    if dataset.shape[0] + len(top) >= _MOST_ROWS or dataset.shape[1] + len(left) > _MOST_COLUMNS:
        raise InputError(
            f"An Excel sheet holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns. Write a .tsv."
        )
    sheets = {"Values": chain(_text_rows(heading_rows(dataset, left, top)), _gene_rows(dataset, left))}
    if described := dataset.arrays.annotations:
        rows = zip(dataset.arrays.ids, *described.values(), strict=True)
        sheets[SAMPLE_SHEET] = chain(_text_rows([["Array", *described]]), _text_rows(rows))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in _packaging(list(sheets)).items():
            archive.writestr(name, xml)
        for number, pieces in enumerate(sheets.values(), 1):
            large = dataset.values.size > 30_000_000
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w", force_zip64=large) as part:
                for piece in chain([f"<worksheet {_MAIN}><sheetData>"], pieces, ["</sheetData></worksheet>"]):
                    part.write(piece.encode())


def _text_cell(text: str) -> str:
    coded = _NEEDS_CODE.sub(lambda match: f"_x{ord(match[0]):04X}_", text[:_LONGEST_TEXT])
    return f'<c t="inlineStr"><is><t xml:space="preserve">{escape(coded)}</t></is></c>' if text else "<c/>"


def _text_rows(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    return (f"<row>{''.join(map(_text_cell, row))}</row>" for row in rows)


def _gene_rows(dataset: Dataset, left: Labelled) -> Iterator[str]:
    for rows, numbers in blocks_of(dataset.values):
        lines = numbers.write_csv(include_header=False, null_value="").splitlines()
        labels = zip(*(cells[rows] for _, cells in left), strict=True)
        xml = "".join(
            f"<row>{''.join(map(_text_cell, texts))}<c><v>{line.replace(',', '</v></c><c><v>')}</v></c></row>"
            for texts, line in zip(labels, lines, strict=True)
        )
        yield xml.replace("<c><v></v></c>", "<c/>")


def _packaging(names: list[str]) -> dict[str, str]:
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    parts = {number: f"worksheets/sheet{number}.xml" for number in range(1, len(names) + 1)}
    types = "".join(
        f'<Override PartName="/xl/{p}" ContentType="{kind}.worksheet+xml"/>' for p in parts.values()
    )
    tabs = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(names, 1))
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/>{types}</Types>'
        ),
        "_rels/.rels": _links("officeDocument", {1: "xl/workbook.xml"}),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>{tabs}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _links("worksheet", parts),
    }


def _links(kind: str, parts: dict[int, str]) -> str:
    links = (f'<Relationship Id="rId{n}" Type="{_RELATIONS}/{kind}" Target="{p}"/>' for n, p in parts.items())
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'

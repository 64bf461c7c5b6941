"""Reading sheets and gene lists, through the same tables as matrices."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from analysis.errors import InputError
from analysis.formats import geo
from analysis.formats.body import fitted, is_remark
from analysis.formats.cells import as_typed, distinct_names
from analysis.formats.cls import is_cls, parse_cls
from analysis.formats.excel import Workbook, is_workbook
from analysis.formats.layout import commented_header, lacks_first_heading
from analysis.formats.options import ReadOptions
from analysis.formats.table import START, Table, find_header, open_text
from analysis.formats.text import as_utf8
from analysis.formats.upload import File, Upload
from analysis.limits import Limits, in_words
from analysis.sheets.sheet import Sheet

# Text is held as Python strings, at many times the cost of numbers.
MOST_CELLS = 20_000_000
MOST_BYTES = 500_000_000
_LIST_HEADING = re.compile(
    r"(?i)((ensembl|entrez|external|hgnc|hugo|mgi)[ _.]?)?"
    r"((gene|probe|probe.?set)s?([ _.]?(id|name|symbol|list)s?)?|id|symbol)|y?orf|name|x"
)
# What stands around the genes in a vector of R's or a list of Python's, and before each in a numbered list.
_AROUND_GENES = re.compile(
    r"""\A\s*(c\(|\[)(?=["'])|(?<=["'])[)\]]\s*\Z|^("\d+"|\d+[.)]) +(?=\S)""", re.MULTILINE
)
_WITH_MARK = r"[A-Za-z]+\d+[,;]\d\d?(?![\w.])"  # yeast's ARG5,6 and Arabidopsis's CYCD3;1
_GENE = re.compile(rf"{_WITH_MARK}|[^\s,;]+")
_IN_QUOTES = re.compile(r"^'(.+)'$")


def read_sheet(path: str | Path, sheet: str | None = None, limits: Limits | None = None) -> Sheet:
    """Reads delimited text, an Excel sheet, a CLS file, a GEO platform, or a series matrix's samples."""
    with _opened(path, limits) as (file, upload):
        if is_cls(file):
            return cls_sheet(file, upload)
        return table_sheet(_table(file, upload, sheet), upload.limits)


def read_gene_list(path: str | Path, limits: Limits | None = None) -> list[str]:
    """The distinct genes of a file, in order: one a line, the first column of a table, or all on one line."""
    with _opened(path, limits) as (file, upload):
        table = _table(file, upload, None)
        _check_size(table, 1, upload.limits)
        if table.from_workbook:
            return _genes([record.cells for record in table.records()], table.name)
        return parse_gene_list(table.path.read_text(encoding="utf-8"), table.name)


def parse_gene_list(text: str, name: str = "The list") -> list[str]:
    """The same for pasted text, where commas, semicolons and spaces also part genes."""
    lines = [line for line in _AROUND_GENES.sub("", text.lstrip("\ufeff")).splitlines() if line.strip()]
    lines = [line for line in lines if not line.lstrip().startswith("#")]
    mark = next((mark for mark in "\t;," if _parts_cells(mark, lines)), None)
    if mark is None and lines and _LIST_HEADING.fullmatch(lines[0].strip(' "')):
        lines = lines[1:]
    return _genes([line.split(mark) for line in lines], name, tabbed=mark == "\t")


def _parts_cells(mark: str, lines: list[str]) -> bool:
    """A mark in every line makes a table. In only some, it may belong to a gene's name."""
    marked = [line for line in lines if mark in line]
    return len(marked) == len(lines) > 1 or any(
        mark in re.sub(rf"\b{_WITH_MARK}", "", line) for line in marked
    )


def _genes(rows: list[list[str]], name: str, tabbed: bool = True) -> list[str]:
    rows = [[cell.strip().strip('"').strip() for cell in row] for row in rows]
    headed = [i for i, cell in enumerate(rows[0]) if _LIST_HEADING.fullmatch(cell)] if len(rows) > 1 else []
    # A table has a heading, or numbers or descriptions beside its genes. Anything else is all genes.
    beside = [cell for row in rows[:50] for cell in row[1:] if cell]
    described = any(re.fullmatch(r"-?\d*\.\d+(e-?\d+)?|.* .*|[a-z]+", cell) for cell in beside)
    if headed or (len(rows) > 1 and (tabbed or described)):
        index = headed[0] if headed else 0
        names = [row[index] for row in rows[bool(headed) or not rows[0][0] :] if len(row) > index]
    else:
        names = [word for row in rows for cell in row for word in _GENE.findall(cell)]
    genes = as_typed(pl.Series([_IN_QUOTES.sub(r"\1", gene) for gene in names if gene], dtype=pl.String))
    if genes.is_empty():
        raise InputError(f"{name} holds no genes.")
    return genes.unique(maintain_order=True).to_list()


def cls_sheet(file: File, upload: Upload) -> Sheet:
    table = Table(file.name, *as_utf8(file, upload))
    _check_size(table, 1, upload.limits)
    columns = parse_cls(file.name, table.path.read_text(encoding="utf-8"))
    return Sheet(columns=tuple(columns), rows=tuple(zip(*columns.values(), strict=True)), by_position=True)


def table_sheet(table: Table, limits: Limits) -> Sheet:
    if table.is_geo and not geo.is_platform(table):
        samples = [cell for cell in table.head[0].cells if cell.startswith("GSM")]
        return _sheet(table, {"sample": samples, **geo.sample_annotations(table, samples)})
    # cBioPortal describes its columns in comments, and then gives the header.
    headed = table.is_geo or table.head[0].cells[0].endswith("_ID")
    header = (None if headed else commented_header(table)) or find_header(table)
    names = [cell.strip() for cell in header.cells]
    _check_size(table, len(names), limits)
    records = [record for record in table.records(header) if not is_remark(record, len(names))]
    if records and lacks_first_heading(names, [record.cells for record in records[:50]]):
        names = ["", *names]
    # People leave the last cells of a row out when there is nothing to say.
    rows = [fitted(table, record, names, pad=True) for record in records]
    columns = [
        (i, cells)
        for i, cells in enumerate(zip(*rows, strict=True))
        if names[i] or any(map(str.strip, cells))
    ]
    keys = distinct_names(" ".join(names[i].split("\n")) or f"Column {i + 1}" for i, _ in columns)
    return _sheet(table, {key: list(cells) for key, (_, cells) in zip(keys, columns, strict=True)})


def unheaded_rows(table: Table, limits: Limits) -> list[list[str]]:
    """The rows of a table without a header, filled out to the longest."""
    _check_size(table, 1, limits)
    records = table.records([START, *table.preamble][-1])
    rows = [record.cells for record in records if not is_remark(record, 2)]
    width = max(map(len, rows), default=0)
    _check_size(table, width, limits)
    return [[*map(str.strip, row), *[""] * (width - len(row))] for row in rows]


def _sheet(table: Table, columns: dict[str, list[str]]) -> Sheet:
    if not any(columns.values()):
        raise InputError(f"{table.name} has a header, but no rows under it.")
    tidied = (_tidy(table, pl.Series([name, *cells])) for name, cells in columns.items())
    names, *rows = zip(*tidied, strict=True)
    return Sheet(columns=tuple(distinct_names(names)), rows=tuple(rows))


def _tidy(table: Table, column: pl.Series) -> list[str]:
    """Cells that look alike become alike, so that no group is split by an unseen difference."""
    column = column.str.normalize("NFC").str.replace_all("\xa0", " ").str.strip_chars()
    if table.separator == ";" and column[1:].str.contains(r"^(?:-?\d+(?:,\d+)?|NA|)$").all():
        column = column.str.replace(r"^(-?\d+),(\d+)$", "${1}.${2}")  # doses and times with decimal commas
    return (column if table.from_workbook else as_typed(column)).to_list()


def _check_size(table: Table, width: int, limits: Limits) -> None:
    limits.check_cells(table.line_count, width)
    if table.line_count * width > MOST_CELLS or table.path.stat().st_size > MOST_BYTES:
        most = f"{MOST_CELLS:,} cells and {in_words(MOST_BYTES)}"
        raise InputError(f"{table.name} is too large for a sheet or a list, which may have {most}.")


@contextmanager
def _opened(path: str | Path, limits: Limits | None) -> Iterator[tuple[File, Upload]]:
    with TemporaryDirectory(prefix="concolor-") as scratch:
        upload = Upload(Path(scratch), limits or Limits())
        files = upload.files([Path(path)])
        if len(files) > 1:
            raise InputError(f"{Path(path).name} holds {len(files):,} files. Upload the one that is meant.")
        yield files[0], upload


def _table(file: File, upload: Upload, sheet: str | None) -> Table:
    if not is_workbook(file):
        return open_text(file, upload, ReadOptions())
    book = Workbook(file, upload)
    if sheet:
        return book.table(book.find(sheet))
    named = [name for name in book.sheets if re.search(r"(?i)sample|design|meta|pheno|target", name)]
    tables = map(book.table, named + book.sheets)
    return next((table for table in tables if table.line_count > 1), None) or book.table(book.sheets[0])

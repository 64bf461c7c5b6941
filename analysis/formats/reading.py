"""Reading an upload: one matrix, with whatever came along to describe it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from analysis.dataset import Axis, Dataset
from analysis.errors import InputError
from analysis.formats import cdt, geo, per_sample
from analysis.formats.cells import NUMBER_LIKE
from analysis.formats.cls import is_cls
from analysis.formats.excel import Workbook, is_workbook
from analysis.formats.excel_writing import SAMPLE_SHEET
from analysis.formats.foreign import what_else
from analysis.formats.long import widened
from analysis.formats.matrix import Matrix, read_matrix
from analysis.formats.options import ReadOptions
from analysis.formats.recognition import find_layout
from analysis.formats.report import ReadError, Report
from analysis.formats.sample_files import sort_tables
from analysis.formats.scales import infer_scale
from analysis.formats.table import START, Table, open_text
from analysis.formats.upload import File, Upload
from analysis.heatmap import Heatmap
from analysis.limits import Limits
from analysis.sheets import Sheet, attach
from analysis.sheets.reading import cls_sheet, table_sheet
from analysis.tree import Tree
from analysis.wording import listed, quoted

Paths = str | Path | Iterable[str | Path]
_NOT_DATA = re.compile(
    r"(?i)(^|/)(readme|licen[cs]e|md5)[^/]*$|\.(log|md|summary|jtv)$|Log\.(\w+\.)?out$|aux_info/|libParams/"
)


@dataclass(frozen=True, eq=False)
class Reading:
    dataset: Dataset
    heatmap: Heatmap | None  # when a CDT came with its trees or groups
    report: Report
    sheets: list[tuple[str, Sheet]]  # those that came with the matrix, by file name, matched or not


@dataclass
class _Parts:
    """The files of an upload, sorted by what they hold."""

    tables: list[Table] = field(default_factory=list)
    workbooks: list[Workbook] = field(default_factory=list)
    trees: list[Table] = field(default_factory=list)
    sheets: list[tuple[str, Sheet]] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


def read(paths: Paths, **options: Any) -> Dataset:
    """Reads a file, or several that belong together. The options are those of `ReadOptions`."""
    return read_files(paths, ReadOptions.parse(options)).dataset


def read_files(paths: Paths, options: ReadOptions | None = None, limits: Limits | None = None) -> Reading:
    options, report = options or ReadOptions(), Report()
    given = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
    with TemporaryDirectory(prefix="concolor-") as scratch:
        upload = Upload(Path(scratch), limits or Limits())
        try:
            parts = _sort(upload.files(given), upload, options)
            matrix = _read_main(parts, options, upload.limits, report)
        except ReadError as error:
            error.report = report
            raise
        trees = _read_trees(parts.trees, matrix)
    matrix = widened(matrix, upload.limits, report)
    dataset = matrix.dataset()
    if report.transposed:
        dataset, trees = dataset.transposed(), trees[::-1]
        dataset = replace(dataset, genes=replace(dataset.genes, title="ID"))
    for name, sheet in parts.sheets:
        dataset = _annotated(dataset, name, sheet, report)
    dataset = _with_scale(dataset, options, given[0].name, report)
    _note_ids(pl.Series(dataset.genes.ids) if report.transposed else matrix.genes.ids, dataset.arrays, report)
    if parts.unused:
        report.notes.append(f"Files that were not used: {listed(parts.unused)}.")
    finished = any(trees) or any(map(_is_groups, parts.sheets))
    return Reading(dataset, Heatmap(dataset, *trees) if finished else None, report, parts.sheets)


def _sort(files: list[File], upload: Upload, options: ReadOptions) -> _Parts:
    parts = _Parts()
    # RSEM and salmon count each sample twice, by gene and by transcript.
    by_gene = [file.name for file in files if file.name.endswith((".genes.results", ".genes.sf"))]
    twice = {n.replace(".genes.results", ".isoforms.results").replace(".genes.sf", ".sf") for n in by_gene}
    for file in files:
        if is_workbook(file):
            parts.workbooks.append(Workbook(file, upload))
        elif is_cls(file):
            parts.sheets.append((file.name, cls_sheet(file, upload)))
        elif len(files) > 1 and (file.name in twice or what_else(file.start) or _NOT_DATA.search(file.name)):
            parts.unused.append(file.name)
        elif cdt.is_tree(table := open_text(file, upload, options)):
            parts.trees.append(table)
        elif len(files) > 1 and (geo.is_platform(table) or table.head[0].cells[1:] == ["GROUP"]):
            parts.sheets.append((file.name, table_sheet(table, upload.limits)))
        else:
            parts.tables.append(table)
    if parts.tables or parts.workbooks:
        return parts
    if parts.trees:
        raise InputError(
            f"{parts.trees[0].name} is a tree (GTR or ATR). Upload it together with its CDT file."
        )
    if parts.sheets:
        raise InputError(
            f"{parts.sheets[0][0]} only labels samples or genes. Upload it together with its matrix."
        )
    file = next((file for file in files if what_else(file.start)), files[0])
    raise InputError(f"{file.name} is {what_else(file.start) or 'no table of values.'}")


def _read_main(parts: _Parts, options: ReadOptions, limits: Limits, report: Report) -> Matrix:
    """Reads the matrix, and moves the other tables to the sheets."""
    samples, others = sort_tables(parts.tables, options)
    # Beside a text file, a workbook is the matrix only if the text is too short to be one.
    books = list(parts.workbooks)
    if (
        books
        and not samples
        and (not others or others[-1].line_count < books[0].table(books[0].sheets[0]).line_count)
    ):
        matrix = _read_workbook(books.pop(0), parts, options, limits, report)
    elif samples:
        matrix = per_sample.read_samples(samples, options, limits, report)
    else:
        table = others.pop()
        matrix = read_matrix(table, find_layout(table, options), options, limits, report)
    for table in others + [book.table(book.sheets[0]) for book in books]:
        if parts.trees:
            parts.unused.append(table.name)
        else:
            parts.sheets.append((table.name, table_sheet(table, limits)))
    return matrix


def _read_workbook(
    book: Workbook, parts: _Parts, options: ReadOptions, limits: Limits, report: Report
) -> Matrix:
    """Reads the chosen sheet, else the first with a matrix: legends and sample lists often come first."""
    report.sheets = book.sheets
    if options.sheet:
        report.sheet = book.find(options.sheet)
        table = book.table(report.sheet)
    else:
        report.sheet, table = _likeliest_sheet(book)
    try:
        matrix = read_matrix(table, find_layout(table, options), options, limits, report)
    except InputError as error:
        if isinstance(error, ReadError) or len(book.sheets) == 1:
            raise
        raise ReadError(str(error), "sheet") from None
    report.format = "Excel workbook"
    others = [name for name in book.sheets if name not in (report.sheet, SAMPLE_SHEET)]
    if SAMPLE_SHEET in book.sheets and report.sheet != SAMPLE_SHEET:
        parts.sheets.append((SAMPLE_SHEET, table_sheet(book.table(SAMPLE_SHEET), limits)))
    if others and not options.sheet:
        report.notes.append(
            f"The sheet {quoted(report.sheet)} was read. The workbook also has {listed(others)}."
        )
    return matrix


def _likeliest_sheet(book: Workbook) -> tuple[str, Table]:
    found = []
    for name in book.sheets:
        table = book.table(name)
        rows = [cells[1:] for cells in table.spread(START, 200)]
        numbers = sum(bool(NUMBER_LIKE.fullmatch(cell)) for row in rows for cell in row)
        found.append((numbers * table.line_count / max(1, len(rows)) * (name != SAMPLE_SHEET), name, table))
        if table.line_count > 200 and numbers > 2 * len(rows):
            break
    most = max(numbers for numbers, _, _ in found)
    return next((name, table) for numbers, name, table in found if 2 * numbers >= most)


def _read_trees(tables: list[Table], matrix: Matrix) -> list[Tree | None]:
    trees: list[Tree | None] = [None, None]
    axes = (matrix.gene_leaves, matrix.array_leaves)
    for table in tables:
        joined = cdt.leaves_of(table)
        axis = next((i for i, leaves in enumerate(axes) if leaves and not joined.isdisjoint(leaves)), None)
        if axis is None or trees[axis]:
            raise InputError(
                f"{table.name} does not belong to this matrix: a tree needs the GID column or AID row of its "
                "own CDT file. Upload the files of one clustering run."
            )
        trees[axis] = cdt.read_tree(table, axes[axis] or [])
    return trees


def _is_groups(named: tuple[str, Sheet]) -> bool:
    return named[1].columns[1:] == ("GROUP",)


def _annotated(dataset: Dataset, name: str, sheet: Sheet, report: Report) -> Dataset:
    if sheet.by_position and len(sheet.rows) != len(dataset.arrays):
        raise InputError(
            f"{name} labels {len(sheet.rows):,} arrays, but the matrix has {len(dataset.arrays):,}."
        )
    last = [cell for row in sheet.rows[:20] for cell in row[-2:]]
    holds_values = not _is_groups((name, sheet)) and all(NUMBER_LIKE.fullmatch(cell or "0") for cell in last)
    for side, axis in [("arrays", dataset.arrays), ("genes", dataset.genes)][: 1 if holds_values else 2]:
        attached = attach(axis, sheet)
        if attached.matched and 2 * attached.matched >= min(len(axis), len(sheet.rows)):
            report.notes.append(f"{name} describes {attached.matched:,} of the {len(axis):,} {side}.")
            return replace(dataset, **{side: attached.axis})  # type: ignore[arg-type]
    if holds_values and len(sheet.rows) > len(dataset.arrays):
        raise InputError(
            f"{name} is a second matrix. Upload each as a dataset of its own; they can be combined."
        )
    report.notes.append(f"{name} was not used: its names match neither the arrays nor the genes.")
    return dataset


def _with_scale(dataset: Dataset, options: ReadOptions, file_name: str, report: Report) -> Dataset:
    # The heading over a long table's values, or a sample file's, is no array's name.
    headings = [] if report.transposed else [report.columns[i].name for i in report.indexes("array")[:1]]
    labels = " ".join([report.sheet or file_name, dataset.arrays.ids[0], dataset.arrays.ids[-1], *headings])
    scale, reason, centered = infer_scale(dataset.values, dataset.genes.ids, labels)
    if options.scale:
        scale, reason = options.scale, "You chose this scale."
    elif report.scale:
        scale, reason = report.scale, "The files come from a program that counts reads."
    report.scale, report.scale_reason = scale, reason
    return replace(dataset, scale=scale, centered=centered)


def _note_ids(ids: pl.Series, arrays: Axis, report: Report) -> None:
    blank = ids == ""
    if blank.any():
        report.notes.append(f"Rows without an id: {blank.sum():,}.")
    repeated = ids.filter(ids.is_duplicated() & ~blank).unique(maintain_order=True).to_list()
    report.repeated_ids = len(repeated)
    if repeated:
        report.notes.append(
            f"Ids that stand on more than one row: {len(repeated):,} ({listed(repeated, 3)}). "
            "Every row is kept; the step “collapse” merges them."
        )
    if alike := [name for name, count in Counter(arrays.ids).items() if count > 1]:
        report.notes.append(f"Names that more than one array has: {listed(alike)}. Every array is kept.")

"""From one table to a dataset."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from analysis.dataset import Axis, Dataset, Floats, Mask
from analysis.errors import InputError
from analysis.formats import geo
from analysis.formats.body import Body, fitted, is_remark
from analysis.formats.calls import read_calls
from analysis.formats.cells import NUMBER_LIKE, Notation, as_typed, distinct_names, missing_words
from analysis.formats.columns import CHOSEN, assign_roles
from analysis.formats.dates import mend_dates
from analysis.formats.decimals import decimal_mark
from analysis.formats.headings import GENE_NAME, SAMPLE_NAME
from analysis.formats.layout import ARRAY_ROWS, Layout
from analysis.formats.options import ReadOptions
from analysis.formats.report import Column, ReadError, Report
from analysis.formats.summary_rows import summary_rows
from analysis.formats.table import Table, first_rows
from analysis.limits import Limits
from analysis.scale import Scale
from analysis.wording import listed, quoted

_PROTEIN_INTENSITY = re.compile(r"^(LFQ i|Reporter i|I)ntensity | (MaxLFQ|Razor) Intensity$")
_SYMBOL_HEADING = re.compile(r"symbol|gene|name", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Genes:
    """An axis whose texts are still polars columns: making a million Python strings is left to the end."""

    title: str
    ids: pl.Series
    annotations: dict[str, pl.Series]
    weights: Floats | None = None


@dataclass(frozen=True, eq=False)
class Matrix:
    """A dataset in the making, with the names by which tree files know its genes and arrays."""

    values: Floats
    genes: Genes
    arrays: Axis
    calls: Mask | None = None
    gene_leaves: list[str] | None = None
    array_leaves: list[str] | None = None

    def dataset(self) -> Dataset:
        """Its scale is still open."""
        described = {name: cells.to_list() for name, cells in self.genes.annotations.items()}
        genes = Axis.of(self.genes.ids.to_list(), self.genes.title, described, self.genes.weights)
        return Dataset(self.values, genes, self.arrays, Scale.LOG_RATIO, self.calls)


def read_matrix(table: Table, layout: Layout, options: ReadOptions, limits: Limits, report: Report) -> Matrix:
    report.format, report.header_line = layout.format, layout.header.line
    rows = _sample(table, layout, options)
    report.transposed = _is_transposed(table, layout, rows, options, report)
    report.columns = assign_roles(layout, rows, options.model_copy(update={"transpose": report.transposed}))
    arrays = report.indexes("array")
    if not arrays:
        raise _no_arrays(table, report.columns)
    measures = list(dict.fromkeys(layout.measures[i] for i in arrays if layout.measures))
    if len(measures) > 1 and not options.array_columns:
        raise ReadError(
            f"{table.name} has the measures {listed(measures, 12)} for each sample. "
            "Choose those of one kind as the array columns.",
            "array_columns",
        )
    limits.check_cells(table.line_count - layout.before_genes.next_line + 1, len(layout.names) - 1)
    body = _body(table, layout, rows, options, report)
    values, texts = body.read(layout.before_genes)
    top = _top_rows(table, layout, arrays)
    row_count = len(values)
    values, texts = _only_genes(values, texts, top, report)
    if layout.gene_count not in (None, row_count, len(values)):
        raise InputError(
            f"{table.name} promises {layout.gene_count:,} genes at its top, but holds {len(values):,}. "
            "Correct the number, or download the file again."
        )
    if all(np.isnan(values[start : start + 1000]).all() for start in range(0, len(values), 1000)):
        raise InputError(f"{table.name} has no values: every cell of its arrays is missing.")
    if all(_PROTEIN_INTENSITY.search(layout.names[i]) for i in arrays) and (zeros := values == 0).any():
        values[zeros] = np.nan
        program = "FragPipe" if layout.names[arrays[0]].endswith(" Intensity") else "MaxQuant"
        report.notes.append(
            f"{program} writes 0 for a protein that it did not measure, so zeros are missing."
        )
    array_leaves = top.pop("AID", None)
    linked = layout.names[0].upper() == "GID" and 0 in texts
    return Matrix(
        values,
        _genes(table, layout, texts, body.notation, report),
        _arrays(table, layout, top, body.notation, report),
        read_calls(table.name, texts, report),
        texts[0].to_list() if linked else None,
        array_leaves,
    )


def _sample(table: Table, layout: Layout, options: ReadOptions) -> list[list[str]]:
    width = len(layout.names)
    count = min(100, max(16, 5000 // width))
    first = first_rows(table.records(layout.before_genes), count)
    if not first:
        raise InputError(f"{table.name} has a header, but no rows of values under it.")
    rows = [fitted(table, r, layout.names, options.pad_short_rows) for r in first if not is_remark(r, width)]
    return rows + [row for row in table.spread(first[-1], len(first)) if len(row) == width]


def _is_transposed(
    table: Table, layout: Layout, rows: list[list[str]], options: ReadOptions, report: Report
) -> bool:
    """Whether the rows are plainly samples or times, or the columns plainly genes."""
    if options.transpose is not None or layout.first_array:
        return bool(options.transpose)
    corner, labels, width = layout.names[0].lower(), [row[0].strip() for row in rows], len(layout.names)
    of_samples = corner.startswith(("sample", "patient", "subject"))  # Xena heads its genes so, too
    wide = width > max(50, 2 * table.line_count)
    if (
        (corner == "time" and all(map(NUMBER_LIKE.fullmatch, labels)))
        or (wide and of_samples)
        or all(map(SAMPLE_NAME.match, labels))
        or (wide and 2 * sum(map(bool, map(GENE_NAME.match, layout.names))) > width)
    ):
        report.notes.append("The rows are taken as arrays, and the columns as genes, by their names.")
        return True
    if (wide and width > 1000) or (of_samples and table.line_count < 1000):
        report.notes.append("The rows are taken as genes. If they are samples, choose to transpose.")
    return False


def _no_arrays(table: Table, columns: list[Column]) -> ReadError:
    if len(columns) == 1:
        return ReadError(
            f"{table.name} has only one column, like a gene list. A matrix has a column of ids and a column "
            "of numbers for each sample, with tabs, commas or semicolons between them.",
            "separator",
        )
    if aside := _set_aside(columns):
        return ReadError(
            f"{table.name} has no samples: its numbers ({listed(aside)}) describe genes or are statistics. "
            "Upload the table with a column for each sample, or choose the array columns.",
            "array_columns",
        )
    example = next((c for c in reversed(columns) if any(c.examples)), columns[-1])
    return ReadError(
        f"{table.name} has no column of numbers: column {example.position} holds "
        f"{quoted(next(filter(None, example.examples), ''))}, for example. If it describes samples or genes, "
        "add it to a dataset as a sheet.",
        "array_columns",
    )


def _set_aside(columns: list[Column]) -> list[str]:
    return [
        column.name or f"Column {column.position}"
        for column in columns
        if column.role == "annotation" and column.reason not in (CHOSEN, "holds text")
        if any(map(NUMBER_LIKE.fullmatch, column.examples))
    ]


def _body(table: Table, layout: Layout, rows: list[list[str]], options: ReadOptions, report: Report) -> Body:
    arrays, missing = report.indexes("array"), missing_words(options)
    cells = [row[i].strip() for row in rows for i in arrays]
    trusted = table.from_workbook or table.is_geo or table.separator == ","
    decimal = options.decimal or decimal_mark(table.name, cells, trusted)
    report.decimal = "comma" if decimal == "comma" else "point"
    if not options.decimal and not re.search("[.,]", "".join(cells)):
        decimal = None  # nothing has shown what a later 1,234 would mean
    gaps = Counter(cell for cell in cells if cell and cell.lower() in missing)
    usual_gap = gaps.most_common(1)[0][0] if gaps else "null" if table.is_geo else None
    unused = [i for i in report.indexes("ignored") if layout.names[i].upper() not in ("", "GID")]
    notation, untidied = Notation(missing, decimal), {*report.indexes("call"), *unused}
    return Body(table, layout.names, arrays, untidied, notation, usual_gap, options.pad_short_rows)


def _typed(table: Table, cells: list[str]) -> list[str]:
    stripped = [cell.strip() for cell in cells]
    if table.from_workbook or not any(cell.startswith("'") for cell in stripped):
        return stripped
    return as_typed(pl.Series(stripped, dtype=pl.String)).to_list()


def _top_rows(table: Table, layout: Layout, arrays: list[int]) -> dict[str, list[str]]:
    rows = [_typed(table, fitted(table, record, layout.names, pad=True)) for record in layout.top]
    # A row's label stands before the arrays, or after them where the ids do.
    beside = slice(arrays[0]) if arrays[0] else slice(arrays[-1] + 1, None)
    typed = (next(filter(None, row[beside]), "") for row in rows)
    labels = (label.upper() if label.upper() in (*ARRAY_ROWS, "AID") else label for label in typed)
    names = distinct_names(label or f"Line {r.line}" for label, r in zip(labels, layout.top, strict=True))
    return {name: [row[i] for i in arrays] for name, row in zip(names, rows, strict=True)}


def _only_genes(
    values: Floats, texts: dict[int, pl.Series], top: dict[str, list[str]], report: Report
) -> tuple[Floats, dict[int, pl.Series]]:
    """Takes out summary rows, and an EWEIGHT row that was sorted in with the genes."""
    ids = texts[report.indexes("id")[0]]
    summary, misplaced = summary_rows(ids, values), ids.is_in(ARRAY_ROWS)
    mark = "," if report.decimal == "comma" else "."
    for row in misplaced.arg_true():
        top.setdefault(ids[row], [str(value).replace(".", mark) for value in values[row].tolist()])
    if summary.any():
        labels = [label or "unnamed totals" for label in ids.filter(summary)]
        report.notes.append(f"Rows that are no genes were left out: {listed(labels)}.")
    genes = ~(summary | misplaced)
    if genes.all():
        return values, texts
    return values[genes.to_numpy()], {index: column.filter(genes) for index, column in texts.items()}


def _genes(
    table: Table, layout: Layout, texts: dict[int, pl.Series], notation: Notation, report: Report
) -> Genes:
    names = _typed(table, layout.names)
    (id_index,) = report.indexes("id")
    title = names[id_index] or "ID"
    ids = mend_dates(texts[id_index], quoted(title), report.notes)
    described = {}
    for index, cells in texts.items():
        column = report.columns[index]
        if column.reason == "is empty" and (cells != "").any():
            raise ReadError(
                f"{table.place(layout.header.line, index)} has no heading, but "
                f"{quoted(cells.filter(cells != '')[0])} stands under it. "
                "Give the column a name, or choose to ignore it.",
                "ignored_columns",
                column.address,
            )
        # A format that demands a description is often given nothing, or the id again.
        filler = index == layout.description and (cells.is_in(["", "na"]) | (cells == texts[id_index])).all()
        if column.role == "annotation" and not filler:
            symbols = _SYMBOL_HEADING.search(names[index])
            described[index] = mend_dates(cells, quoted(names[index]), report.notes) if symbols else cells
    description = layout.description
    if description is None and report.indexes("call"):  # it stands outside the ids, at either end
        description = {1: 0, len(names) - 2: len(names) - 1}.get(id_index)
    keys = distinct_names("NAME" if i == description else names[i] or f"Column {i + 1}" for i in described)
    if aside := _set_aside(report.columns):
        aside = list(dict.fromkeys(aside))
        report.notes.append(f"Columns of numbers kept as annotations, not as arrays: {listed(aside, 12)}.")
    first, *_, last = report.indexes("array") * 2
    if amid := [names[i] for i in described if first < i < last and report.columns[i].reason == "holds text"]:
        report.notes.append(f"Columns of words among the arrays, kept as annotations: {listed(amid)}.")
    weights = [_weights(table, "GWEIGHT", texts[i], ids, notation) for i in report.indexes("weight")]
    annotations = dict(zip(keys, described.values(), strict=True))
    return Genes(title, ids, annotations, weights[0] if weights else None)


def _arrays(
    table: Table, layout: Layout, top: dict[str, list[str]], notation: Notation, report: Report
) -> Axis:
    names = _typed(table, layout.names)
    ids = [" ".join(names[i].split("\n")) or f"Column {i + 1}" for i in report.indexes("array")]
    described = {name: cells for name, cells in top.items() if name not in ARRAY_ROWS}
    if described and layout.first_array is None:
        report.notes.append(f"Rows under the header describe the arrays: {listed(list(described))}.")
    if table.is_geo:
        described |= geo.sample_annotations(table, ids)
    axis = Axis.of(ids, "Array", described)
    if "EWEIGHT" not in top:
        return axis
    return replace(
        axis, weights=_weights(table, "EWEIGHT", pl.Series(top["EWEIGHT"]), pl.Series(ids), notation)
    )


def _weights(table: Table, kind: str, cells: pl.Series, owners: pl.Series, notation: Notation) -> Floats:
    if (cells == "1").all():
        return np.ones(len(cells))
    if notation.decimal is None and cells.str.contains(",").any():
        notation = replace(notation, decimal="comma")
    numbers, strays = notation.parse(cells)
    weights = numbers.fill_null(1.0)
    for wrong in (strays | (weights < 0)).arg_true()[:1]:
        raise InputError(
            f"{table.name}: the {kind} of {quoted(owners[wrong])} is {quoted(cells[wrong])}. "
            "A weight is a number, 0 or more."
        )
    return weights.to_numpy(writable=True)

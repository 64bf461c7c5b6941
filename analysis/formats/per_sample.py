"""Counts that come as one file a sample, as HTSeq, STAR, salmon, kallisto and RSEM write them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import polars as pl

from analysis.compute import in_parallel
from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.formats.cells import MISSING, NUMBER_LIKE
from analysis.formats.layout import Layout, headerless
from analysis.formats.matrix import Genes, Matrix, read_matrix
from analysis.formats.options import ReadOptions
from analysis.formats.recognition import find_layout
from analysis.formats.report import ReadError, Report
from analysis.formats.table import Record, Table
from analysis.limits import Limits
from analysis.scale import Scale
from analysis.wording import listed, quoted

STAR, HTSEQ = "STAR gene counts", "HTSeq counts"
# The heading that gives a program away, its format, and the heading of its values.
_PROGRAMS = {
    "NumReads": ("salmon counts", "NumReads"),
    "est_counts": ("kallisto counts", "est_counts"),
    "expected_count": ("RSEM counts", "expected_count"),
    "stranded_first": ("GDC STAR counts", "unstranded"),
    "FPKM_conf_lo": ("Cufflinks FPKM", "FPKM"),
    "Coverage": ("StringTie TPM", "TPM"),
    "ID_REF": ("GEO sample", "VALUE"),
}
_ENDINGS = re.compile(
    r"([._-]*(ReadsPerGene|(?<![a-z])(out|tab(ular)?|htseq|(feature|htseq|gene|read|raw)?counts?|quant|genes"
    r"|isoforms|results|abundance|rna_seq|(augmented_)?star_gene|fpkm_tracking|sf|txt|tsv|csv)))+$",
    re.IGNORECASE,
)


class SampleFile(NamedTuple):
    table: Table
    layout: Layout
    value_columns: tuple[str, ...] = ()  # where the program is known


def find_samples(tables: list[Table], options: ReadOptions) -> list[SampleFile]:
    """The tables that hold one sample each: a known program's, or several that are laid out alike."""
    found = [_recognise(table) if options.header_line is None else None for table in tables]
    if model := next((file.table for file in found if file and file.layout.format == HTSEQ), None):
        found = [file or _counted_like(model, table) for file, table in zip(found, tables, strict=True)]
    known = list(filter(None, found))
    if len(known) > 1:
        return known
    longest = max((table.line_count for table in tables), default=0)
    without_sheets = [table for table in tables if 2 * table.line_count > longest]
    recognised = {file.table: file for file in known}
    alike = next(filter(_are_alike, (tables, without_sheets)), recognised)
    return [recognised.get(table) or SampleFile(table, find_layout(table, options)) for table in alike]


def _recognise(table: Table) -> SampleFile | None:
    """How to read a counting program's file, if this is one."""
    first = [cell.strip() for cell in table.head[0].cells]
    if first[0] == "N_unmapped" and len(first) == 4:
        names = ["", "unstranded", "forward strand", "reverse strand"]
        return SampleFile(table, replace(headerless(table, STAR), names=names), ("@2-4",))
    for sign, (kind, heading) in _PROGRAMS.items():
        if sign in first and _once(heading, first):
            return SampleFile(table, Layout(kind, first, table.head[0]), (heading,))
    return _from_htseq(table) if _is_htseq(table) else None


def _from_htseq(table: Table) -> SampleFile:
    return SampleFile(table, headerless(table, HTSEQ), (f"@{len(table.head[0].cells)}",))


def _counted_like(model: Table, table: Table) -> SampleFile | None:
    """A file with the model's genes is a sample and no sheet, despite a fraction or a stray word."""
    rows, first = [record.cells for record in table.head], model.head[0].cells
    numbers = sum(bool(NUMBER_LIKE.fullmatch(row[-1].strip())) for row in rows)
    alike = (rows[0][0], len(rows[0])) == (first[0], len(first)) and 2 * numbers > len(rows)
    return _from_htseq(table) if alike else None


def _are_alike(tables: list[Table]) -> bool:
    """Under one header, whose last cell may name the sample; or with the same genes and kinds of columns."""
    if len(tables) < 2 or not all(any(_numeric(table.head[-1])[1:]) for table in tables):
        return False
    lasts = [table.head[-1] for table in tables]
    headers = {tuple(table.head[0].cells[:-1]) for table in tables}
    return (
        all(len(last.cells) == 2 for last in lasts)
        or (len(headers) == 1 and len(tables[0].head[0].cells) == len(lasts[0].cells))
        or (len(tables) > 2 and len({(last.cells[0], *_numeric(last)) for last in lasts}) == 1)
    )


def _numeric(record: Record) -> list[bool]:
    return [
        cell.lower() in MISSING or bool(NUMBER_LIKE.fullmatch(cell)) for cell in map(str.strip, record.cells)
    ]


def read_samples(files: list[SampleFile], options: ReadOptions, limits: Limits, report: Report) -> Matrix:
    files = sorted(
        files, key=lambda f: [p.zfill(12) if p.isdecimal() else p for p in re.split(r"(\d+)", f.table.name)]
    )
    limits.check_cells(max(file.table.line_count for file in files), len(files))
    samples = _read_each(files, options, limits, report)
    if not options.array_columns:
        for column in report.columns:
            column.reason = {"array": "holds the values", "ignored": "is not the value"}.get(
                column.role, column.reason
            )
        if report.format == STAR:
            samples = _choose_strand(samples, report)
    if len(samples[0].arrays) > 1:
        raise ReadError(
            f"{files[0].table.name} has the columns {listed(list(samples[0].arrays.ids))}. "
            "If each file is one sample, choose one array column. "
            "A second matrix is uploaded as a dataset of its own; they can be combined.",
            "array_columns",
        )
    report.scale = Scale.COUNT if report.format.endswith(" counts") and not options.array_columns else None
    report.format += f", {len(files):,} files" if len(files) > 1 else ""
    return _join_samples([file.table.name for file in files], samples, limits, report)


def _read_each(files: list[SampleFile], options: ReadOptions, limits: Limits, report: Report) -> list[Matrix]:
    """The first file fills in the report, since every file would say the same."""

    def read(file: SampleFile, report: Report) -> Matrix:
        # The page sends the columns back as it showed them, which for STAR is the one strand that was taken.
        chosen = options.model_copy(update={"array_columns": options.array_columns or file.value_columns})
        return read_matrix(file.table, file.layout, chosen, limits, report)

    def read_further(file: SampleFile) -> Matrix:
        if file.layout.format != report.format:
            raise InputError(
                f"{file.table.name} ({file.layout.format}) is not of a kind with "
                f"{files[0].table.name} ({report.format})."
            )
        sample = read(file, Report())
        # Files nearly always list the same genes, which are then held once.
        return replace(sample, genes=first.genes) if sample.genes.ids.equals(first.genes.ids) else sample

    first = read(files[0], report)
    return [first, *in_parallel(read_further, files[1:])]


def _once(heading: str, names: list[str]) -> bool:
    """A table merged from many samples' files repeats it, perhaps as NumReads.1 or NumReads_x."""
    return [name for name in names if re.fullmatch(rf"{heading}([._ ]\w|\W*\d+\W?)?", name)] == [heading]


def _is_htseq(table: Table) -> bool:
    rows = [record.cells for record in table.head]
    counts = {row[-1].strip() for row in rows} - {"NA"}
    return (
        bool(counts)
        and all(map(str.isdecimal, counts))
        and all(len(row) == 2 or (len(row) == 3 and not row[1].strip().isdecimal()) for row in rows)
    )


def _choose_strand(samples: list[Matrix], report: Report) -> list[Matrix]:
    """STAR counts three ways. A stranded library puts nearly all its reads on one strand."""
    _, forward, reverse = sum(np.nansum(sample.values, axis=0) for sample in samples)  # type: ignore[misc]
    chosen = 1 if forward > 4 * reverse else 2 if reverse > 4 * forward else 0
    for column in report.columns[1:]:
        if column.position != chosen + 2:
            column.role, column.reason = "ignored", "counts another way than the library was made"
    report.columns[chosen + 1].reason = "fits how the reads fall on the two strands"
    report.notes.append(f"Of STAR's three counts, {quoted(samples[0].arrays.ids[chosen])} fits the reads.")
    strand = np.array([chosen])
    return [replace(s, values=s.values[:, strand], arrays=s.arrays.take(strand)) for s in samples]


def _join_samples(files: Sequence[str], samples: list[Matrix], limits: Limits, report: Report) -> Matrix:
    """Puts one-array matrices side by side, by gene id."""
    genes = samples[0].genes
    arrays = Axis.of(_sample_names(files), "Array")
    if all(sample.genes is genes for sample in samples):
        return Matrix(np.hstack([sample.values for sample in samples]), genes, arrays)
    rows: dict[str, int] = {}
    places = []
    for name, sample in zip(files, samples, strict=True):
        ids = sample.genes.ids.to_list()
        gene, count = Counter(ids).most_common(1)[0]
        if count > 1:
            raise InputError(
                f"{name} lists {quoted(gene)} {count} times, so it cannot be joined to the others."
            )
        if rows and rows.keys().isdisjoint(ids):
            raise InputError(
                f"{name} shares no gene id with {files[0]}. Count all samples against one annotation."
            )
        places.append(np.array([rows.setdefault(gene, len(rows)) for gene in ids]))
    limits.check_cells(len(rows), len(samples))
    values = np.full((len(rows), len(samples)), np.nan)
    for column, sample in enumerate(samples):
        values[places[column], column] = sample.values[:, 0]
    if any(len(sample.values) < len(rows) for sample in samples):
        report.notes.append("The files list different genes. A gene that a file lacks is missing there.")
    added = len(rows) - len(genes.ids)
    described = {name: cells.extend_constant("", added) for name, cells in genes.annotations.items()}
    return Matrix(values, Genes(genes.title, pl.Series(list(rows)), described), arrays)


def _sample_names(files: Sequence[str]) -> list[str]:
    """A sample is named by its file, or by a folder where the files' names say nothing."""
    paths = [PurePosixPath(name) for name in files]
    levels = zip(*(reversed(path.parts) for path in paths), strict=False)
    bare = ([_ENDINGS.sub("", name) for name in level] for level in levels)
    for names in (*bare, [path.stem for path in paths]):
        if all(names) and len(set(names)) == len(names):
            return names
    return list(files)

"""Counts that come as one file a sample, as HTSeq, STAR, salmon, kallisto and RSEM write them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import polars as pl

from analysis.compute import in_parallel
from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.formats.matrix import Genes, Matrix, read_matrix
from analysis.formats.options import ReadOptions
from analysis.formats.report import ReadError, Report
from analysis.formats.sample_files import SAGE, STAR, SampleFile
from analysis.labels import natural
from analysis.limits import Limits
from analysis.scale import Scale
from analysis.wording import listed, quoted

_ENDINGS = re.compile(
    r"([._-]*(ReadsPerGene|(feature|htseq|gene|read|raw)?counts?|(?<![a-z])(out|tab(ular)?|htseq|quant|genes"
    r"|isoforms|results|abundance|rna_seq|(augmented_)?star_gene|fpkm_tracking|sf|txt|tsv|csv)))+$",
    re.IGNORECASE,
)


def read_samples(files: list[SampleFile], options: ReadOptions, limits: Limits, report: Report) -> Matrix:
    files = sorted(files, key=lambda file: natural(file.table.name))
    limits.check_cells(max(file.table.line_count for file in files), len(files))
    samples = _read_each(files, options, limits, report)
    if not options.array_columns:
        for column in report.columns:
            column.reason = {"array": "holds the values", "ignored": "is not the value"}.get(
                column.role, column.reason
            )
        if report.format == STAR:
            samples = _choose_strand(samples, report)
    for file, sample in zip(files, samples, strict=True):
        if len(sample.arrays) > 1:
            raise ReadError(
                f"{file.table.name} has the columns {listed(list(sample.arrays.ids))}. "
                "If each file is one sample, choose one array column. "
                "A second matrix is uploaded as a dataset of its own; they can be combined.",
                "array_columns",
            )
    report.scale = Scale.COUNT if report.format.endswith(" counts") and not options.array_columns else None
    report.format += f", {len(files):,} files" if len(files) > 1 else ""
    return _join_samples([file.table.name for file in files], samples, limits, report)


def _read_each(files: list[SampleFile], options: ReadOptions, limits: Limits, report: Report) -> list[Matrix]:
    """The first file fills in the report, since every file would say the same."""

    def read(file: SampleFile, report: Report, options: ReadOptions) -> Matrix:
        # The page sends the columns back as it showed them, which for STAR is the one strand that was taken.
        chosen = options.model_copy(update={"array_columns": options.array_columns or file.value_columns})
        return read_matrix(file.table, file.layout, chosen, limits, report)

    def read_further(file: SampleFile) -> Matrix:
        sample = read(file, Report(), _options_for(file, files[0], first.arrays.ids, options))
        # Files nearly always list the same genes, which are then held once.
        return replace(sample, genes=first.genes) if sample.genes.ids.equals(first.genes.ids) else sample

    first = read(files[0], report, options)
    return [first, *in_parallel(read_further, files[1:])]


def _options_for(
    file: SampleFile, first: SampleFile, arrays: Sequence[str], options: ReadOptions
) -> ReadOptions:
    """A file whose columns stand otherwise than the first's gives those of the same heading."""
    own, model = file.layout, first.layout
    if own.format == model.format or not (file.value_columns or first.value_columns):
        if own.names == model.names:
            return options
        if own.header.line and all(own.names.count(name) == 1 for name in arrays):
            return options.model_copy(
                update={"array_columns": tuple(arrays), "annotation_columns": (), "ignored_columns": ()}
            )
        if len(own.names) == len(model.names) or not options.array_columns:
            return options
    raise InputError(
        f"{file.table.name} ({own.format}, {len(own.names)} columns) is not of a kind with "
        f"{first.table.name} ({model.format}, {len(model.names)} columns). "
        "Give every sample's file the same columns, and add any other table to the dataset afterwards."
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
    of_tags = report.format.startswith(SAGE)  # a library lists only the tags that it saw
    values = np.full((len(rows), len(samples)), 0.0 if of_tags else np.nan)
    for column, sample in enumerate(samples):
        values[places[column], column] = sample.values[:, 0]
    if any(len(sample.values) < len(rows) for sample in samples):
        lacking = "counts 0" if of_tags else "is missing"
        report.notes.append(f"The files list different genes. A gene that a file lacks {lacking} there.")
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

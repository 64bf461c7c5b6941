"""Telling which tables of an upload hold values, and whether they are one file a sample."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from analysis.formats import geo, headings
from analysis.formats.cells import MISSING, NUMBER_LIKE
from analysis.formats.layout import Layout, headerless
from analysis.formats.options import ReadOptions
from analysis.formats.recognition import find_layout
from analysis.formats.table import Table, find_header

STAR, HTSEQ, SAGE = "STAR gene counts", "HTSeq counts", "GEO SAGE counts"
# The heading that gives a program away, its format, and the heading of its values.
_PROGRAMS = {
    "NumReads": ("salmon counts", "NumReads"),
    "est_counts": ("kallisto counts", "est_counts"),
    "expected_count": ("RSEM counts", "expected_count"),
    "stranded_first": ("GDC STAR counts", "unstranded"),
    "FPKM_conf_lo": ("Cufflinks FPKM", "FPKM"),
    "Coverage": ("StringTie TPM", "TPM"),
    "t_name": ("StringTie FPKM", "FPKM"),
    "ID_REF": ("GEO sample", "VALUE"),
    "TAG": (SAGE, "COUNT"),
}
_MOST_JUDGED = 200  # columns
_HeadingsOf = Callable[[Table], list[str]]


class SampleFile(NamedTuple):
    table: Table
    layout: Layout
    value_columns: tuple[str, ...] = ()  # where the program is known


def sort_tables(tables: list[Table], options: ReadOptions) -> tuple[list[SampleFile], list[Table]]:
    """The files that are one sample each, and the other tables with the likeliest matrix last."""
    headings_of = cache(_value_headings)  # for this upload only, and only of the tables that are in doubt
    samples = _find_samples(tables, options, headings_of)
    taken = {sample.table for sample in samples}
    others = [table for table in tables if table not in taken]
    if len(others) > 1:
        others.sort(key=lambda table: (table.head[0].cells[0] == "GID", _value_count(table, headings_of)))
    return samples, others


def _find_samples(tables: list[Table], options: ReadOptions, headings_of: _HeadingsOf) -> list[SampleFile]:
    """The tables that hold one sample each: a known program's, or several that are laid out alike."""
    found = [_recognise(table) if options.header_line is None else None for table in tables]
    if model := next((file.table for file in found if file and file.layout.format == HTSEQ), None):
        found = [file or _counted_like(model, table) for file, table in zip(found, tables, strict=True)]
    known = {file.table: file for file in found if file}
    if len(tables) == 1:
        return [*known.values()]
    if len(known) > 1:
        # A sample that is laid out otherwise must not pass for a table that describes the genes.
        model = next(iter(known))
        chosen = [t for t in tables if t in known or (_same_genes(t, model) and headings_of(t))]
    else:
        largest = max(tables, key=lambda table: _value_count(table, headings_of), default=None)
        chosen = _alike(tables, headings_of) or [table for table in known if table is largest]
    return [known.get(table) or SampleFile(table, find_layout(table, options)) for table in chosen]


def _value_count(table: Table, headings_of: _HeadingsOf) -> float:
    """Roughly how many values a table holds: a sheet of descriptions may be the larger file."""
    unseen = max(1, len(table.head[-1].cells) / _MOST_JUDGED)
    return len(headings_of(table)) * unseen * table.line_count


def _value_headings(table: Table) -> list[str]:
    """Those of the columns of numbers, less the ids and what describes the genes."""
    names, last = [cell.strip() for cell in find_header(table).cells], table.head[-1].cells
    spread = table.spread(table.head[0], min(20, 1 + 2000 // len(last)))
    cells = zip(last, *(row for row in spread if len(row) == len(last)), strict=True)
    columns = islice(zip([""] * (len(last) - len(names)) + names, cells, strict=False), _MOST_JUDGED)
    numeric = {
        at: name
        for at, (name, cells) in enumerate(columns)
        if _are_numbers(cells) and headings.may_head_values(headings.words_of(name[:200]))
    }
    if len(numeric) > 1 or not headings.ID_HEADING.search(names[-1]):  # or else the ids come last
        numeric.pop(0, None)
    return list(numeric.values())


def _are_numbers(cells: tuple[str, ...]) -> bool:
    filled = [cell for cell in map(str.strip, cells) if cell.lower() not in MISSING]
    return 2 * sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in filled) >= len(filled) and any(cells)


def _alike(tables: list[Table], headings_of: _HeadingsOf) -> list[Table]:
    """The tables of values, less any sample sheet, if each seems to be one sample."""
    values = {table: names for table in tables if (names := headings_of(table))}
    if len(values) < 2:
        return []
    model = max(values, key=lambda table: table.line_count)
    header, genes = model.head[0].cells, {record.cells[0] for record in model.head[1:]}
    alike = [
        table
        for table in values
        if 2 * table.line_count > model.line_count
        or any(record.cells[0] in genes for record in table.head)
        or (table.head[0].cells == header and len(values[table]) == 1)
    ]
    shared = set(values[model]).intersection(*map(values.__getitem__, alike))
    are_samples = (
        all(len(values[table]) == 1 for table in alike)
        or any(name and not NUMBER_LIKE.fullmatch(name) for name in shared)
        # The last heading may name the sample.
        or (
            len(header) == len(model.head[-1].cells)
            and all(t.head[0].cells[:-1] == header[:-1] for t in alike)
        )
        or (len(alike) > 2 and all(_same_genes(table, model) for table in alike))
    )
    return alike if are_samples and len(alike) > 1 else []


def _same_genes(table: Table, model: Table) -> bool:
    """In the same order, with or without a header."""
    ids = [record.cells[0] for record in model.head[-2:]]
    rows = (table.line_count - len(table.preamble)) - (model.line_count - len(model.preamble))
    return abs(rows) < 2 and any(record.cells[0] in ids for record in table.head[-2:])


def _recognise(table: Table) -> SampleFile | None:
    """How to read a counting program's file, if this is one."""
    first = [cell.strip() for cell in table.head[0].cells]
    if first[0] == "N_unmapped" and len(first) == 4:
        names = ["", "unstranded", "forward strand", "reverse strand"]
        return SampleFile(table, replace(headerless(table, STAR), names=names), ("@2-4",))
    for sign, (kind, heading) in _PROGRAMS.items():
        if sign in first and _once(heading, first):
            if kind == SAGE and set(_value_headings(table)) - {"COUNT", "TPM"}:  # those may be libraries
                continue
            geo.check_one_sample(table)
            ids = first.index(sign) if sign == "t_name" else 0  # Ballgown's t_id is only a number
            return SampleFile(table, Layout(kind, first, table.head[0], ids=ids), (heading,))
    return _from_htseq(table) if _is_htseq(table) else None


def _from_htseq(table: Table) -> SampleFile:
    return SampleFile(table, headerless(table, HTSEQ), (f"@{len(table.head[0].cells)}",))


def _counted_like(model: Table, table: Table) -> SampleFile | None:
    """A file with the model's genes is a sample and no sheet, despite a fraction or a stray word."""
    rows, first = [record.cells for record in table.head], model.head[0].cells
    numbers = sum(bool(NUMBER_LIKE.fullmatch(row[-1].strip())) for row in rows)
    alike = (rows[0][0], len(rows[0])) == (first[0], len(first)) and 2 * numbers > len(rows)
    return _from_htseq(table) if alike else None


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

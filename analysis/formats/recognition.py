"""Telling a table's format from its content, and finding the matrix in one that declares nothing."""

import re
from itertools import filterfalse, islice, pairwise, takewhile, zip_longest
from statistics import median_high

from analysis.errors import InputError
from analysis.formats import geo
from analysis.formats.calls import are_calls
from analysis.formats.cells import MISSING, NUMBER_LIKE, missing_words
from analysis.formats.gct import gct_layout, gct_version
from analysis.formats.headings import ID_HEADING, SAMPLE_TRAIT, is_corner, words_of
from analysis.formats.layout import (
    ARRAY_ROWS,
    MOST_ARRAY_ROWS,
    Layout,
    commented_header,
    headerless,
    lacks_first_heading,
)
from analysis.formats.options import ReadOptions
from analysis.formats.pcl import recognise_pcl
from analysis.formats.report import ReadError
from analysis.formats.res import is_res, res_layout
from analysis.formats.scales import HIGHEST_LOG
from analysis.formats.table import SEPARATORS, Record, Table, find_header, first_rows, usual_width
from analysis.formats.tiers import join_tiers, mage_layout, row_above
from analysis.wording import quoted

# What instruments and people write in place of a value. The user still decides whether it means missing.
_NO_VALUE = re.compile(
    r"n\.? ?[ad]\.?|n/d|un(determined|detected)|not? (ct|cq|data|value|detected|determined)|missing|fail(ed)?"
    r"|bdl|<? ?l?lo[dq]|error|[-.?]+",
    re.IGNORECASE,
)


def find_layout(table: Table, options: ReadOptions) -> Layout:
    if options.header_line == 0:
        return headerless(table, _kind(table))
    if (version := gct_version(table)) and not options.header_line:
        return gct_layout(table, version)
    header = find_header(table, options.header_line)
    names = [cell.strip() for cell in header.cells]
    if is_res(names):
        return res_layout(table, header, names)
    below = [record.cells for record in first_rows(table.records(header), 50)]
    if geo.is_sample(table):
        geo.check_one_sample(table)
        return Layout("GEO sample", names, header)
    if table.is_geo:
        kind = geo.matrix_format(table, has_rows=bool(below))
        first = 2 if names[1:2] == ["IDENTIFIER"] else 1
        return Layout(kind, names, header, first_array=first, description=1 if first == 2 else None)
    if mage := mage_layout(table, header, _kind(table)):
        mage.top = _array_rows(table, mage, below, missing_words(options))
        return mage
    if options.header_line is None and _is_a_row_of_values(table, header, below, options):
        if commented := commented_header(table):
            return Layout(_kind(table), commented.cells, commented)
        above = row_above(table, header)
        line = above.line if above and above.filled > 2 else 0  # a header with many gaps looks like a title
        return find_layout(table, options.model_copy(update={"header_line": line}))
    layout = Layout(_kind(table), names, header)
    if below and lacks_first_heading(names, below):
        if _heads_the_ids(names, below):
            raise InputError(
                f"{table.place(header.line)}: the header has {len(names)} cells, but the rows below have "
                f"{len(names) + 1}. Give every column a name."
            )
        layout.names, layout.shifted, layout.format = ["", *names], True, "R table"
    recognise_pcl(layout, below)
    if layout.format not in ("PCL", "CDT", "R table"):
        join_tiers(table, layout)
    layout.top = _array_rows(table, layout, below, missing_words(options))
    return layout


def _heads_the_ids(names: list[str], below: list[list[str]]) -> bool:
    """Whether a short header's first cell belongs over the row names, so that a sample's name is lacking."""
    found = ID_HEADING.search(names[0])
    if not found or (found[0] != names[0] and found[0] in "".join(names[1:2])):  # sampleA, sampleB
        return False
    labels, cells = [row[0] for row in below], [row[1] for row in below if row[1:]]
    from_r = labels[:3] == ["1", "2", "3"] or ("entrez" in names[0].lower() and not labels[0].isdecimal())
    return all(map(NUMBER_LIKE.fullmatch, cells)) and not (from_r and all(map(str.isdecimal, cells)))


def _kind(table: Table) -> str:
    if table.from_workbook:
        return "Excel workbook"
    if any("Program:featureCounts" in record.cells[0] for record in table.preamble):
        return "featureCounts table"
    mark = next(name for name, mark in SEPARATORS.items() if mark == table.separator[0])
    return f"{mark.capitalize()}-separated table"


def _array_rows(
    table: Table, layout: Layout, below: list[list[str]], missing: frozenset[str]
) -> list[Record]:
    """The rows between the header and the first gene."""

    def label(record: Record) -> str:
        return record.cells[0].strip().upper()

    def describes_arrays(record: Record) -> bool:
        cells = {cell.strip() for cell in record.cells[layout.first_array or 1 :]}
        words = {cell for cell in cells if cell.lower() not in missing}
        if label(record) in ARRAY_ROWS or (label(record) == "AID" and any("ARRY" in w for w in words)):
            return True
        trait = words_of(re.sub(r"\(.*\)\s*$", "", record.cells[0][:200]))
        if words and trait != "rep" and SAMPLE_TRAIT.fullmatch(trait):  # rep is a gene too
            return True
        last = {cell.strip() for cell in record.cells[len(layout.names) // 2 :]} & words
        full = 4 * record.filled >= 3 * len(layout.names) - 4 and record.cells[-1].strip() in words
        if not (last and full) or any(map(NUMBER_LIKE.fullmatch, words)):
            return False
        # A gene may have a name and then no values, or one word such as "n.d." in place of each.
        name, genes = record.cells[0], [row for row in below if any(map(_is_number, row))]
        for_values = words & {cell.strip() for cell in _over_numbers(record.cells, genes[:9], missing)}
        absent = set(filter(_NO_VALUE.fullmatch, for_values))
        if absent and (absent == for_values or _is_numbered_alike(name, genes)):
            return False
        return (
            is_corner(name) or len(for_values) > 1 or (len(words) > 1 and _heads_calls(record.cells, genes))
        )

    rows = layout.top
    if layout.first_array:
        # To TreeView, every row before EWEIGHT is an annotation. A gene has a weight of its own.
        weight = slice(layout.first_array - 1, layout.first_array)
        unweighted = takewhile(
            lambda record: label(record) in ARRAY_ROWS or not "".join(record.cells[weight]).strip(),
            islice(table.records(layout.header), MOST_ARRAY_ROWS),
        )
        rows = list(unweighted)
        rows = rows[: max((i + 1 for i, row in enumerate(rows) if label(row) in ARRAY_ROWS), default=0)]
    more = list(takewhile(describes_arrays, islice(table.records(rows[-1] if rows else layout.header), 50)))
    if len(more) == 1 and not rows and _is_measured(more[0].cells, below):
        return []
    # Words all the way down are no annotations: the table holds no matrix, and is refused as that.
    ended = more and (len(more) == 50 or next(table.records(more[-1]), None) is None)
    if any(label(row) == "AID" for row in rows + more) and layout.format == "PCL":
        layout.format = "CDT"
    return rows if ended and label(more[-1]) not in ARRAY_ROWS else rows + more


def _is_measured(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row called AGE or Time holds logs like the genes', to as many places, and no round ones."""
    own, genes = _fractions([cells]), _fractions([row for row in below if row != cells])
    if not (cells[0].strip().isalpha() and genes) or cells[0].strip().upper() in ARRAY_ROWS:
        return False
    if 2 * sum(round(number * 20, 6) % 1 > 0 for number, _ in own) < max(1, len(cells[1:200])):
        return False
    (numbers, places), (levels, usual) = zip(*own, strict=True), zip(*genes, strict=True)
    within = min(levels) - 1 <= min(numbers) and max(numbers) <= max(levels) + 1 <= HIGHEST_LOG
    return within and median_high(places) == median_high(usual) > 2  # 0.17 hours, or 4.33 years


def _fractions(rows: list[list[str]]) -> list[tuple[float, int]]:
    """The numbers that have a decimal mark, each with its count of places."""
    found = (re.fullmatch(r"(-?\d+)[.,](\d+)", cell.strip()) for row in rows for cell in row[1:200])
    return [(float(f"{each[1]}.{each[2]}"), len(each[2])) for each in found if each]


def _is_number(cell: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(cell.strip()))


def _heads_calls(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row has another word where the rows below have calls, which no gene has."""
    columns = zip(cells, zip(*below, strict=False), strict=False)
    return any(
        are_calls(column) and not are_calls([cell.strip()])
        for cell, column in columns
        if cell.strip().lower() not in MISSING
    )


def _over_numbers(cells: list[str], genes: list[list[str]], missing: frozenset[str]) -> list[str]:
    """The cells of a row in whose columns the genes have a number, or a gap, more often than words."""

    def is_value(cell: str) -> bool:
        return cell.strip().lower() in missing or _is_number(cell)

    if not genes:
        return cells
    columns = zip(cells, zip_longest(*genes, fillvalue=""), strict=False)
    return [cell for cell, column in columns if 2 * sum(map(is_value, column)) >= len(column)]


def _is_numbered_alike(label: str, below: list[list[str]]) -> bool:
    """Whether another row's id differs from this in its digits alone, as accessions do."""
    own, *others = (
        re.sub(r"\d", "9", name.strip()) for name in [label, *(r[0] for r in below if r[0] != label)]
    )
    return own in others and "9" in own and any(map(str.isalpha, own))


def _is_a_row_of_values(table: Table, header: Record, below: list[list[str]], options: ReadOptions) -> bool:
    """Tells a first gene from samples that are named by numbers, such as times."""
    corner, *cells = (cell.strip() for cell in header.cells)
    missing = missing_words(options)
    numeric = [
        i for i in range(len(cells)) if any(NUMBER_LIKE.fullmatch("".join(r[i + 1 : i + 2])) for r in below)
    ]
    names = [cells[i] for i in numeric if cells[i].lower() not in missing]
    if not any(cells[i] for i in numeric) or usual_width(below) > len(header.cells):
        return False
    if words := set(filterfalse(NUMBER_LIKE.fullmatch, names)):
        # A gene with "n.d." for a value, but not V1 beside V2.
        is_gene = _is_numbered_alike(corner, below) and not _is_numbered_alike(corner, [[*words]])
        return len(words) == 1 and is_gene
    if _heads_calls(header.cells, below):
        return False
    like_an_id = _shape(corner) in {_shape(row[0].strip()) for row in below} and "9" in _shape(corner)
    if like_an_id or commented_header(table):
        return True
    rising = all(re.fullmatch(r"\d+(\.\d+)?", name) for name in names) and all(
        float(a) < float(b) for a, b in pairwise(names)
    )
    if not corner or ID_HEADING.search(corner) or (rising and len(names) > 2):
        return False
    raise ReadError(
        f"{table.place(header.line)} starts with {quoted(corner)} and goes on with numbers, so it could be a "
        f"gene or the header. Set the header line to {header.line}, or to 0 if the file has no header.",
        "header_line",
    )


def _shape(text: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))

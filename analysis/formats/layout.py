"""Where a matrix lies in a table: its header, the rows that describe arrays, and what its format declares."""

import re
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile

from analysis.errors import InputError
from analysis.formats import geo
from analysis.formats.cells import NUMBER_LIKE, missing_words
from analysis.formats.headings import ID_HEADING
from analysis.formats.options import ReadOptions
from analysis.formats.report import ReadError, quoted
from analysis.formats.table import SEPARATORS, START, Record, Table, find_header, first_rows, usual_width

ARRAY_ROWS = ("EWEIGHT", "EORDER")
_MOST_ARRAY_ROWS = 2000


@dataclass
class Layout:
    format: str
    names: list[str]  # a heading for every column
    header: Record
    top: list[Record] = field(default_factory=list)  # rows under the header that describe the arrays
    first_array: int | None = None  # where the format itself says that the arrays begin
    array_count: int | None = None
    gene_count: int | None = None
    description: int | None = None  # the column that becomes NAME
    shifted: bool = False  # R gave the row names no heading

    @property
    def before_genes(self) -> Record:
        return self.top[-1] if self.top else self.header


def find_layout(table: Table, options: ReadOptions) -> Layout:
    version = next((m[1] for r in table.preamble if (m := re.match(r'"?#(1\.[23])\W*$', r.cells[0]))), None)
    if options.header_line == 0:
        return headerless(table, _kind(table))
    if version and not options.header_line:
        return _gct(table, version)
    header = find_header(table, options.header_line)
    names = [cell.strip() for cell in header.cells]
    if [name.lower() for name in names[:2]] == ["description", "accession"] and not any(names[3::2]):
        return _res(table, header, names)
    below = [record.cells for record in first_rows(table.records(header), 50)]
    if table.is_geo:
        kind = geo.matrix_format(table, has_rows=bool(below))
        first = 2 if names[1:2] == ["IDENTIFIER"] else 1
        return Layout(kind, names, header, first_array=first, description=1 if first == 2 else None)
    if options.header_line is None and _is_a_row_of_values(table, header, below, options):
        commented = commented_header(table)
        return (
            Layout(_kind(table), commented.cells, commented) if commented else headerless(table, _kind(table))
        )
    layout = Layout(_kind(table), names, header)
    if below and lacks_first_heading(names, below):
        if ID_HEADING.search(names[0]) and all(NUMBER_LIKE.fullmatch(row[1]) for row in below if row[1:]):
            raise InputError(
                f"{table.place(header.line)}: the header has {len(names)} cells, but the rows below have "
                f"{len(names) + 1}. Give every column a name."
            )
        layout.names, layout.shifted, layout.format = ["", *names], True, "R table"
    _recognise_pcl(layout, below)
    layout.top = _array_rows(table, layout, missing_words(options))
    return layout


def headerless(table: Table, kind: str) -> Layout:
    width = usual_width([record.cells for record in table.head])
    names = ["", *(f"Column {number}" for number in range(2, width + 1))]
    return Layout(kind, names, (table.preamble[-1] if table.preamble else START)._replace(line=0))


def lacks_first_heading(names: list[str], below: list[list[str]]) -> bool:
    """R's write.table gives the row names no heading. Rows that merely end in a separator differ from it."""
    longer = [row for row in below if len(row) == len(names) + 1]
    return 2 * len(longer) > len(below) and any(row[-1].strip() for row in longer)


def _kind(table: Table) -> str:
    if table.from_workbook:
        return "Excel workbook"
    if any("Program:featureCounts" in record.cells[0] for record in table.preamble):
        return "featureCounts table"
    mark = next(name for name, mark in SEPARATORS.items() if mark == table.separator[0])
    return f"{mark.capitalize()}-separated table"


def _gct(table: Table, version: str) -> Layout:
    sizes = " ".join(table.head[0].cells).split()
    wanted = 2 if version == "1.2" else 4
    if len(table.head) < 2 or len(sizes) < wanted or not all(re.fullmatch(r"\d{1,9}", s) for s in sizes):
        raise InputError(
            f"{table.place(table.head[0].line)}: a GCT {version} file gives its size here, as {wanted} whole "
            "numbers, and its header on the next line."
        )
    genes, arrays, described, top = map(int, [*sizes[:2], "1", "0"] if version == "1.2" else sizes[:4])
    header = table.head[1]
    names = [cell.strip() for cell in header.cells]
    found = max((i for i, name in enumerate(names) if name), default=0) - described
    if found != arrays:
        raise InputError(
            f"{table.place(table.head[0].line)} promises {arrays:,} arrays, but the header names "
            f"{max(found, 0):,}. Correct the number, or download the file again."
        )
    rows = list(islice(table.records(header), min(top, _MOST_ARRAY_ROWS)))
    description = 1 if version == "1.2" else None
    return Layout(f"GCT {version}", names, header, rows, 1 + described, arrays, genes, description)


def _res(table: Table, header: Record, names: list[str]) -> Layout:
    """Under the header stand the arrays' descriptions, if any, and then the number of genes."""
    layout = Layout("RES", names + [""] * (len(names) % 2), header, description=0)
    for record in islice(table.records(header), 2):
        if record.filled == 1 and re.fullmatch(r"\d{1,9}", record.cells[0].strip()):
            layout.header, layout.gene_count = record._replace(line=header.line), int(record.cells[0])
    return layout


def _recognise_pcl(layout: Layout, below: list[list[str]]) -> None:
    names = [name.upper() for name in layout.names]
    marks = [i for i, name in enumerate(names) if name in ("GWEIGHT", "GORDER")]
    if marks or names[0] == "GID":
        layout.format = "CDT" if names[0] == "GID" else "PCL"
        after = (
            (cell.strip() for row in below for cell in row[marks[-1] + 1 : -1] or row[-1:]) if marks else ()
        )
        layout.first_array = marks[-1] + 1 if any(map(NUMBER_LIKE.fullmatch, after)) else None
        layout.description = names.index("NAME", 1) if "NAME" in names[1:] else None


def _array_rows(table: Table, layout: Layout, missing: frozenset[str]) -> list[Record]:
    """The rows between the header and the first gene."""

    def label(record: Record) -> str:
        return record.cells[0].strip().upper()

    def describes_arrays(record: Record) -> bool:
        cells = {cell.strip() for cell in record.cells[layout.first_array or 1 :]}
        words = {cell for cell in cells if cell.lower() not in missing}
        if label(record) in ARRAY_ROWS or (label(record) == "AID" and any("ARRY" in w for w in words)):
            return True
        # A gene may have a name and then no values, or one word such as "n.d." in every cell.
        last = {cell.strip() for cell in record.cells[len(layout.names) // 2 :]} & words
        varied = len(words) > 1 or not label(record)
        full = 4 * record.filled >= 3 * len(layout.names) - 4 and record.cells[-1].strip() in words
        return bool(last) and varied and full and not any(map(NUMBER_LIKE.fullmatch, words))

    rows: list[Record] = []
    if layout.first_array:
        # To TreeView, every row before EWEIGHT is an annotation. A gene has a weight of its own.
        weight = slice(layout.first_array - 1, layout.first_array)
        unweighted = takewhile(
            lambda record: label(record) in ARRAY_ROWS or not "".join(record.cells[weight]).strip(),
            islice(table.records(layout.header), _MOST_ARRAY_ROWS),
        )
        rows = list(unweighted)
        rows = rows[: max((i + 1 for i, row in enumerate(rows) if label(row) in ARRAY_ROWS), default=0)]
    more = list(takewhile(describes_arrays, islice(table.records(rows[-1] if rows else layout.header), 50)))
    # Words all the way down are no annotations: the table holds no matrix, and is refused as that.
    ended = more and (len(more) == 50 or next(table.records(more[-1]), None) is None)
    if any(label(row) == "AID" for row in rows + more) and layout.format == "PCL":
        layout.format = "CDT"
    return rows if ended and label(more[-1]) not in ARRAY_ROWS else rows + more


def _is_a_row_of_values(table: Table, header: Record, below: list[list[str]], options: ReadOptions) -> bool:
    """Tells a first gene from samples that are named by numbers, such as times."""
    corner, *cells = (cell.strip() for cell in header.cells)
    missing = missing_words(options)
    numeric = [
        i for i in range(len(cells)) if any(NUMBER_LIKE.fullmatch("".join(r[i + 1 : i + 2])) for r in below)
    ]
    names = [cells[i] for i in numeric if cells[i].lower() not in missing]
    if not names or not all(map(NUMBER_LIKE.fullmatch, names)) or usual_width(below) > len(header.cells):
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


def commented_header(table: Table) -> Record | None:
    """Some programs put a # before the header."""
    if not table.preamble:
        return None
    last = table.preamble[-1]
    names = [name.strip() for name in table.split(last.cells[0].lstrip("# "))]
    fits = 1 < len(names) == len(table.head[0].cells) and all(names[1:])
    remark = last.cells[0].startswith("# ") and table.separator != "\t"
    return last._replace(cells=names) if fits and not remark else None

"""Where a matrix lies in a table: its header, the rows that describe arrays, and what its format declares."""

from dataclasses import dataclass, field
from itertools import takewhile

from analysis.formats.table import START, Record, Table, usual_width

ARRAY_ROWS = ("EWEIGHT", "EORDER")
MOST_ARRAY_ROWS = 2000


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
    ids: int = 0  # the column of ids, where the format puts it elsewhere than first
    measures: list[str] = field(default_factory=list)  # each column's, where MAGE-TAB's second row names it
    shifted: bool = False  # R gave the row names no heading

    @property
    def before_genes(self) -> Record:
        return self.top[-1] if self.top else self.header


def headerless(table: Table, kind: str) -> Layout:
    width = usual_width([record.cells for record in table.head])
    names = ["", *(f"Column {number}" for number in range(2, width + 1))]
    titles = takewhile(lambda record: record.filled == 1 and width > 2, table.head)
    return Layout(kind, names, [START, *table.preamble, *titles][-1]._replace(line=0))


def lacks_first_heading(names: list[str], below: list[list[str]]) -> bool:
    """R's write.table gives the row names no heading. Rows that merely end in a separator differ from it."""
    longer = [row for row in below if len(row) == len(names) + 1]
    last = -1 if names[-1] else -2  # the header may end in one too
    return 2 * len(longer) > len(below) and any("".join(row[last:]).strip() for row in longer)


def commented_header(table: Table) -> Record | None:
    """Some programs put a # before the header."""
    if not table.preamble:
        return None
    last = table.preamble[-1]
    names = [name.strip() for name in table.split(last.cells[0].lstrip("# "))]
    fits = 1 < len(names) == len(table.head[0].cells) and all(names[1:])
    remark = last.cells[0].startswith("# ") and table.separator != "\t"
    return last._replace(cells=names) if fits and not remark else None

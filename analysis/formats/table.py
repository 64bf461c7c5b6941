"""Delimited text as rows of cells. Matrices, sample sheets, trees and Excel sheets all come through here."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from analysis.errors import InputError
from analysis.formats.cells import MISSING, NUMBER_LIKE
from analysis.formats.foreign import what_else
from analysis.formats.options import ReadOptions
from analysis.formats.report import ReadError
from analysis.formats.text import as_utf8
from analysis.formats.upload import File, Upload

MOST_COLUMNS = 200_000
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_ALIGNED = "  "  # columns stand two or more spaces apart, so a name may hold one
_LONGEST_PREAMBLE = 200 << 20
_MOST_PASSED_LINES = 2_000_000
MOST_LINES_IN_A_CELL = 100
GEO_COUNTS = (
    "GEO keeps the counts on the series' page, under “Supplementary file” or “Download RNA-seq counts”"
)
_REMARK = re.compile(rb'\s*$|```|"?(#|![A-Za-z]+_|\^[A-Za-z]+\b)')


class Record(NamedTuple):
    line: int  # as the user's editor or spreadsheet numbers it
    cells: list[str]
    end: int  # the offset of what follows
    next_line: int

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


START = Record(0, [], 0, 1)


@dataclass(frozen=True)
class Table:
    name: str
    path: Path  # UTF-8, with plain line feeds
    line_count: int
    separator: str = "\t"
    from_workbook: bool = False

    def place(self, line: int, column: int | None = None) -> str:
        """Names a line, or a cell by its index in the line."""
        where = f"{self.name}, {'row' if self.from_workbook else 'line'} {line}"
        if column is None:
            return where
        return f"{where}, column {_letters(column) if self.from_workbook else column + 1}"

    @cached_property
    def preamble(self) -> list[Record]:
        """The comments and GEO metadata before the table, each as one cell."""
        remarks: list[Record] = []
        with self.path.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                if not _REMARK.match(line) and line.strip(b"\t,; \n"):
                    break
                if stream.tell() > _LONGEST_PREAMBLE or number > _MOST_PASSED_LINES // 4:
                    raise InputError(f"{self.name} has no table in its first {number:,} lines.")
                if line.strip(b"\t,; \n"):
                    remarks.append(Record(number, [line.decode().rstrip("\n")], stream.tell(), number + 1))
        return remarks

    @cached_property
    def head(self) -> list[Record]:
        """The first rows after the preamble."""
        head = first_rows(self.records(self.preamble[-1] if self.preamble else START), 50)
        if not head and self.preamble and self.preamble[0].cells[0].startswith("^"):
            raise InputError(
                f"{self.name} is a GEO record without a table, as is usual for RNA-seq. {GEO_COUNTS}."
            )
        if not head:
            raise InputError(f"{self.name} {'holds only comments' if self.preamble else 'is empty'}.")
        return head

    @property
    def is_geo(self) -> bool:
        return bool(self.preamble) and "_table_begin" in self.preamble[-1].cells[0]

    def split(self, line: str) -> list[str]:
        try:
            return self._split(iter([line]))
        except csv.Error:
            return line.split(self.separator)

    def records(self, after: Record = START, until: int | None = None) -> Iterator[Record]:
        """The rows that hold anything, up to the offset `until` or the end of a GEO table."""
        number, empty = after.next_line, 0
        with self.path.open("rb") as stream:
            stream.seek(after.end)
            while (until is None or stream.tell() < until) and (line := stream.readline()):
                if line.startswith(b"!") and b"_table_end" in line:
                    return
                if len(line) > MOST_COLUMNS and line.count(self.separator.encode()) > MOST_COLUMNS:
                    raise InputError(
                        f"{self.place(number)} has more than the limit of {MOST_COLUMNS:,} columns."
                    )
                cells, lines = self._next_row(line.decode().rstrip("\n"), stream)
                if any(map(str.strip, cells)) and not line.startswith(b"```"):  # a fence, pasted along
                    yield Record(number, cells, stream.tell(), number + lines)
                elif (empty := empty + 1) > _MOST_PASSED_LINES:
                    raise InputError(f"{self.name} has more than {_MOST_PASSED_LINES:,} empty lines.")
                number += lines

    def spread(self, after: Record, count: int) -> list[list[str]]:
        """Lines from all through the file, since its first rows are often controls or blanks."""
        step = max(1, (self.path.stat().st_size - after.end) // count)
        lines = []
        with self.path.open("rb") as stream:
            for offset in range(after.end, after.end + count * step, step):
                if offset > stream.tell():
                    stream.seek(offset - 1)
                    stream.readline()
                lines.append(stream.readline().decode().rstrip("\n"))
        return [self.split(line) for line in lines if line]

    def _next_row(self, line: str, stream: IO[bytes]) -> tuple[list[str], int]:
        """A row's cells and the lines that it takes. A quote that is never closed is only a character."""
        if '"' not in line:
            return self._split_plain(line), 1
        start = stream.tell()
        rest = (more.decode() for more in islice(stream, MOST_LINES_IN_A_CELL))
        try:
            cells = self._split(chain([line + "\n"], rest))
        except csv.Error:
            cells = []
        breaks = sum(cell.count("\n") for cell in cells)
        if self.from_workbook:
            return cells, 1
        plain = self._split_plain(line)
        if not cells or (breaks and len(plain) >= len(cells) and NUMBER_LIKE.fullmatch(plain[-1])):
            stream.seek(start)
            return plain, 1
        return cells, 1 + breaks

    def _split_plain(self, line: str) -> list[str]:
        if self.separator == _ALIGNED:
            return re.split(r"\s{2,}", line.strip())
        return line.split() if self.separator == " " else line.split(self.separator)

    def _split(self, lines: Iterator[str]) -> list[str]:
        first = next(lines)
        if '"' not in first:
            return self._split_plain(first)
        if self.separator[0] == " ":
            first = first.strip()
        rows = csv.reader(
            chain([first], lines), delimiter=self.separator[0], skipinitialspace=True, strict=True
        )
        return next(rows)


def open_text(file: File, upload: Upload, options: ReadOptions) -> Table:
    if what := what_else(file.start):
        raise InputError(f"{file.name} is {what}")
    table = Table(file.name, *as_utf8(file, upload))
    separator = SEPARATORS[options.separator] if options.separator else _separator(table)
    return table if separator == "\t" else replace(table, separator=separator)


def first_rows(records: Iterator[Record], count: int) -> list[Record]:
    """At most `count` rows, and fewer where rows are very long."""
    rows, cells = [], 0
    for record in islice(records, count):
        rows.append(record)
        cells += len(record.cells) + sum(map(len, record.cells)) // 10
        if cells > 1_000_000 and len(rows) > 4:
            break
    return rows


def usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, reversed(rows))).most_common(1)[0][0]


def find_header(table: Table, line: int | None = None) -> Record:
    """The row on `line`, else the first that is no title and no row of headings over groups of columns."""
    if line:
        header = next((record for record in table.records() if record.next_line > line), None)
        if header is None or header.line > line:
            raise ReadError(f"{table.place(line)} is empty, so it cannot be the header.", "header_line")
        return header
    head = table.head
    width = usual_width([record.cells for record in head])
    for index, record in enumerate(head):
        if width > 1 and record.filled == 1 and (width > 2 or record.cells[0].strip()):
            # R heads a single sample with its name alone.
            if width > 2 or _words_below(head[index + 1 :]):
                continue
        elif record.filled < width and _is_outdone(record, head[index + 1 :]):
            continue
        return record
    return head[0]


def _words_below(rows: list[Record]) -> list[Record]:
    """The rows before the first that holds a number."""
    numeric = (
        i for i, row in enumerate(rows) if any(NUMBER_LIKE.fullmatch(c.strip()) for c in row.cells[1:])
    )
    return rows[: next(numeric, len(rows))]


def _is_outdone(record: Record, below: list[Record]) -> bool:
    fullest = max((row.filled for row in below[:10]), default=0)
    words = _words_below(below[:10])
    if len(words) < len(below[:10]) and any(row.filled > record.filled + 1 for row in words):
        return True
    return 2 * record.filled < fullest or (len(record.cells) < fullest - 1 and record.filled <= 2)


def _separator(table: Table) -> str:
    lines = ["\t".join(record.cells)[:5000] for record in table.head[-20:]]
    if 2 * sum("\t" in line.strip() for line in lines) >= len(lines):
        return "\t"
    # The head was read as if tab-separated, which takes the quotes off a line's first cell.
    with table.path.open("rb") as stream:
        stream.seek(table.preamble[-1].end if table.preamble else 0)
        taken = stream.read(table.head[-1].end - stream.tell()).decode()
    headed = [line[:5000] for line in taken.split("\n") if line.strip()]
    lines = headed[-20:]
    scores = {mark: _fit(replace(table, separator=mark), lines) for mark in (";", ",", "|", " ", _ALIGNED)}
    # A mark that cuts the header and the rows alike beats one that frees more numbers from lists of exons.
    everywhere = [mark for mark in ";,|" if all(mark in line for line in headed)]
    even = [mark for mark in everywhere if 4 * scores[mark][1] > 3 * len(lines)]
    marked = max(even or ";,|", key=scores.__getitem__)
    spaced = max((" ", _ALIGNED), key=lambda mark: scores[mark][::-1])
    (numbers, evenness), (spaced_numbers, spaced_evenness) = scores[marked], scores[spaced]
    if spaced_evenness > evenness and (spaced_numbers > 2 * numbers or not evenness):
        return spaced
    return marked if evenness else "\t"


def _fit(table: Table, lines: list[str]) -> tuple[int, int]:
    """How many numbers a separator frees, and how many lines it cuts alike."""
    rows = [table.split(line) for line in lines]
    if 2 * sum(len(row) > 1 for row in rows) < len(rows):
        return 0, 0
    cells = (cell.strip(' "').lower() for row in rows for cell in row)
    numbers = sum(1 for cell in cells if cell and (cell in MISSING or NUMBER_LIKE.fullmatch(cell)))
    width = usual_width(rows)
    return numbers, sum(len(row) == width for row in rows) + (1 < len(rows[0]) == width - 1)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)

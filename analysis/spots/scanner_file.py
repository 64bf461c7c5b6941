"""Finds the table of spots in a scanner's text file, and the remarks above it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import polars as pl

from analysis.dataset import Floats
from analysis.errors import InputError
from analysis.formats.cells import NUMBER_LIKE
from analysis.formats.decimals import decimal_mark
from analysis.formats.report import ReadError
from analysis.formats.table import usual_width
from analysis.spots.array import as_numbers, as_text, finite_or_missing, fold
from analysis.spots.layout import PATH, SCANALYZE, Layout, layout_of, split
from analysis.spots.quotes import with_whole_rows
from analysis.wording import quoted

_MOST_HEADER_LINES = 2_000  # a GAL has one for each block
_SAMPLED_LINES = 12


class Cells(NamedTuple):
    """Some columns of a file's spots."""

    texts: pl.DataFrame
    numbers: dict[str, Floats]


@dataclass(frozen=True)
class ScannerFile:
    name: str
    path: Path
    layout: Layout
    remarks: dict[str, str]  # by folded name
    decimal: str
    cut_short: bool

    @property
    def format(self) -> str:
        return self.layout.format

    @property
    def headings(self) -> Sequence[str]:
        return self.layout.headings

    def table(self) -> pl.LazyFrame:
        return self.layout.table(self.path)

    def find(self, *names: str) -> str | None:
        """The first of the names that is there, whatever its letter case and spacing."""
        return self.layout.find(*names)

    def need(self, *names: str) -> str:
        if heading := self.find(*names):
            return heading
        raise InputError(
            f"{self.name} has no column {quoted(names[0])}, which a two-colour {self.format} file needs. "
            "Export it again with all its columns."
        )

    def remark(self, *names: str) -> str:
        return next((self.remarks[key] for key in map(fold, names) if key in self.remarks), "")

    def remarked_numbers(self, name: str) -> list[float]:
        return [float(number) for number in re.findall(r"-?\d{1,9}(?:\.\d+)?", self.remark(name))]


def open_scanner_file(name: str, path: Path, new_path: Callable[[], Path]) -> ScannerFile | None:
    """`path` holds UTF-8. None if it is in no format that we know."""
    above: list[str] = []
    with path.open(encoding="utf-8", errors="replace", newline="\n") as text:
        for line in islice(text, _MOST_HEADER_LINES):
            if layout := layout_of(line, len(above) + 1):
                separator, remarks_follow = layout.separator, layout.format == SCANALYZE
                below = [split(row, separator) for row in islice(text, _SAMPLED_LINES)]
                remarks = _remarks([*(split(row, separator) for row in above), *below * remarks_follow])
                if separator == "\t" and below:
                    tabs = max(len(layout.headings), usual_width(below)) - 1
                    path = with_whole_rows(name, path, layout.header_line, tabs, new_path)
                decimal, cut_short = _decimal(name, below), _is_cut_short(path, separator)
                return ScannerFile(name, path, layout, dict(remarks), decimal, cut_short)
            above.append(line[:20_000])
    return None


def read_cells(files: Sequence[ScannerFile], texts: Sequence[str], numeric: Sequence[str]) -> list[Cells]:
    """Files of one layout take one query, which costs more than parsing a small file does.

    If anything in them is not plain, each is read as text, so that a fault can be named.
    """
    if all(file.decimal == "point" and not file.cut_short for file in files):
        with suppress(pl.exceptions.PolarsError):
            table = files[0].layout.with_numbers([file.path for file in files], texts, numeric)
            frame = _collect(table, texts, [*numeric, PATH])
            sizes = frame[PATH].rle().struct.field("len").to_list()
            if len(sizes) == len(files):
                labels, numbers = (
                    frame.drop(*numeric, PATH),
                    {h: finite_or_missing(frame[h]) for h in numeric},
                )
                return [
                    Cells(labels[start:end], {heading: numbers[heading][start:end] for heading in numeric})
                    for start, end in pairwise(accumulate(sizes, initial=0))
                ]
    return [_read_as_text(file, texts, numeric) for file in files]


def _read_as_text(file: ScannerFile, texts: Sequence[str], numeric: Sequence[str]) -> Cells:
    name, table = file.name, file.table()
    try:
        frame = _collect(table, texts, numeric)
    except pl.exceptions.PolarsError:
        raise InputError(f"{name} has a quote mark that is never closed, or is not plain text.") from None
    if frame.is_empty():
        raise InputError(f"{name} has headings but no spots.")
    if file.cut_short:
        raise InputError(f"{name} is cut short after {len(frame):,} spots. Copy it again.")
    return Cells(frame.drop(numeric), {h: as_numbers(frame[h], name, table, file.decimal) for h in numeric})


def _collect(table: pl.LazyFrame, texts: Sequence[str], others: Sequence[str]) -> pl.DataFrame:
    columns = [*others, *(as_text(pl.col(each)) for each in texts)]
    return table.select(columns).collect(engine="in-memory").rechunk()


def _decimal(name: str, rows: list[list[str]]) -> str:
    try:
        return decimal_mark(name, chain.from_iterable(rows), trust_points=True) or "point"
    except ReadError:
        raise InputError(
            f"{name} has commas that may be decimal or part thousands. Save it with points."
        ) from None


def _is_cut_short(path: Path, separator: str) -> bool:
    """The last line is a spot's, and stops before numbers that those above it have, or has no end."""
    with path.open("rb") as stream:
        stream.seek(max(path.stat().st_size - 20_000, 0))
        tail = stream.read().decode(errors="replace").rstrip("\x1a \r")
    lines = [*filter(str.strip, tail.split("\n"))][-4:] or [""]
    # Between tabs a quote mark may be stray; elsewhere it guards a separator.
    *above, last = (line.split("\t") if separator == "\t" else split(line, separator) for line in lines)
    if not above or len(last) >= min(map(len, above)):
        return False
    if not tail.endswith("\n"):
        return True
    is_spot = last[0] == above[-1][0] or last[0].strip('"').isdecimal()
    return is_spot and any(NUMBER_LIKE.fullmatch(cell.strip()) for cell in above[-1][len(last) :])


def _remarks(rows: list[list[str]]) -> Iterator[tuple[str, str]]:
    for cells, below in zip(rows, [*rows[1:], []], strict=False):
        first = cells[0]
        if first == "FEPARAMS":
            yield from zip(map(fold, cells), below, strict=False)
        elif first == "REMARK" and len(cells) > 2:
            yield fold(cells[1]), cells[2]
        elif "=" in first:
            key, _, value = "\t".join(cells).partition("=")
            yield fold(key.lstrip("!")), value.strip()

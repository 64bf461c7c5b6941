"""How a scanner's table of spots is laid out, as its row of headings shows."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from analysis.formats.cells import distinct_names
from analysis.spots.array import LINE, as_text, by_folded, fold

GENEPIX, AGILENT, SMD, SCANALYZE, SPOT, GAL = "GenePix", "Agilent", "SMD", "ScanAlyze", "Spot", "GAL"
PATH = "\tpath"  # heads each spot's file

_MOST_COLUMNS = 2_000
_LONGEST_LINE = 100_000
# A format is known by its headings, which outlive a trip through a spreadsheet; the first match counts.
_SIGNS = [
    (GENEPIX, {"block", "column", "row", "x", "y"}),
    (GENEPIX, {"block", "column", "row", "flags"}),
    (GENEPIX, {"block", "column", "row", "b635median"}),
    (AGILENT, {"featurenum", "row", "col"}),
    (SMD, {"spot", "ch1imean"}),
    (SMD, {"spot", "ch1intensity(mean)"}),
    (SMD, {"spot", "lograt2nmean"}),
    (SCANALYZE, {"grid", "ch1i", "ch2i"}),
    (SPOT, {"grid.r", "grid.c", "spot.r", "spot.c"}),
    (GAL, {"block", "column", "row", "id"}),
    (GAL, {"block", "column", "row", "name"}),
]
_MAY_BE_HEADER = re.compile(r"block|featurenum|spot|grid")
_ROW_MARKS = {AGILENT: ("FEATURES", "DATA"), SCANALYZE: ("HEADER", "SPOT")}


@dataclass(frozen=True)
class Layout:
    format: str
    separator: str
    header_line: int
    headings: tuple[str, ...]

    def find(self, *names: str) -> str | None:
        for name in names:
            if heading := self._by_folded.get(fold(name)):
                return heading
        return None

    def table(self, path: Path) -> pl.LazyFrame:
        """Every column as text, and each spot's LINE."""
        # The header is read too, so that the first row has its full width.
        table = self._scan(
            [path], self.header_line - 1, (), row_index_name=LINE, row_index_offset=self.header_line
        )
        return table.filter(self._is_spot(()), pl.col(LINE) > self.header_line)

    def with_numbers(
        self, paths: Sequence[Path], texts: Sequence[str], numeric: Sequence[str]
    ) -> pl.LazyFrame:
        """The spots of one file after another, each with its PATH. Fails on a number that is not plain."""
        remark = "REMARK" if self.format == SCANALYZE else None  # such rows put words under its numbers
        table = self._scan(paths, self.header_line, numeric, include_file_paths=PATH, comment_prefix=remark)
        is_spot = self._is_spot(numeric)
        columns = list({*texts, *numeric, *is_spot.meta.root_names(), PATH})
        # The files are joined first, or each further operation would be started once a file.
        return table.select(columns).collect(engine="in-memory").rechunk().lazy().filter(is_spot)

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        return by_folded(self.headings)

    def _is_spot(self, numeric: Sequence[str]) -> pl.Expr:
        first, marks = pl.col(self.headings[0]), _ROW_MARKS.get(self.format, ("", ""))
        if self.headings[0].upper() == marks[0]:
            return as_text(first).str.to_uppercase() == marks[1]
        place = self.find("Row", "spot.r", "Spot") or self.headings[0]
        wanted = pl.col(place).is_not_null() if place in numeric else as_text(pl.col(place)) != ""
        if place == self.headings[0] and place not in numeric:  # a closing remark fills that cell alone
            wanted &= first.str.contains(r"^\s*\d") | pl.col(self.headings[1]).is_not_null()
        if self.headings[0] not in numeric:
            wanted &= ~as_text(first).is_in(["Total", "TOTAL", "Sum", "Mean", "Average"])
        return wanted

    def _scan(self, paths: Sequence[Path], skipped: int, numeric: Sequence[str], **more: Any) -> pl.LazyFrame:
        return pl.scan_csv(
            list(paths),
            has_header=False,
            skip_lines=skipped,
            separator=self.separator,
            # Two stray quote marks would swallow the rows between. See `quotes`.
            quote_char=None if self.separator == "\t" else '"',
            schema=dict.fromkeys(self.headings, pl.String()) | dict.fromkeys(numeric, pl.Float64()),
            truncate_ragged_lines=True,
            glob=False,
            **more,
        )


def layout_of(line: str, number: int) -> Layout | None:
    """None unless this line of a file is a row of headings that we know."""
    return _layout_of(line[:_LONGEST_LINE], number) if _MAY_BE_HEADER.search(line[:20_000].lower()) else None


@lru_cache(64)
def _layout_of(line: str, number: int) -> Layout | None:
    separator = max("\t;,|", key=line.count)
    cells = split(line, separator)
    folded = set(map(fold, cells))
    kind = next((kind for kind, signs in _SIGNS if signs <= folded), None)
    if not kind or len(cells) > _MOST_COLUMNS:
        return None
    # polars would take these for patterns.
    headings = distinct_names(cell.lstrip("^*") or "Unnamed" for cell in cells)
    return Layout(kind, separator, number, tuple(headings))


def split(line: str, separator: str) -> list[str]:
    bare = line[:_LONGEST_LINE].replace("\r", "").rstrip("\n")
    if '"' not in bare:  # twice as quick
        return [*map(str.strip, bare.split(separator))]
    return [*map(str.strip, next(csv.reader([bare], delimiter=separator, skipinitialspace=True)))]

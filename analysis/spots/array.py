"""One hybridised array, in the same terms whichever program measured it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
from pydantic import BaseModel

from analysis.dataset import Floats
from analysis.errors import InputError
from analysis.formats.cells import MISSING, Notation
from analysis.wording import listed, quoted

LINE = "\tline"  # heads the line numbers; no heading in a file holds a tab
_NO_NUMBER = MISSING | {"error", "inf", "-inf", "1.#inf", "-1.#inf", "1.#qnan", "-1.#ind"}


class Geometry(BaseModel, frozen=True):
    """How the spots' positions become pixels of a scan: (position − origin) / pixel_size."""

    pixel_size: float = 1
    origin: tuple[float, float] = (0, 0)
    jpeg_origin: tuple[float, float] | None = None  # GenePix crops its JPEG to the spots
    nominal: bool = False  # the positions are where the printer aimed, not where spots were found


class Header(BaseModel, frozen=True):
    name: str
    file: str
    key: str  # a checksum of the file's name and its spots, by which results find them again
    format: str
    id_columns: list[str]  # the columns that may hold the gene id, likeliest first
    decimal: str = "point"  # GenePix writes commas on a computer that is set to them
    geometry: Geometry = Geometry()
    images: list[tuple[str, int | None]] = []  # the scan's files and pages as the header has them, red first
    jpeg: str = ""


@dataclass(frozen=True, eq=False)
class Array:
    """Its three tables have a row a spot, in the file's order."""

    header: Header
    # block, row, column, x, y, diameter, red, green, red_background, green_background, and whichever of
    # correlation, saturation and flag the format gives, all as floats; and flagged, true for a bad spot.
    spots: pl.DataFrame
    labels: pl.DataFrame  # the text that says what was printed
    table: Callable[[], pl.LazyFrame]  # every column of the file as text, which is seldom asked for

    @property
    def name(self) -> str:
        return self.header.name

    def __len__(self) -> int:
        return len(self.spots)

    def __getitem__(self, quantity: str) -> Floats:
        return self.spots[quantity].to_numpy()

    def net(self, channel: str) -> Floats:
        """Foreground less background; missing unless it is positive."""
        signal = self[channel] - self[f"{channel}_background"]
        return np.where(signal > 0, signal, np.nan)

    @cached_property
    def headings(self) -> list[str]:
        return [
            name
            for name in dict.fromkeys([*self.labels.columns, *self.table().collect_schema()])
            if name != LINE
        ]

    def heading(self, name: str) -> str:
        if found := find_heading(self.headings, name):
            return found
        raise InputError(
            f"{self.header.file} has no column {quoted(name)}. It has {listed(self.headings, 80)}."
        )

    def text(self, name: str) -> pl.Series:
        heading = self.heading(name)
        if heading in self.labels.columns:
            return self.labels[heading]
        cells = pl.nth(self.table().collect_schema().names().index(heading))
        return self.table().select(as_text(cells)).collect().to_series()

    def numbers(self, name: str) -> Floats:
        return as_numbers(self.text(name), self.header.file, self.table(), self.header.decimal)


def find_heading(headings: Sequence[str], name: str) -> str | None:
    """Whatever its letter case and spacing."""
    return by_folded(headings).get(fold(name))


def by_folded(headings: Sequence[str]) -> dict[str, str]:
    return {fold(heading): heading for heading in reversed(headings)}


@lru_cache(4096)
def fold(heading: str) -> str:
    return "".join(heading.lower().replace("_", " ").split())


def as_text(cells: pl.Expr) -> pl.Expr:
    return cells.fill_null("").str.strip_chars(' "')


def as_numbers(cells: pl.Series, file: str, table: pl.LazyFrame, decimal: str) -> Floats:
    """Refuses a cell that is neither a number nor a word for none, and says where it is."""
    numbers = cells.cast(pl.Float64, strict=False)
    if decimal == "comma" or numbers.null_count() > cells.null_count():
        numbers, strays = Notation(_NO_NUMBER, decimal).parse(cells.fill_null("").str.strip_chars('"'))
        if strays.any():
            row = strays.arg_true()[0]
            line = table.select(LINE).collect().item(row, 0)
            raise InputError(
                f"{file}, line {line}: {quoted(cells[row])} under {quoted(cells.name)} is not a number."
            )
    return finite_or_missing(numbers)


def finite_or_missing(numbers: pl.Series) -> Floats:
    values = numbers.to_numpy()
    return np.where(np.isfinite(values), values, np.nan)


def base_name(path: str) -> str:
    """Of a path from any system."""
    return re.split(r"[/\\]", path)[-1].strip()


def stem_of(path: str) -> str:
    return re.sub(r"(?i)\.(gpr|spot|dat|txt|xls|tsv|csv|smd|tiff?|jpe?g|png)$", "", base_name(path))

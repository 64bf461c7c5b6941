"""Array lists (GAL): what was printed where, for the programs whose output does not say."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from analysis.errors import InputError
from analysis.spots.scanner_file import ScannerFile, read_cells
from analysis.wording import listed

PLACE = ["block", "row", "column"]


@dataclass(frozen=True)
class ArrayList:
    file: ScannerFile

    @cached_property
    def _printed(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        file = self.file
        places = [file.need(name) for name in PLACE]
        [cells] = read_cells([file], [heading for heading in file.headings if heading not in places], places)
        numbers = pl.DataFrame([cells.numbers[name] for name in places], PLACE, orient="col")
        if numbers.is_duplicated().any():
            block, row, column = numbers.filter(numbers.is_duplicated()).row(0)
            raise InputError(f"{file.name} lists block {block:g}, row {row:g}, column {column:g} twice.")
        return numbers.with_row_index("entry"), cells.texts

    def __len__(self) -> int:
        return len(self._printed[0])

    def entries(self, spots: pl.DataFrame) -> pl.Series:
        """Each spot's row in the list, or null."""
        return spots.select(PLACE).join(self._printed[0], PLACE, "left", maintain_order="left")["entry"]

    def labels(self, spots: pl.DataFrame) -> pl.DataFrame:
        return self._printed[1].select(pl.all().gather(self.entries(spots)).fill_null(""))

    def positions(self, spots: pl.DataFrame) -> dict[str, np.ndarray]:
        """Where the printer aimed, in micrometres; nothing unless every block is described."""
        blocks, of_spot = np.unique(spots["block"].to_numpy(), return_inverse=True)
        stated = [self.file.remarked_numbers(f"Block{block:g}") for block in blocks]
        if any(len(numbers) != 7 for numbers in stated):
            return {}
        left, top, diameter, _, across, _, down = np.array(stated)[of_spot].T
        row, column = spots["row"].to_numpy() - 1, spots["column"].to_numpy() - 1
        return {"x": left + across * column, "y": top + down * row, "diameter": diameter}


def list_for(name: str, spots: pl.DataFrame, lists: list[ArrayList]) -> ArrayList:
    """Of the lists that fit the array's grid, the one of its size, else the one in its folder."""
    # A list may lack the places where nothing was printed, and a file the spots that were not measured.
    fitting = [gal for gal in lists if gal.entries(spots).count() == min(len(gal), len(spots))]
    fitting = [gal for gal in fitting if len(gal) == len(spots)] or fitting
    folder = name.rpartition("/")[0]
    fitting = [gal for gal in fitting if gal.file.name.rpartition("/")[0] == folder] or fitting
    if not fitting:
        raise InputError(
            f"The blocks, rows and columns of {name} do not fit {listed([gal.file.name for gal in lists])}. "
            "Add the GAL file of its own print."
        )
    if not all(gal.labels(spots).equals(fitting[0].labels(spots)) for gal in fitting[1:]):
        raise InputError(
            f"{name} fits each of {listed([gal.file.name for gal in fitting])}. "
            "Zip each GAL file in a folder with its own arrays."
        )
    return fitting[0]

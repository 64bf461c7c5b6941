"""Draws scanned spots over a figure's cells, or beside them."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from PIL import Image

from analysis.dataset import Positions
from analysis.errors import InputError
from analysis.render.figure_options import FigureOptions
from analysis.render.palettes import GREYS, as_rgb
from analysis.render.scene import POINTS_PER_INCH, Box, Picture, Shape
from analysis.render.side import Placing
from analysis.render.view import View

LEAST_PIXELS = 8  # a side; a smaller spot shows no more than its square does
MOST_SPOT_CELLS = 120_000
_MOST_PIXELS = {"png": 96, "svg": 32, "pdf": 32}  # a side; a scan seldom has more than 32


class Spots(Protocol):
    scanned: list[bool]  # for each array

    def strip(self, genes: Positions, array: int, size: int, missing: np.ndarray) -> np.ndarray:
        """Genes × size × size × RGB."""


class SpotDrawing:
    """An array with no scan keeps its squares."""

    def __init__(self, spots: Spots | None, view: View, options: FigureOptions) -> None:
        if spots is None or not any(spots.scanned):
            raise InputError("This heatmap has no scanned spots to draw. Choose even squares.")
        self.spots, self.options = spots, options
        self.parts = 2 if view.cells == "both" else 1  # across a cell
        self.missing = as_rgb([GREYS[view.missing_grey]])[0]

    def check(self, rows: list[Placing], columns: list[Placing]) -> None:
        cells = sum(placing.count for placing in rows) * sum(placing.count for placing in columns)
        if cells > MOST_SPOT_CELLS:
            raise InputError(
                f"A figure can hold the spots of {MOST_SPOT_CELLS:,} cells, not {cells:,}. Select fewer."
            )
        if self._pixels(self._side(rows[0], columns[0])) < LEAST_PIXELS:
            raise InputError(
                "The spots would be too small to see. Export a selection, or a PDF of many pages."
            )

    def shapes(self, genes: Positions, rows: Placing, arrays: Positions, columns: Placing) -> Iterator[Shape]:
        side, step = self._side(rows, columns), columns.length / columns.count
        size, room = min(self._pixels(side), _MOST_PIXELS[self.options.format]), step / self.parts
        padding = round(size * (rows.length / rows.count / side - 1) / 2)
        for place, array in enumerate(arrays[columns.part].tolist()):
            if self.spots.scanned[array]:
                squares = self.spots.strip(genes[rows.part], array, size, self.missing)
                strip = np.pad(squares, ((0, 0), (padding, padding), (0, 0), (0, 0))).reshape(-1, size, 3)
                left = columns.start + (place + 1) * step - room
                yield Box(left, rows.start, room, rows.length, "#000000")
                yield Picture(left + (room - side) / 2, rows.start, side, rows.length, Image.fromarray(strip))

    def _side(self, rows: Placing, columns: Placing) -> float:
        return min(rows.length / rows.count, columns.length / columns.count / self.parts)

    def _pixels(self, points: float) -> int:
        return round(points * self.options.dpi / POINTS_PER_INCH)

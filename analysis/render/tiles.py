"""Tiles: rectangles of a heatmap as numbers, averaged along each axis on its own. The browser colours them.

A tile is averaged when it is asked for, which holds for any order, flip and row scaling, as no pyramid of
ready-made tiles could. Stored ahead are only the drawn orders, the genes' centres and spreads, and a large
map's summary. So a tile in the usual order reads neither labels nor trees.
"""

from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from analysis.dataset import Positions
from analysis.errors import InputError
from analysis.heatmap import Heatmap
from analysis.render.arrange import Arrangement, arrange
from analysis.render.averaging import average
from analysis.render.scaling import RowScaling, Scaling, auto_row_scaling, resolve
from analysis.render.tiles_summary import GENES_A_ROW, LEAST_CELLS, Summary, write_summary
from analysis.render.view import AxisView, Colouring, View
from analysis.store import load_arrays, load_heatmap, map_array
from analysis.tree import Tree

Side = Literal["genes", "arrays"]

TILES_FILE = "tiles.npz"
MOST_TILE_CELLS = 2**20


@dataclass(frozen=True)
class Bins:
    """The drawn positions from `start` up to `stop`, `size` at a time; the last bin may hold fewer."""

    start: int
    stop: int
    size: int

    def edges(self, count: int) -> Positions:
        if not (0 <= self.start < self.stop <= count and self.size >= 1):
            raise InputError(f"A tile must lie within 0 to {count:,}, with at least one entry to a bin.")
        return np.array([*range(self.start, self.stop, self.size), self.stop])


def write_tiles(heatmap: Heatmap, view_folder: Path) -> None:
    dataset = heatmap.dataset
    scalings = [resolve(dataset, Colouring.parse({"row_scaling": mode})) for mode in get_args(RowScaling)]
    stored = {f"{s.row_scaling}.{name}": value for s in scalings for name, value in vars(s).items()}
    stored |= {"genes": heatmap.gene_order, "arrays": heatmap.array_order, "auto": auto_row_scaling(dataset)}
    np.savez(view_folder / TILES_FILE, **stored)
    if dataset.values.size >= LEAST_CELLS:
        write_summary(dataset.values, heatmap.gene_order, scalings, view_folder)


class Tiles:
    """A stored heatmap, opened for serving. Threads may share it."""

    def __init__(self, view_folder: Path) -> None:
        self.folder = view_folder
        self.values = map_array(view_folder / "values.npy")
        arrays = load_arrays(view_folder / TILES_FILE)
        stored: dict[str, Any] = {name: each if each.ndim else each.item() for name, each in arrays.items()}
        self.scalings: dict[str, Scaling] = {
            mode: Scaling(*(stored[f"{mode}.{field.name}"] for field in fields(Scaling)))
            for mode in get_args(RowScaling)
        }
        self.auto_row_scaling: RowScaling = stored["auto"]
        self._usual_orders = {side: stored[side] for side in get_args(Side)}
        self._summaries = {mode: Summary.load(view_folder, mode) for mode in self.scalings}

    @cached_property
    def heatmap(self) -> Heatmap:
        return load_heatmap(self.folder)

    def tree(self, side: Side) -> Tree | None:
        return self.heatmap.gene_tree if side == "genes" else self.heatmap.array_tree

    def arranged(self, side: Side, view: AxisView) -> Arrangement:
        return arrange(getattr(self.heatmap.dataset, side), self.tree(side), view)

    def scaling(self, row_scaling: str) -> Scaling:
        return self.scalings[self.auto_row_scaling if row_scaling == "auto" else row_scaling]

    def tile(self, view: View, genes: Bins, arrays: Bins) -> NDArray[np.float32]:
        """NaN marks a bin whose cells are all missing."""
        row_edges, column_edges = genes.edges(self.values.shape[0]), arrays.edges(self.values.shape[1])
        if (len(row_edges) - 1) * (len(column_edges) - 1) > MOST_TILE_CELLS:
            raise InputError(f"A tile can have at most {MOST_TILE_CELLS:,} bins. Ask for larger bins.")
        rows, columns = self.order("genes", view.genes), self.order("arrays", view.arrays)
        scaling = self.scaling(view.row_scaling)
        summary = self._summaries[scaling.row_scaling]
        aligned = ((row_edges % GENES_A_ROW == 0) | (row_edges == len(rows))).all()
        if summary and aligned and rows is self._usual_orders["genes"]:
            return summary.average(row_edges, columns, column_edges)
        return average(self.values, scaling, rows, row_edges, columns, column_edges)

    def profiles(self, row_scaling: str, genes: list[int], lines: list[int]) -> NDArray[np.float32]:
        """The mean of `genes` as they are drawn, then each of `lines`. All positions are the file's."""
        rows = self.positions([*genes, *lines])
        row_edges = np.array([0, *range(len(genes), len(rows) + 1)])
        columns = np.arange(self.values.shape[1] + 1)
        return average(self.values, self.scaling(row_scaling), rows, row_edges, columns[:-1], columns)

    def positions(self, entries: list[int], side: Side = "genes") -> Positions:
        """Checks positions that came from outside."""
        count = len(self._usual_orders[side])
        if not 0 <= min(entries, default=-1) <= max(entries) < count:
            raise InputError(f"Choose {side} by their positions, from 0 to {count - 1:,}.")
        return np.array(entries)

    def order(self, side: Side, view: AxisView) -> Positions:
        if view.order == "tree" and not view.flips:
            return self._usual_orders[side]
        return _unusual_order(self, side, view)


@lru_cache(8)
def _unusual_order(tiles: Tiles, side: Side, view: AxisView) -> Positions:
    return tiles.arranged(side, view).order

"""A large map in small: the mean and the number of values in each array, for every 16 genes as usually drawn.

A zoomed-out tile is then a weighted mean of these, at a sixteenth of the reading. Arrays stay in file order
and unaveraged, so one summary serves every order of the arrays.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analysis.dataset import Floats, Positions
from analysis.render.averaging import average
from analysis.render.scaling import Scaling
from analysis.store import map_array

GENES_A_ROW = 16
LEAST_CELLS = 3_000_000  # a smaller map is averaged whole in a few milliseconds


def write_summary(values: Floats, order: Positions, scalings: list[Scaling], folder: Path) -> None:
    edges, columns = np.r_[0 : len(order) : GENES_A_ROW, len(order)], np.arange(values.shape[1] + 1)
    counts = np.add.reduceat(~np.isnan(values)[order], edges[:-1], dtype=np.uint8)
    np.save(folder / "summary_counts.npy", counts)
    for scaling in scalings:
        means = average(values, scaling, order, edges, columns[:-1], columns)
        np.save(folder / f"summary_{scaling.row_scaling}.npy", np.nan_to_num(means))


@dataclass(frozen=True, eq=False)
class Summary:
    means: NDArray[np.float32]  # 0 where there is no value
    counts: NDArray[np.uint8]

    @classmethod
    def load(cls, folder: Path, row_scaling: str) -> Self | None:
        path = folder / f"summary_{row_scaling}.npy"
        return cls(map_array(path), map_array(folder / "summary_counts.npy")) if path.exists() else None

    def average(
        self, row_edges: Positions, columns: Positions, column_edges: Positions
    ) -> NDArray[np.float32]:
        """As `averaging.average`. Every row edge is a multiple of 16, or the end of the map."""
        edges = -(-row_edges // GENES_A_ROW)
        rows, shown = slice(edges[0], edges[-1]), columns[column_edges[0] : column_edges[-1]]

        def totals(cells: np.ndarray) -> Floats:
            by_genes = np.add.reduceat(cells, edges[:-1] - edges[0], dtype=np.float64)
            return np.add.reduceat(by_genes, column_edges[:-1] - column_edges[0], axis=1)

        means, counts = self.means[rows].take(shown, axis=1), self.counts[rows].take(shown, axis=1)
        with np.errstate(invalid="ignore"):
            return (totals(means * counts) / totals(counts)).astype(np.float32)

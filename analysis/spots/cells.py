"""The spots behind the cells of a heatmap, after whatever recipe and clustering made it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from analysis.dataset import Dataset, Positions
from analysis.spots.crops import has_crops, load_crops
from analysis.spots.retrieval import Provenance

MOST_DRAWN = 16  # in one cell


class CellSpots:
    """`dataset` comes from the retrieved one. `folders` hold the crops of the arrays that have scans."""

    def __init__(self, dataset: Dataset, provenance: Provenance, folders: Sequence[Path | None]) -> None:
        self.provenance, self.shape = provenance.after_recipe(dataset), dataset.shape
        self.folders = [folder if has_crops(folder) else None for folder in folders]
        columns = self.provenance.columns
        self.scanned = [any(self.folders[c] for c in columns[array]) for array in range(len(dataset.arrays))]

    def behind(self, genes: Positions, array: int) -> tuple[Positions, Positions, Positions]:
        """Each spot's place among `genes`, and its row and column in the provenance. Good ones first."""
        rows, columns = self.provenance.rows.take(genes), self.provenance.columns[array]
        cell = np.repeat(np.arange(len(genes)), np.diff(rows.starts) * len(columns))
        row, column = np.repeat(rows.positions, len(columns)), np.tile(columns, len(rows.positions))
        order = np.lexsort((self.provenance.faults[row, column] != 0, cell))
        order = order[self.provenance.spots[row[order], column[order]] >= 0]
        return cell[order], row[order], column[order]

    def strip(self, genes: Positions, array: int, size: int, missing: np.ndarray) -> np.ndarray:
        """A square of RGB pixels for each gene. Several spots share it; one that was left out is grey."""
        cell, row, column = self.behind(genes, array)
        pictured = np.array([folder is not None for folder in self.folders])[column]
        cell, row, column = cell[pictured], row[pictured], column[pictured]
        counts = np.bincount(cell, minlength=len(genes))
        squares = np.zeros((len(genes), size, size, 3), np.uint8)
        squares[counts == 0] = missing
        slot, count = np.arange(len(cell)) - cell.searchsorted(cell), np.minimum(counts[cell], MOST_DRAWN)
        across = np.ceil(np.sqrt(count)).astype(int)
        for source, wide in set(zip(column.tolist(), across.tolist(), strict=True)):
            chosen = (column == source) & (across == wide) & (slot < MOST_DRAWN)
            side, lines = size // wide, -(-count[chosen] // wide)
            crops = self.crops(row[chosen], source, side)
            tops = (size - lines * side) // 2 + slot[chosen] // wide * side
            for at, top, left, crop in zip(
                cell[chosen], tops, slot[chosen] % wide * side, crops, strict=True
            ):
                squares[at, top : top + side, left : left + side] = crop
        return squares

    def crops(self, rows: Positions, column: int, side: int) -> np.ndarray:
        folder = self.folders[column]
        assert folder is not None
        crops = load_crops(folder, self.provenance.spots[rows, column])
        if self.provenance.swapped[column]:  # so that red means the same in every column
            crops = crops[..., [1, 0, 2]]
        failed = self.provenance.faults[rows, column] != 0
        crops[failed] = (70 + crops[failed].max(axis=3, keepdims=True) * 0.6).astype(np.uint8)
        stacked = Image.fromarray(crops.reshape(-1, crops.shape[2], 3))
        resized = stacked.resize((side, side * len(rows)), Image.Resampling.BOX)  # never mixes two crops
        return np.asarray(resized).reshape(len(rows), side, side, 3)

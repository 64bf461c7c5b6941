"""Tiles: rectangles of a heatmap as numbers, which the browser colours."""

from pathlib import Path

import numpy as np

from analysis.heatmap import Heatmap


def write_tiles(heatmap: Heatmap, view_folder: Path) -> None:
    """Stores what a tile needs beside the values, so that serving one reads neither labels nor trees."""
    np.savez(view_folder / "tiles.npz", genes=heatmap.gene_order, arrays=heatmap.array_order)

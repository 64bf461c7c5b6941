"""The result files of anything that ends in a heatmap."""

from pathlib import Path

import numpy as np

from analysis.formats import write, write_table
from analysis.formats.cdt import write_treeview
from analysis.heatmap import Heatmap
from analysis.methods.method import Progress
from analysis.render.figure import write_overview
from analysis.render.tiles import write_tiles
from analysis.render.view import Colouring
from analysis.store import save_heatmap

VIEW_FOLDER = "view"  # what the viewer reads; the files beside it are the downloads


def write_heatmap_files(
    heatmap: Heatmap, colouring: Colouring, stem: str, folder: Path, progress: Progress
) -> None:
    progress("Drawing the heatmap", None)
    write_view(heatmap, folder)
    write_overview(heatmap, colouring, folder / "heatmap.png", folder / VIEW_FOLDER / "thumbnail.png")
    progress("Writing the files", None)
    write(heatmap.dataset, folder / f"{stem}.pcl")
    write_treeview(heatmap, folder / f"{stem}.cdt")


def write_support(heatmap: Heatmap, path: Path) -> None:
    """A line for each scored branch, named as in the .gtr and .atr files."""
    columns: dict[str, list[str | float]] = {"tree": [], "node": [], "leaves": [], "support": []}
    for name, tree in (("genes", heatmap.gene_tree), ("arrays", heatmap.array_tree)):
        if tree and tree.support is not None:
            merges = np.flatnonzero(~np.isnan(tree.support))
            columns["tree"] += [name] * len(merges)
            columns["node"] += [f"NODE{merge + 1}X" for merge in merges]
            columns["leaves"] += tree.sizes[tree.leaf_count + merges].tolist()
            columns["support"] += tree.support[merges].round(4).tolist()
    write_table(columns, path)


def view_folder(result: Path, part: str = "") -> Path:
    """A result may hold further heatmaps, each named by letters, digits and hyphens."""
    return result / VIEW_FOLDER / "parts" / part if part else result / VIEW_FOLDER


def write_view(heatmap: Heatmap, result: Path, part: str = "") -> None:
    folder = view_folder(result, part)
    folder.mkdir(parents=True, exist_ok=True)
    save_heatmap(heatmap, folder)
    write_tiles(heatmap, folder)

"""The result files of a search for one gene or profile."""

from pathlib import Path

import numpy as np

from analysis.correlation.search import Correlated
from analysis.dataset import Dataset
from analysis.formats import write_table
from analysis.heatmap import Heatmap
from analysis.methods.heatmap_files import VIEW_FOLDER
from analysis.render.figure import write_overview
from analysis.render.view import Colouring


def write_correlated(dataset: Dataset, found: Correlated, folder: Path) -> None:
    write_ranking(dataset, found, folder / "correlated.tsv")
    rows = found.rows if found.row is None else np.array([found.row, *found.rows])
    if len(rows):
        thumbnail = folder / VIEW_FOLDER / "thumbnail.png"
        write_overview(Heatmap(dataset.take_genes(rows)), Colouring(), folder / "heatmap.png", thumbnail)


def write_ranking(dataset: Dataset, found: Correlated, path: Path) -> None:
    genes = dataset.genes.take(found.rows)
    columns = {"gene": genes.ids, "r": found.r.round(6), "shared": found.shared}
    write_table(
        columns | {name: cells for name, cells in genes.annotations.items() if name not in columns}, path
    )

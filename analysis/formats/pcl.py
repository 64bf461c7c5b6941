"""Stanford's PCL: an id, NAME and GWEIGHT before the arrays, and EWEIGHT above the genes."""

from pathlib import Path

from analysis.dataset import Dataset
from analysis.formats.cells import NUMBER_LIKE
from analysis.formats.layout import Layout
from analysis.formats.writing import id_column, weights_of, write_plain_lines


def recognise_pcl(layout: Layout, below: list[list[str]]) -> None:
    names = [name.upper() for name in layout.names]
    marks = [i for i, name in enumerate(names) if name in ("GWEIGHT", "GORDER")]
    if marks or names[0] == "GID":
        layout.format = "CDT" if names[0] == "GID" else "PCL"
        after = (
            (cell.strip() for row in below for cell in row[marks[-1] + 1 : -1] or row[-1:]) if marks else ()
        )
        layout.first_array = marks[-1] + 1 if any(map(NUMBER_LIKE.fullmatch, after)) else None
        layout.description = names.index("NAME", 1) if "NAME" in names[1:] else None


def write_pcl(dataset: Dataset, path: Path) -> None:
    # Cluster 3.0 takes any further column for an array, so NAME has to carry the description alone.
    genes = dataset.genes
    joined = (" || ".join(filter(None, cells)) for cells in zip(*genes.annotations.values(), strict=True))
    names = genes.annotations.get("NAME") or list(joined) or genes.ids
    left = [id_column(genes), ("NAME", names), ("GWEIGHT", weights_of(genes))]
    write_plain_lines(path, dataset, left, [("EWEIGHT", weights_of(dataset.arrays))])

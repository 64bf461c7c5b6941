"""The Broad Institute's GCT, versions 1.2 and 1.3: a matrix under its version and its size."""

import re
from itertools import islice
from pathlib import Path

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.formats.layout import MOST_ARRAY_ROWS, Layout
from analysis.formats.table import Table
from analysis.formats.writing import weights_margin, write_matrix, write_rows


def gct_version(table: Table) -> str | None:
    return next((m[1] for r in table.preamble if (m := re.match(r'"?#(1\.[23])\W*$', r.cells[0]))), None)


def gct_layout(table: Table, version: str) -> Layout:
    sizes = " ".join(table.head[0].cells).split()
    wanted = 2 if version == "1.2" else 4
    if len(table.head) < 2 or len(sizes) < wanted or not all(re.fullmatch(r"\d{1,9}", s) for s in sizes):
        raise InputError(
            f"{table.place(table.head[0].line)}: a GCT {version} file gives its size here, as {wanted} whole "
            "numbers, and its header on the next line."
        )
    genes, arrays, described, top = map(int, [*sizes[:2], "1", "0"] if version == "1.2" else sizes[:4])
    header = table.head[1]
    names = [cell.strip() for cell in header.cells]
    found = max((i for i, name in enumerate(names) if name), default=0) - described
    if found != arrays:
        raise InputError(
            f"{table.place(table.head[0].line)} promises {arrays:,} arrays, but the header names "
            f"{max(found, 0):,}. Correct the number, or download the file again."
        )
    rows = list(islice(table.records(header), min(top, MOST_ARRAY_ROWS)))
    description = 1 if version == "1.2" else None
    return Layout(f"GCT {version}", names, header, rows, 1 + described, arrays, genes, description)


def write_gct(dataset: Dataset, path: Path) -> None:
    """Version 1.2, which every program reads, unless there is more to keep than a description."""
    genes, arrays = dataset.genes, dataset.arrays
    left = [*genes.annotations.items(), *weights_margin("GWEIGHT", genes)]
    top = [*arrays.annotations.items(), *weights_margin("EWEIGHT", arrays)]
    sizes: tuple[int, ...]
    if top or any(name != "NAME" for name, _ in left):
        version, sizes, left = "1.3", (*dataset.shape, len(left), len(top)), [("id", genes.ids), *left]
    else:
        descriptions = genes.annotations.get("NAME", genes.ids)
        version, sizes, left = "1.2", dataset.shape, [("Name", genes.ids), ("Description", descriptions)]
    with path.open("wb") as file:
        write_rows(file, [[f"#{version}"], list(map(str, sizes))])
        write_matrix(file, dataset, left, top, filler="na")

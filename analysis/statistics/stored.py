"""The table of genes, and what view/ holds for the page. The portal reads these without loading any test."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from analysis.dataset import Axis, Floats, Positions
from analysis.store import FORMAT_VERSION, map_array

TESTS = ("compare", "timecourse")  # the methods that store columns
MODELS = (*TESTS, "network")  # and all that store a summary
_SUMMARY = "view/findings.json"
_NUMBERS = "view/findings.npy"  # columns × the genes of the view's heatmap


def save_summary(summary: Mapping[str, Any], folder: Path) -> None:
    text = json.dumps({"format": FORMAT_VERSION, **summary}, allow_nan=False)
    (folder / _SUMMARY).write_text(text, encoding="utf-8")


def load_summary(folder: Path) -> dict[str, Any]:
    return json.loads((folder / _SUMMARY).read_bytes())


def clustering_recipe(folder: Path) -> list[dict[str, Any]]:
    """Gives the values that were modelled: the steps that were followed, then the model's own."""
    return json.loads((folder / "run.json").read_bytes())["recipe"] + load_summary(folder)["clustering"]


def save_columns(columns: Mapping[str, np.ndarray], summary: Mapping[str, Any], folder: Path) -> None:
    numbers = {name: column for name, column in columns.items() if column.dtype.kind == "f"}
    texts = {name: column.tolist() for name, column in columns.items() if name not in numbers}
    np.save(folder / _NUMBERS, np.array([*numbers.values()], "<f8"))
    save_summary({**summary, "numbers": [*numbers], "texts": texts}, folder)


def load_numbers(folder: Path) -> Floats:
    return map_array(folder / _NUMBERS)


def write_gene_table(genes: Axis, columns: Mapping[str, Any], path: Path) -> None:
    from analysis.formats.writing import write_table  # polars is slow to load

    table = {"gene": genes.ids, **columns}
    for name, column in genes.annotations.items():
        table[f"{name} (annotation)" if name in table else name] = column
    write_table(table, path)


def write_hits(folder: Path, genes: Axis, rows: Positions, path: Path) -> None:
    """The lines of genes.tsv for some of the view's `genes`."""
    summary = load_summary(folder)
    columns = dict(zip(summary["numbers"], load_numbers(folder), strict=True))
    columns |= {name: np.array(column) for name, column in summary["texts"].items()}
    write_gene_table(genes.take(rows), {name: columns[name][rows] for name in summary["table"]}, path)

"""What a test found for each gene, and how that is stored: a table to download, and view/ for the page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from analysis.dataset import Axis, Dataset, Floats, Mask, Positions
from analysis.errors import InputError
from analysis.heatmap import Heatmap
from analysis.methods.heatmap_files import view_folder, write_view
from analysis.render.figure import write_overview
from analysis.render.view import Colouring
from analysis.selection import Recipe
from analysis.selection.filter_steps import Arrays
from analysis.statistics.logs import Logged
from analysis.statistics.moderation import Moderated
from analysis.statistics.multiple import benjamini_hochberg
from analysis.statistics.stored import save_columns, write_gene_table

_PICTURED = 50


@dataclass(frozen=True, eq=False)
class Findings:
    logged: Logged
    columns: dict[str, np.ndarray]  # of genes.tsv: a number or a text for each logged gene
    tested: Mask
    notes: list[str]
    drawn: dict[str, Floats] = field(default_factory=dict)  # further columns that only the page needs


def tested_columns(logged: Logged, moderated: Moderated, terms: Positions) -> dict[str, Floats]:
    """limma's p, q and F; and the exact ones too where missing cells make limma's an approximation."""
    tests = {"": moderated.f_test(terms)}
    if len(terms) > 1 and logged.library_sizes is None and np.isnan(logged.dataset.values).any():
        tests["_exact"] = moderated.exact_f_test(terms, logged.dataset.values)
    return {
        key + kind: column
        for kind, (f, p) in tests.items()
        for key, column in {"p": p, "q": benjamini_hochberg(p), "F": f}.items()
    }


def discoveries(columns: Mapping[str, np.ndarray]) -> str:
    """To follow "Genes"."""
    found = f"at q < 0.05: {np.count_nonzero(columns['q'] < 0.05):,}."
    if "q_exact" not in columns:
        return found
    return (
        f"{found} That is by limma's F, which is approximate for genes with missing values. The exact F "
        f"(q_exact), which the page uses, finds {np.count_nonzero(columns['q_exact'] < 0.05):,}."
    )


def write_findings(findings: Findings, genes: Axis, folder: Path, summary: dict[str, Any]) -> None:
    """`genes` are all of them, logged or not."""
    logged, rows = findings.logged, np.flatnonzero(findings.tested)
    if not len(rows):
        raise InputError("No gene has enough values in these arrays to be tested.")
    spread = {name: _spread(column, logged.rows, len(genes)) for name, column in findings.columns.items()}
    write_gene_table(genes, spread, folder / "genes.tsv")
    tested = logged.dataset if findings.tested.all() else logged.dataset.take_genes(rows)
    write_view(Heatmap(tested), folder)
    columns = {name: column[rows] for name, column in {**findings.columns, **findings.drawn}.items()}
    clustering = Recipe((Arrays(names=tuple(tested.arrays.ids)), *logged.clustering.steps))
    for_page = {"table": [*findings.columns], "clustering": clustering.to_json()}
    save_columns(columns, summary | for_page, folder)
    _draw(tested, columns, folder)


def _spread(column: np.ndarray, rows: Positions, count: int) -> np.ndarray:
    whole = np.full(count, np.nan if column.dtype.kind == "f" else "", column.dtype)
    whole[rows] = column
    return whole


def _draw(tested: Dataset, columns: Mapping[str, np.ndarray], folder: Path) -> None:
    """The best genes, those that rise above those that fall."""
    change = columns.get("log2_fold_change", columns["p"])
    best = np.lexsort((-abs(change), columns.get("p_exact", columns["p"])))[:_PICTURED]
    best = best[np.argsort(columns.get("shape", change <= 0)[best], kind="stable")]
    pictured = Heatmap(replace(tested, calls=None).take_genes(best))
    write_overview(pictured, Colouring(), folder / "heatmap.png", view_folder(folder) / "thumbnail.png")

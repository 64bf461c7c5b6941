"""Hierarchical clustering of genes, arrays or both."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis.clustering.options import Bootstrap, Clustering
from analysis.methods.method import GENE_LIST, MATRIX, Method, Run
from analysis.render.view import Colouring

if TYPE_CHECKING:
    from analysis.dataset import Dataset


class ClusterParams(Colouring, Bootstrap, Clustering):
    """The trees' options, then those of the picture."""


def check(dataset: Dataset, params: ClusterParams) -> None:
    from analysis.clustering.axes import check_axes

    check_axes(dataset, params)


def compute(run: Run, params: ClusterParams) -> list[str]:
    from analysis.clustering.axes import cluster_axes, with_support
    from analysis.methods.heatmap_files import write_heatmap_files, write_support

    heatmap, notes = cluster_axes(run.dataset, params, run.progress)
    if params.bootstrap:
        heatmap, unscored = with_support(heatmap, params, params.bootstrap, params.seed, run.progress)
        notes += unscored
        write_support(heatmap, run.folder / "support.tsv")
    write_heatmap_files(heatmap, params, run.stem, run.folder, run.progress)
    return notes


METHOD = Method(
    name="cluster",
    title="Hierarchical clustering",
    summary="Order genes and arrays by trees of their similarity, and draw the heatmap.",
    inputs=(MATRIX, GENE_LIST),
    params=ClusterParams,
    check=check,
    compute=compute,
)

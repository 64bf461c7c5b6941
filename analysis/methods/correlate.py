"""Correlated genes: of every gene, and of one gene or profile."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from analysis.correlation.options import Search
from analysis.methods.method import GENE_LIST, MATRIX, Method, Run

if TYPE_CHECKING:
    from analysis.dataset import Dataset


class CorrelateParams(Search):
    all_genes: bool = Field(True, description="List every gene's neighbours in a .stdCor file.")

    @property
    def has_query(self) -> bool:
        return self.gene is not None or self.profile is not None

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not (self.all_genes or self.has_query):
            raise ValueError("give a gene or a profile, or ask for all genes")
        return self


def check(dataset: Dataset, params: CorrelateParams) -> None:
    from analysis.clustering.profiles import check_columns
    from analysis.correlation.everyone import check_size
    from analysis.correlation.search import Searcher

    check_columns(params.metric, dataset.arrays.weights, params.min_overlap, "arrays")
    Searcher(dataset).check(params)
    if params.all_genes:
        check_size(dataset, params)


def compute(run: Run, params: CorrelateParams) -> list[str]:
    from analysis.compute import watching
    from analysis.correlation.everyone import all_neighbours, write_stdcor
    from analysis.correlation.files import write_correlated
    from analysis.correlation.search import Searcher
    from analysis.heatmap import Heatmap
    from analysis.methods.heatmap_files import write_view

    dataset, notes = run.dataset, []
    found = Searcher(dataset).search(params) if params.has_query else None
    write_view(Heatmap(dataset), run.folder)  # the page searches it
    if found:
        write_correlated(dataset, found, run.folder)
        notes += found.notes
    if params.all_genes:
        stage = f"Correlating {len(dataset.genes):,} genes"
        run.progress(stage, None)
        with watching(partial(run.progress, stage)):
            neighbours = all_neighbours(dataset, params)
        write_stdcor(dataset, neighbours, run.folder / f"{run.stem}.stdCor")
        notes += neighbours.notes
    return notes


METHOD = Method(
    name="correlate",
    title="Correlated genes",
    summary="Find the genes that rise and fall with a gene, with a profile, or with each gene in turn.",
    inputs=(MATRIX, GENE_LIST),
    params=CorrelateParams,
    check=check,
    compute=compute,
)

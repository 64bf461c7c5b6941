"""Which genes differ between groups of arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis.methods.method import GENE_LIST, MATRIX, Method, Run
from analysis.statistics.options import CompareParams
from analysis.statistics.recipe import recipe_for_tests

if TYPE_CHECKING:
    from analysis.dataset import Dataset


def check(dataset: Dataset, params: CompareParams) -> None:
    from analysis.statistics.groups import design_of

    design_of(dataset.arrays, params)


def compute(run: Run, params: CompareParams) -> list[str]:
    from analysis.statistics.comparison import write_comparison

    run.progress(f"Testing {len(run.dataset.genes):,} genes", None)
    return write_comparison(run.dataset, params, run.folder)


METHOD = Method(
    name="compare",
    title="Compare samples",
    summary="Find the genes that differ between a baseline and an experiment, or among several groups.",
    inputs=(MATRIX, GENE_LIST),
    params=CompareParams,
    check=check,
    compute=compute,
    adapt_recipe=recipe_for_tests,
)

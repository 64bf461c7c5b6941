"""Which genes change over time, or take a different course in each group."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis.methods.method import GENE_LIST, MATRIX, Method, Run
from analysis.statistics.options import TimeCourseParams
from analysis.statistics.recipe import recipe_for_tests

if TYPE_CHECKING:
    from analysis.dataset import Dataset


def check(dataset: Dataset, params: TimeCourseParams) -> None:
    from analysis.statistics.timecourse import courses_of

    courses_of(dataset.arrays, params)


def compute(run: Run, params: TimeCourseParams) -> list[str]:
    from analysis.statistics.timecourse import write_time_course

    run.progress(f"Fitting {len(run.dataset.genes):,} courses", None)
    return write_time_course(run.dataset, params, run.folder)


METHOD = Method(
    name="timecourse",
    title="Time course",
    summary="Find the genes that change over time, or whose course differs between groups.",
    inputs=(MATRIX, GENE_LIST),
    params=TimeCourseParams,
    check=check,
    compute=compute,
    adapt_recipe=recipe_for_tests,
)

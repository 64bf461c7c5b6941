"""Principal components of the arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from analysis.methods.method import GENE_LIST, MATRIX, Method, Run
from analysis.params import Params

if TYPE_CHECKING:
    from analysis.dataset import Dataset


class PcaParams(Params):
    components: int = Field(10, ge=1, le=100, description="How many to keep, if the data has that many.")


def check(dataset: Dataset, params: PcaParams) -> None:
    from analysis.components.pca import check_dataset

    check_dataset(dataset)


def compute(run: Run, params: PcaParams) -> list[str]:
    from analysis.components.files import write_components
    from analysis.components.pca import principal_components

    run.progress("Finding the components", None)
    found = principal_components(run.dataset, params.components)
    write_components(run.dataset, found, run.folder)
    return found.notes


METHOD = Method(
    name="pca",
    title="Principal components",
    summary="Plot the arrays along their main directions of variation, to spot batches and outliers.",
    inputs=(MATRIX, GENE_LIST),
    params=PcaParams,
    check=check,
    compute=compute,
)

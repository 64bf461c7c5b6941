"""What the methods `kmeans` and `som` run. It imports the computation only then."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis.methods.method import Run
from analysis.partitions.options import KMeans, Som

if TYPE_CHECKING:
    from analysis.dataset import Dataset


def check(dataset: Dataset, params: KMeans | Som) -> None:
    from analysis.partitions.result import check_dataset

    check_dataset(dataset, params)


def compute(run: Run, params: KMeans | Som) -> list[str]:
    from analysis.partitions.files import write_partitions
    from analysis.partitions.result import partition_dataset

    result = partition_dataset(run.dataset, params, run.progress)
    write_partitions(result, params, run)
    return result.notes

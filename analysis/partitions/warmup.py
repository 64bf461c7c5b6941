"""Compiles the kernels of partitions ahead of the first job."""

import numpy as np

from analysis.partitions.find import partition
from analysis.partitions.options import KMeans, Som


def warm_up() -> None:
    values = np.random.default_rng(0).normal(size=(20, 5))
    values[0, 0] = np.nan
    partition(values, Som(grid="2x1", steps=10, metric="spearman"))
    partition(values, KMeans(k=3, starts=1))
    # Two equal centroids leave a partition empty, which has a kernel of its own.
    partition(values, KMeans(), centroids=values[[1, 1]])

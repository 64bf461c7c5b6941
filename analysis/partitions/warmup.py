"""Compiles the kernels of partitions and of correlated genes ahead of the first job."""

import numpy as np

from analysis.correlation.options import Search
from analysis.correlation.search import Searcher
from analysis.example import example_dataset
from analysis.partitions.find import partition
from analysis.partitions.options import KMeans, Som


def warm_up() -> None:
    dataset = example_dataset().take_genes(np.arange(40))
    partition(dataset.values, Som(grid="2x1", steps=10, metric="spearman"))
    # Two equal centroids leave a partition empty, which has a kernel of its own.
    partition(dataset.values, KMeans(stability_runs=1), centroids=dataset.values[[0, 0, 1]])
    Searcher(dataset).search(Search(gene=dataset.genes.ids[0]))

"""Compiles the kernels ahead of the first job, by doing a little of every kind of work."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from analysis.clustering.bootstrap import branch_support, cluster_support
from analysis.clustering.clusters import WARD, remaining, start_clusters
from analysis.clustering.hierarchy import build_tree
from analysis.clustering.profiles import prepare
from analysis.clustering.shortlists import empty_shortlists, scan_and_merge
from analysis.clustering.table import merge_remaining
from analysis.example import example_dataset
from analysis.formats import read
from analysis.methods import METHODS
from analysis.methods.method import MATRIX
from analysis.methods.runner import Loaded, Origin, run_method
from analysis.scale import Scale
from analysis.selection import Recipe, preview
from analysis.summary import summarise


def warm_up() -> None:
    dataset = replace(example_dataset().take_genes(np.arange(120)), scale=Scale.LOG_INTENSITY)
    method, inputs = METHODS["cluster"], {MATRIX.name: Loaded(dataset, Origin(files=[]))}
    with TemporaryDirectory(prefix="concolor-") as scratch:
        run_method(method, method.params(), inputs, Recipe(), "warm", Path(scratch, "result"))
        summarise(read(Path(scratch, "result", "warm.pcl")))
    preview.warm_up()
    for values in (dataset.values, np.nan_to_num(dataset.values)):
        build_tree(prepare(values, "spearman"), "single")
        tree = build_tree(prepare(values, "pearson"), "divisive", "optimal")
        for score in (branch_support, cluster_support):
            score(tree, [tree])
        # These routes are taken only by large matrices.
        space, count = prepare(values, "pearson").space, len(values)
        clusters, lists = (
            start_clusters(WARD, False, False, np.ones(count), np.zeros(count)),
            empty_shortlists(count),
        )
        for _ in range(2):
            scan_and_merge(space, clusters, lists, remaining(clusters))
        merge_remaining(space, clusters, lists.nearest_bounds(), 80 * count)


if __name__ == "__main__":
    warm_up()

"""Compiles the engine's kernels, those that only large matrices reach included."""

import numpy as np

from analysis.clustering.bootstrap import branch_support, cluster_support
from analysis.clustering.clusters import WARD, remaining, start_clusters
from analysis.clustering.hierarchy import build_tree
from analysis.clustering.profiles import prepare
from analysis.clustering.shortlists import empty_shortlists, scan_and_merge
from analysis.clustering.table import merge_remaining

_ROWS = 120


def warm_up() -> None:
    complete = np.random.default_rng(0).normal(size=(_ROWS, 12))
    gappy = np.where(complete > 2, np.nan, complete)
    gappy[0, 1:] = np.nan  # a row that screening cannot judge
    build_tree(prepare(complete, "manhattan"), "average")
    for values in (complete, gappy):
        profiles = prepare(values, "pearson")
        build_tree(profiles, "single")
        build_tree(profiles, "centroid")
        build_tree(prepare(values, "abs-pearson"), "centroid")
        build_tree(prepare(values, "abs-pearson"), "average")
        tree = build_tree(prepare(values, "spearman"), "divisive", "optimal")
        build_tree(prepare(values, "kendall"), "average")
        branch_support(tree, [tree])
        cluster_support(tree, [tree])
        for scans in (0, 2):
            clusters = start_clusters(WARD, False, False, np.ones(_ROWS), np.zeros(_ROWS))
            lists = empty_shortlists(_ROWS)
            for _ in range(scans):
                scan_and_merge(profiles.space, clusters, lists, remaining(clusters))
            merge_remaining(profiles.space, clusters, lists.nearest_bounds(), 480 * _ROWS)

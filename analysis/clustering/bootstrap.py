"""How firmly a tree's branches hold when its columns are drawn again, with replacement.

A branch of the array tree is supported by a round that has exactly the same branch (Felsenstein 1985). A
cluster of hundreds of genes never returns exactly, so it scores its Jaccard overlap with the most similar
branch of each round, in the style of Hennig 2007.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from analysis.clustering.hierarchy import build_tree
from analysis.clustering.names import Linkage, MetricName
from analysis.clustering.profiles import LEAST_CORRELATION_COLUMNS, prepare
from analysis.compute import kernel
from analysis.dataset import Floats, Positions
from analysis.tree import Tree

LEAST_COLUMNS = LEAST_CORRELATION_COLUMNS + 1  # with fewer, no draw could leave a column out
MOST_CLUSTERS = 100  # cuts up to this many clusters are scored


def redrawn_trees(
    values: Floats, weights: Floats, metric: MetricName, linkage: Linkage, rounds: int, seed: int
) -> Iterator[Tree]:
    rng, values = np.random.default_rng(seed), np.ascontiguousarray(values)
    columns = np.flatnonzero(weights)
    while rounds:
        repeats = np.bincount(rng.choice(columns, len(columns)), minlength=len(weights))
        if np.count_nonzero(repeats) >= LEAST_CORRELATION_COLUMNS:
            rounds -= 1
            yield build_tree(prepare(values, metric, weights * repeats), linkage)


def branch_support(tree: Tree, others: Iterable[Tree]) -> Floats:
    """For each merge, the share of `others` that have a branch with the same leaves."""
    found = []
    for other in others:
        # In this tree's drawn order its own branches are runs, and a run is known by its ends.
        ends = _extents(other.children, tree.starts[: tree.leaf_count].copy())[tree.leaf_count :]
        sizes = other.sizes[tree.leaf_count :]
        runs = (ends[:, 0] * len(tree.sizes) + sizes)[ends[:, 1] - ends[:, 0] + 1 == sizes]
        found.append(np.isin((tree.starts * len(tree.sizes) + tree.sizes)[tree.leaf_count :], runs))
    return np.mean(found, axis=0)


def cluster_support(tree: Tree, others: Iterable[Tree]) -> Floats:
    """For each merge that a cut can make a cluster, its mean best overlap; NaN for the rest."""
    highest = np.argsort(tree.levelled_heights, kind="stable")[-(MOST_CLUSTERS - 1) :]
    nodes = np.unique(tree.children[highest])
    nodes = nodes[nodes >= tree.leaf_count]
    overlaps = [
        _best_overlaps(
            tree.starts[nodes], tree.sizes[nodes], tree.starts[other.order], other.starts, other.sizes
        )
        for other in others
    ]
    support = np.full(tree.leaf_count - 1, np.nan)
    support[nodes - tree.leaf_count] = np.mean(overlaps, axis=0)
    return support


@kernel
def _extents(children: Positions, places: Positions) -> Positions:
    """The least and the greatest place of the leaves under every node."""
    ends = np.empty((2 * len(places) - 1, 2), np.int64)
    for leaf in range(len(places)):
        ends[leaf, 0] = ends[leaf, 1] = places[leaf]
    for merge in range(len(children)):
        a, b, node = children[merge, 0], children[merge, 1], len(places) + merge
        ends[node, 0], ends[node, 1] = min(ends[a, 0], ends[b, 0]), max(ends[a, 1], ends[b, 1])
    return ends


@kernel
def _best_overlaps(
    starts: Positions, sizes: Positions, places: Positions, their_starts: Positions, their_sizes: Positions
) -> Floats:
    """`places` says where each leaf, in the other tree's order, is drawn in ours."""
    best, inside = np.zeros(len(starts)), np.zeros(len(places) + 1, np.int64)
    for cluster in range(len(starts)):
        for i in range(len(places)):
            inside[i + 1] = inside[i] + (starts[cluster] <= places[i] < starts[cluster] + sizes[cluster])
        for node in range(len(their_starts)):
            shared = inside[their_starts[node] + their_sizes[node]] - inside[their_starts[node]]
            best[cluster] = max(best[cluster], shared / (sizes[cluster] + their_sizes[node] - shared))
    return best

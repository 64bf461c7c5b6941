"""Leaf orders: which of each merge's two branches is drawn first."""

import numpy as np

from analysis.clustering.metrics import Space, distance, workspace
from analysis.compute import kernel
from analysis.dataset import Positions
from analysis.tree import Tree


def in_input_order(tree: Tree) -> Tree:
    """Puts first the branch whose leaves come earlier in the file, on average."""
    running = np.concatenate(([0], np.cumsum(tree.order)))
    means = (running[tree.starts + tree.sizes] - running[tree.starts]) / tree.sizes
    return tree.flipped(np.flatnonzero(means[tree.children[:, 0]] > means[tree.children[:, 1]]))


def in_similar_order(tree: Tree, space: Space) -> Tree:
    """Turns the two branches of each merge, from the bottom up, so that their most alike ends meet."""
    return tree.flipped(np.flatnonzero(_reversals(space, tree.children)[tree.leaf_count :]))


@kernel
def _reversals(space: Space, children: Positions) -> Positions:
    leaves, room = len(children) + 1, workspace(space)
    ends = np.empty((2 * leaves - 1, 2), np.int64)
    reversals = np.zeros(2 * leaves - 1, np.int64)
    for leaf in range(leaves):
        ends[leaf, 0] = ends[leaf, 1] = leaf
    for merge in range(leaves - 1):
        a, b, least = children[merge, 0], children[merge, 1], np.inf
        for turn_a in range(1 + (a >= leaves)):
            for turn_b in range(1 + (b >= leaves)):
                gap = distance(space, ends[a, 1 - turn_a], ends[b, turn_b], room)
                if gap < least:
                    least, reversals[a], reversals[b] = gap, turn_a, turn_b
        ends[leaves + merge, 0], ends[leaves + merge, 1] = ends[a, reversals[a]], ends[b, 1 - reversals[b]]
    # Reversing a branch reverses everything under it.
    for merge in range(leaves - 2, -1, -1):
        reversals[children[merge, 0]] ^= reversals[leaves + merge]
        reversals[children[merge, 1]] ^= reversals[leaves + merge]
    return reversals

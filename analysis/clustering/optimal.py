"""The leaf order with the least total distance between neighbours (Bar-Joseph, Gifford and Jaakkola 2001).

For two leaves that first meet at a node, *cost* is that of the best order of the node's leaves that runs from
one to the other. It follows from the two branches' costs by two min-plus products, which vectorise. Leaves
are numbered as drawn, so that every branch is a run. One square holds it all: a pair's cost replaces its
distance above the diagonal, and the distance stays below.
"""

import numpy as np

from analysis.clustering.profiles import Profiles
from analysis.clustering.square import distance_matrix
from analysis.compute import in_parallel, kernel, spans
from analysis.dataset import Floats
from analysis.tree import Tree

_WORTH_SHARING = 10**7  # additions


def in_optimal_order(tree: Tree, profiles: Profiles) -> Tree:
    square, leaves = distance_matrix(profiles, tree.order), tree.leaf_count
    runs = [
        slice(start, start + size)
        for start, size in zip(tree.starts.tolist(), tree.sizes.tolist(), strict=True)
    ]
    children = tree.children.tolist()

    def through(node: int, costs: Floats) -> Floats:
        """From costs that start at each leaf of a branch, to those that start at its far end."""
        if node < leaves:
            return costs
        first, second = (runs[child] for child in children[node - leaves])
        inner, cut = square[first, second], first.stop - first.start
        return np.concatenate((_min_plus(inner, costs[cut:]), _min_plus(inner.T, costs[:cut])))

    for a, b in children:
        square[runs[a], runs[b]] = through(b, through(a, square[runs[a], runs[b]]).T).T

    def far_ends(node: int, leaf: int) -> tuple[slice, Floats]:
        """Where a branch's order can end if it starts at `leaf`, and at what cost."""
        if node < leaves:
            return runs[node], np.zeros(1)
        first, second = (runs[child] for child in children[node - leaves])
        return (second, square[leaf, second]) if leaf < first.stop else (first, square[first, leaf])

    first, second = (runs[child] for child in children[-1])
    start, end = divmod(int(square[first, second].argmin()), second.stop - second.start)
    flips, pending = [], [(2 * leaves - 2, start, second.start + end)]
    while pending:
        node, start, end = pending.pop()
        if node >= leaves:
            a, b = children[node - leaves]
            (left, to_left), (right, to_right) = far_ends(a, min(start, end)), far_ends(b, max(start, end))
            totals = square[right, left] + to_left + to_right[:, None]
            in_b, in_a = divmod(int(totals.argmin()), len(to_left))
            ends = [(a, min(start, end), left.start + in_a), (b, right.start + in_b, max(start, end))]
            if start > end:
                flips.append(node - leaves)
                ends = [(child, last, first_leaf) for child, first_leaf, last in ends]
            pending += ends
    return tree.flipped(flips)


def _min_plus(left: Floats, right: Floats) -> Floats:
    """The least left[i, k] + right[k, j] over k."""
    if len(left) > right.shape[1]:  # the kernel's vectors run along the result's rows
        return _min_plus(right.T, left.T).T
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    least = np.full((len(left), right.shape[1]), np.inf)
    if left.size * right.shape[1] < _WORTH_SHARING:
        _lower(left, right, least)
    else:
        in_parallel(lambda rows: _lower(left[rows], right, least[rows]), spans(len(left), 32))
    return least


@kernel
def _lower(left: Floats, right: Floats, least: Floats) -> None:
    """Takes four rows of `right` at a time, which stay in the nearest cache for every row of `left`."""
    inner, width = right.shape
    for start in range(0, width, 384):
        part = slice(start, min(start + 384, width))
        for k in range(0, inner, 4):
            # Repeating the last row changes no minimum.
            k1, k2, k3 = min(k + 1, inner - 1), min(k + 2, inner - 1), min(k + 3, inner - 1)
            r0, r1, r2, r3 = right[k, part], right[k1, part], right[k2, part], right[k3, part]
            for i in range(len(left)):
                l0, l1, l2, l3, row = left[i, k], left[i, k1], left[i, k2], left[i, k3], least[i, part]
                for j in range(len(row)):
                    a, b, c, d = l0 + r0[j], l1 + r1[j], l2 + r2[j], l3 + r3[j]
                    a, c = (a if a < b else b), (c if c < d else d)
                    a = a if a < c else c
                    row[j] = a if a < row[j] else row[j]

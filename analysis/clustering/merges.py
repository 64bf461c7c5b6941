"""Merges named by any one leaf of each side, and the tree that they make."""

from typing import NamedTuple

import numpy as np

from analysis.clustering.clusters import find
from analysis.compute import kernel
from analysis.dataset import Floats, Positions


class Merges(NamedTuple):
    firsts: Positions
    seconds: Positions
    heights: Floats

    def take(self, which: Positions) -> "Merges":
        return Merges(self.firsts[which], self.seconds[which], self.heights[which])

    def then(self, later: "Merges") -> "Merges":
        return Merges(*(np.concatenate(fields) for fields in zip(self, later, strict=True)))

    def children(self) -> Positions:
        """The merges as pairs of SciPy's node numbers, the lower first."""
        return _number_nodes(self.firsts, self.seconds)


NO_MERGES = Merges(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


@kernel
def _number_nodes(firsts: Positions, seconds: Positions) -> Positions:
    leaves = len(firsts) + 1
    shortcuts, children = np.arange(2 * leaves - 1), np.empty((leaves - 1, 2), np.int64)
    for merge in range(leaves - 1):
        a, b = find(shortcuts, firsts[merge]), find(shortcuts, seconds[merge])
        children[merge, 0], children[merge, 1] = min(a, b), max(a, b)
        shortcuts[a] = shortcuts[b] = leaves + merge
    return children

"""A binary tree over genes or arrays. Real trees run deep, so nothing here recurses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from analysis.dataset import Floats, Positions


@dataclass(frozen=True, eq=False)
class Tree:
    """Numbered as SciPy does: leaves are 0 … n − 1, and merge i makes node n + i from two earlier nodes."""

    children: Positions  # a row a merge; the first child is drawn first
    heights: Floats  # centroid linkage can put a merge lower than its child
    correlation: bool  # heights are 1 − r
    support: Floats | None = None  # from the bootstrap, 0 to 1 for each merge; NaN where it was not scored

    @property
    def leaf_count(self) -> int:
        return len(self.heights) + 1

    @cached_property
    def sizes(self) -> Positions:
        """The number of leaves under every node, leaves included."""
        sizes = [1] * self.leaf_count
        for first, second in _pairs(self.children):
            sizes.append(sizes[first] + sizes[second])
        return np.array(sizes)

    @cached_property
    def starts(self) -> Positions:
        """Where every node's leaves begin in the drawn order."""
        sizes = self.sizes.tolist()
        starts = [0] * len(sizes)
        for node, (first, second) in zip(count(len(sizes) - 1, -1), _pairs(self.children[::-1])):
            starts[first] = starts[node]
            starts[second] = starts[node] + sizes[first]
        return np.array(starts)

    @cached_property
    def order(self) -> Positions:
        """The leaves as they are drawn."""
        return np.argsort(self.starts[: self.leaf_count])

    @cached_property
    def levelled_heights(self) -> Floats:
        """The heights, with each merge raised to the height of its children if it is below them."""
        heights = [-np.inf] * self.leaf_count
        for (first, second), height in zip(_pairs(self.children), self.heights.tolist(), strict=True):
            heights.append(max(height, heights[first], heights[second]))
        return np.array(heights[self.leaf_count :])

    def flipped(self, merges: Iterable[int]) -> "Tree":
        rows = list(merges)
        children = self.children.copy()
        children[rows] = self.children[rows, ::-1]
        return replace(self, children=children)

    def linkage_matrix(self) -> Floats:
        return np.column_stack((self.children, self.heights, self.sizes[self.leaf_count :]))


def _pairs(children: Positions) -> Iterator[tuple[int, int]]:
    """A list for each merge would set off Python's garbage collector, which takes longer than the walk."""
    return zip(*children.T.tolist(), strict=True)

"""Single linkage, as Borůvka's minimum spanning tree over lists of nearest neighbours.

The shortest edge out of any component belongs to the tree. A point's list shows its own shortest edge out
or, once all of the list is inside, that it has none shorter than the list's last. Only points that might
hide a shorter edge than their component's best are scanned again.
"""

import numpy as np

from analysis.clustering.clusters import find
from analysis.clustering.merges import NO_MERGES, Merges
from analysis.clustering.metrics import Space
from analysis.clustering.neighbours import closest_outside
from analysis.compute import kernel
from analysis.dataset import Mask, Positions

_NEIGHBOURS = 8


def merge_single(space: Space) -> Merges:
    points = np.arange(len(space.points))
    components, edges = points.copy(), NO_MERGES
    lists = closest_outside(space, points, components, _NEIGHBOURS)
    while len(edges.heights) < len(points) - 1:
        outside = (components[lists.ids] != components[:, None]) & (lists.ids >= 0)
        known = outside.any(axis=1)
        places = np.where(known, outside.argmax(axis=1), -1)
        exits = Merges(points, lists.ids[points, places], lists.distances[points, places])
        by_length = np.lexsort((~known, exits.heights))
        shortest = by_length[np.unique(components[by_length], return_index=True)[1]]
        proven = exits.take(shortest[known[shortest]])
        if len(proven.heights):
            edges = edges.then(proven.take(np.flatnonzero(_join(components, proven.firsts, proven.seconds))))
            continue
        best = np.full(len(points), np.inf)
        np.minimum.at(best, components[known], exits.heights[known])
        # The largest component can wait: the others will reach it.
        largest = np.bincount(components).argmax()
        stale = np.flatnonzero((exits.heights < best[components]) & (components != largest))
        lists.ids[stale], lists.distances[stale] = closest_outside(space, stale, components, _NEIGHBOURS)
    return edges


@kernel
def _join(components: Positions, firsts: Positions, seconds: Positions) -> Mask:
    """Says which edges joined something: two components may pick the same edge, and ties may form a ring."""
    joined = np.empty(len(firsts), np.bool_)
    for edge in range(len(firsts)):
        a, b = find(components, firsts[edge]), find(components, seconds[edge])
        joined[edge] = a != b
        components[max(a, b)] = min(a, b)
    for point in range(len(components)):
        components[point] = find(components, point)
    return joined

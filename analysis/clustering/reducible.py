"""Complete, average and Ward linkage: shortlists while they pay, then a table of the clusters that remain."""

import numpy as np

from analysis.clustering.clusters import Clusters, remaining
from analysis.clustering.merges import Merges
from analysis.clustering.metrics import Space
from analysis.clustering.shortlists import empty_shortlists, scan_and_merge
from analysis.clustering.table import merge_remaining


def table_bytes(points: int) -> int:
    """The most that a table may take. It depends on the data alone, so that ties fall alike everywhere."""
    return max(2 * 10**9, 8 * (points // 8) ** 2)


def small_table(columns: int) -> int:
    """Up to this many clusters a table is quickest. Long profiles make a shortlist's candidates costly."""
    return int(np.clip(4 * columns, 700, 6000))


def merge_reducible(space: Space, clusters: Clusters) -> Merges:
    points = len(space.points)
    lists, stale = empty_shortlists(points), remaining(clusters)
    if points <= small_table(len(space.weights)):
        clusters = clusters._replace(pooled=False)  # a table has no use for mean points
    if clusters.pooled:
        # A scan costs less with every merge, so shortlists pay nearly to the end.
        space = space._replace(points=space.points.copy(), offsets=space.offsets.copy())
        while points - clusters.merges[0] > small_table(len(space.weights)):
            stale = scan_and_merge(space, clusters, lists, stale)
    elif 8 * points**2 > table_bytes(points):
        # Every scan visits all of a cluster's points. Scans pay until the table holds half of its rows.
        pays, left = True, points
        while pays:
            stale = scan_and_merge(space, clusters, lists, stale)
            left, before = points - clusters.merges[0], left
            pays = 4 * left**2 > table_bytes(points) and left < 0.97 * before
    merge_remaining(space, clusters, lists.nearest_bounds(), table_bytes(points))
    absorbed = np.argsort(clusters.times)[:-1]
    return Merges(clusters.parents[absorbed], absorbed, clusters.heights[absorbed])

"""Complete, average and Ward linkage: shortlists while they pay, then a table of the clusters that remain."""

import numpy as np

from analysis.clustering.clusters import Clusters, remaining
from analysis.clustering.merges import Merges
from analysis.clustering.metrics import Space
from analysis.clustering.shortlists import Shortlists, empty_shortlists, scan_and_merge
from analysis.clustering.table import merge_remaining

SMALL_TABLE = 700  # clusters: up to here a table is quickest, whatever the data


def table_bytes(points: int) -> int:
    """The most that a table may take. It depends on the data alone, so that ties fall alike everywhere."""
    return max(2 * 10**9, 8 * (points // 8) ** 2)


def merge_reducible(space: Space, clusters: Clusters) -> Merges:
    if clusters.pooled:
        space = space._replace(points=space.points.copy(), offsets=space.offsets.copy())
    due = (_merge_pooled if clusters.pooled else _merge_small_clusters)(space, clusters).nearest_bounds()
    merge_remaining(space, clusters, due, table_bytes(len(space.points)))
    absorbed = np.argsort(clusters.times)[:-1]
    return Merges(clusters.parents[absorbed], absorbed, clusters.heights[absorbed])


def _merge_pooled(space: Space, clusters: Clusters) -> Shortlists:
    """A scan costs less with every merge, so shortlists pay nearly to the end."""
    lists, stale = empty_shortlists(len(space.points)), remaining(clusters)
    while len(space.points) - clusters.merges[0] > SMALL_TABLE:
        stale = scan_and_merge(space, clusters, lists, stale, most_pairs=1)
    return lists


def _merge_small_clusters(space: Space, clusters: Clusters) -> Shortlists:
    """Every scan visits all pairs of points and at best halves the clusters: it pays only in memory."""
    points = left = len(space.points)
    lists, most_pairs = empty_shortlists(points), 32
    while 8 * left**2 > table_bytes(points):
        scan_and_merge(space, clusters, lists, remaining(clusters), most_pairs)
        before, left = left, points - int(clusters.merges[0])
        if left > 0.7 * before:
            break  # clusters are growing a leaf at a time, which only stored rows can follow quickly
        most_pairs *= 4
    return lists

"""Complete, average and Ward linkage: shortlists while they pay, then a table of the clusters that remain."""

import numpy as np

from analysis.clustering import metrics
from analysis.clustering.blocks import can_screen
from analysis.clustering.clusters import Clusters, remaining
from analysis.clustering.merges import Merges
from analysis.clustering.metrics import Space
from analysis.clustering.shortlists import empty_shortlists, scan_and_merge
from analysis.clustering.table import merge_remaining

SMALL_TABLE = 700  # clusters: up to here a table is quickest, whatever the data


def table_bytes(points: int) -> int:
    """The most that a table may take. It depends on the data alone, so that ties fall alike everywhere."""
    return max(2 * 10**9, 8 * (points // 8) ** 2)


def merge_reducible(space: Space, clusters: Clusters) -> Merges:
    if clusters.pooled:
        space = space._replace(points=space.points.copy(), offsets=space.offsets.copy())
        _merge_pooled(space, clusters)
    else:
        _merge_small_clusters(space, clusters)
    merge_remaining(space, clusters, table_bytes(len(space.points)))
    absorbed = np.argsort(clusters.times)[:-1]
    return Merges(clusters.parents[absorbed], absorbed, clusters.heights[absorbed])


def _merge_pooled(space: Space, clusters: Clusters) -> None:
    """A scan costs less with every merge, so shortlists pay nearly to the end."""
    lists, stale = empty_shortlists(len(space.points)), remaining(clusters)
    while len(space.points) - clusters.merges[0] > SMALL_TABLE:
        stale = scan_and_merge(space, clusters, lists, stale, most_pairs=1)


def _merge_small_clusters(space: Space, clusters: Clusters) -> None:
    """Every scan visits all pairs of points, and about halves the clusters."""
    points = left = len(space.points)
    most_pairs = 32
    while left > SMALL_TABLE and (8 * left**2 > table_bytes(points) or _scan_pays(space, left)):
        scan_and_merge(space, clusters, empty_shortlists(points), remaining(clusters), most_pairs)
        before, left = left, points - int(clusters.merges[0])
        if left > 0.85 * before:
            return  # the tree is a chain, which only stored rows can follow quickly
        most_pairs *= 4


def _scan_pays(space: Space, left: int) -> bool:
    """Weighs one more scan against the cells that it takes off the table, in multiplications."""
    pair = (len(space.weights) + 20) * (1 if space.kind == metrics.COMPLETE else 2.5)
    return can_screen(space) and len(space.points) ** 2 / 2 * pair < 350 * left**2

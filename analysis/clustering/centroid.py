"""Centroid linkage: the metric between the clusters' per-column means.

A union can be closer to others than its parts were, so merges must come in strict order. Each new cluster is
measured against all that exist, and keeps its nearest few. Centroids never move, so those distances hold
until the neighbour merges away, and the closest pair is always on the list of its younger cluster.
"""

import heapq
from dataclasses import replace

import numpy as np

from analysis.clustering.merges import Merges
from analysis.clustering.neighbours import closest_outside, measure_pairs
from analysis.clustering.profiles import Profiles
from analysis.compute import report_share
from analysis.dataset import Floats, Positions

_NEIGHBOURS = 12


class _Centroids:
    """A cluster's profile lives at its first point's place, and its age tells it from earlier ones there."""

    def __init__(self, profiles: Profiles, owners: Positions) -> None:
        space = profiles.space
        count = len(space.points)
        space = space._replace(points=space.points.copy(), offsets=space.offsets.copy())
        self.profiles = replace(profiles, space=space, flat=np.zeros(count, bool))
        self.sums, self.counts = np.zeros((2, *space.points.shape))
        np.add.at(self.sums, owners, np.nan_to_num(profiles.values))
        np.add.at(self.counts, owners, ~np.isnan(profiles.values))
        self.alive = np.ones(count, bool)
        self.ages = np.zeros(count, np.int64)

    def merge(self, a: int, b: int, age: int) -> None:
        self.sums[a] += self.sums[b]
        self.counts[a] += self.counts[b]
        with np.errstate(invalid="ignore"):
            self.profiles.place(self.sums[a : a + 1] / self.counts[a], slice(a, a + 1))
        self.alive[b] = False
        self.ages[a] = self.ages[b] = age

    def nearest(self, cluster: int) -> tuple[Positions, Floats]:
        others = np.flatnonzero(self.alive)
        others = others[others != cluster]
        gaps = measure_pairs(self.profiles.space, np.full(len(others), cluster), others)
        count = min(_NEIGHBOURS, len(gaps))
        near = np.flatnonzero(gaps <= np.partition(gaps, count - 1)[count - 1])
        near = near[np.argsort(gaps[near], kind="stable")[:count]]
        return others[near], gaps[near]


def merge_centroids(profiles: Profiles, owners: Positions) -> Merges:
    """`owners` gives, for each row of the values, its point in the space."""
    centroids = _Centroids(profiles, owners)
    points = np.arange(len(centroids.alive))
    first = closest_outside(profiles.space, points, points, min(_NEIGHBOURS, len(points) - 1))
    lists = [(ids, gaps, 0) for ids, gaps in zip(*first, strict=True)]
    # A key is a lower bound until it is checked. Among equal keys the latest checked goes first.
    queue = [(gap, 0, point, 0) for point, gap in enumerate(first.distances[:, 0].tolist())]
    heapq.heapify(queue)
    merges: list[tuple[int, int, float]] = []
    while len(merges) < len(points) - 1:
        key, _, cluster, age = heapq.heappop(queue)
        if centroids.ages[cluster] != age:
            continue
        ids, gaps, listed_at = lists[cluster]
        unchanged = np.flatnonzero(centroids.ages[ids] <= listed_at)
        if len(unchanged) and gaps[unchanged[0]] > key:
            heapq.heappush(queue, (float(gaps[unchanged[0]]), -len(merges), cluster, age))
            continue
        if len(unchanged):
            cluster, absorbed = sorted((cluster, int(ids[unchanged[0]])))
            merges.append((cluster, absorbed, key))
            age = len(merges)
            centroids.merge(cluster, absorbed, age)
            report_share(1 - (1 - age / len(points)) ** 2)
        if len(merges) < len(points) - 1:
            ids, gaps = centroids.nearest(cluster)
            lists[cluster] = ids, gaps, len(merges)
            heapq.heappush(queue, (float(gaps[0]), -len(merges) - 1, cluster, age))
    return Merges(*(np.array(field) for field in zip(*merges, strict=True)))

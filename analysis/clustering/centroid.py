"""Centroid linkage: the metric between the clusters' per-column means.

A union can be closer to others than its parts were, so merges must come in strict order. Each new cluster is
measured against all that exist, and keeps its nearest few. Centroids never move, so those distances hold
until the neighbour merges away, and the closest pair is always on the list of its younger cluster.

The others are screened as they stood at the start of the round; those that have changed since are measured.
"""

from typing import NamedTuple

import numpy as np

from analysis.clustering.blocks import Measure
from analysis.clustering.merges import Merges
from analysis.clustering.metrics import Reals, Space, distance, workspace
from analysis.clustering.neighbours import closest_outside
from analysis.clustering.probe import Targets, lower_bounds, targets_of
from analysis.clustering.profiles import Profiles, Shaping, place
from analysis.clustering.ranks import levels_in_order
from analysis.clustering.scan import Closest, insert, least
from analysis.clustering.signs import fill_signs
from analysis.compute import inner_kernel, kernel, report_share
from analysis.dataset import Floats, Mask, Positions

_NEIGHBOURS = 6
_ROUND = 300  # merges
_RUN = 32  # bounds that are compared in one vector step


class _Centroids(NamedTuple):
    """A cluster's profile lives at its first point's place. Times count the merges made so far."""

    sums: Floats
    counts: Floats
    alive: Mask
    changed: Positions  # when it last merged
    near: Closest
    listed: Positions  # when `near` was found
    keys: Floats  # no cluster that existed then is closer
    merges: Merges


def merge_centroids(profiles: Profiles, owners: Positions) -> Merges:
    """`owners` gives, for each row of the values, its point in the space."""
    space = profiles.space
    space, count = space._replace(points=space.points.copy(), offsets=space.offsets.copy()), len(space.points)
    points = np.arange(count)
    near = closest_outside(space, points, points, min(_NEIGHBOURS, count - 1))
    centroids = _Centroids(
        *_totals(profiles.values, owners, count),
        alive=np.ones(count, bool),
        changed=np.zeros(count, np.int64),
        near=near,
        listed=np.zeros(count, np.int64),
        keys=near.distances[:, 0].copy(),
        merges=Merges(np.empty(count - 1, np.int64), np.empty(count - 1, np.int64), np.empty(count - 1)),
    )
    measure = Measure(space, precise=False)
    for start in range(0, count - 1, _ROUND):
        report_share(1 - (1 - start / count) ** 2)
        targets = targets_of(measure, np.flatnonzero(centroids.alive))
        _merge_round(space, profiles.shaping, centroids, targets, start, min(start + _ROUND, count - 1))
    return centroids.merges


@kernel
def _totals(values: Floats, owners: Positions, count: int) -> tuple[Floats, Floats]:
    sums, counts = np.zeros((count, values.shape[1])), np.zeros((count, values.shape[1]))
    for row in range(len(values)):
        for k in range(values.shape[1]):
            if not np.isnan(values[row, k]):
                sums[owners[row], k] += values[row, k]
                counts[owners[row], k] += 1
    return sums, counts


@kernel
def _merge_round(
    space: Space, shaping: Shaping, centroids: _Centroids, targets: Targets, start: int, stop: int
) -> None:
    keys, near, merges, room = centroids.keys, centroids.near, centroids.merges, workspace(space)
    now, cluster, moved = start, 0, np.empty(stop - start, np.int64)
    backwards = False
    while now < stop:
        # Among equal keys the cluster just checked goes first, or many ties would have it checked in vain.
        lowest = least(keys.view(np.int64))
        cluster = cluster if keys[cluster] == keys[lowest] else lowest
        partner, gap = _nearest_unchanged(centroids, cluster)
        if partner >= 0 and gap > keys[cluster]:
            keys[cluster] = gap
            continue
        if partner >= 0:
            cluster, absorbed = min(cluster, partner), max(cluster, partner)
            merges.firsts[now], merges.seconds[now], merges.heights[now] = cluster, absorbed, gap
            moved[now - start] = np.searchsorted(targets.ids, cluster)
            now += 1
            _unite(space, shaping, centroids, cluster, absorbed, now)
        backwards = not backwards  # what the last pass read last is still in the cache
        lows = lower_bounds(space, targets, cluster, backwards)
        for target in moved[: now - start]:
            lows[target] = np.nan
        _list_nearest(space, centroids, cluster, targets.ids, lows, room)
        centroids.listed[cluster], keys[cluster] = now, near.distances[cluster, 0]


@inner_kernel
def _nearest_unchanged(centroids: _Centroids, cluster: int) -> tuple[int, float]:
    for rank, other in enumerate(centroids.near.ids[cluster]):
        if other >= 0 and centroids.changed[other] <= centroids.listed[cluster]:
            return other, centroids.near.distances[cluster, rank]
    return -1, np.inf


@kernel
def _unite(space: Space, shaping: Shaping, centroids: _Centroids, a: int, b: int, now: int) -> None:
    sums, counts, mean = centroids.sums, centroids.counts, np.empty((1, len(space.weights)))
    for k in range(len(space.weights)):
        sums[a, k] += sums[b, k]
        counts[a, k] += counts[b, k]
        mean[0, k] = sums[a, k] / counts[a, k]
    if shaping.ranked:
        mean = levels_in_order(mean, np.argsort(mean[0]).reshape(1, -1))
    place(space, shaping, mean, a)
    if len(space.signs):
        fill_signs(mean, space.signs[a : a + 1])
    centroids.alive[b], centroids.keys[b] = False, np.inf
    centroids.changed[a] = centroids.changed[b] = now


@inner_kernel
def _list_nearest(
    space: Space, centroids: _Centroids, cluster: int, others: Positions, lows: Reals, room: Floats
) -> None:
    """Measures those whose lower bound does not rule them out; NaN rules nothing out."""
    ids, gaps = centroids.near
    ids[cluster], gaps[cluster] = -1, np.inf
    for start in range(0, len(lows), _RUN):
        run, limit, beyond = lows[start : start + _RUN], gaps[cluster, -1], 0
        for j in range(len(run)):
            beyond += run[j] >= limit
        for j in range(len(run) if beyond < len(run) else 0):
            other = others[start + j]
            if not run[j] >= gaps[cluster, -1] and centroids.alive[other] and other != cluster:
                insert(ids, gaps, cluster, other, distance(space, cluster, other, room))

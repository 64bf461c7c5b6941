"""Clusters while they are being merged, and the distances between them, from their members or their means.

The *link* of two clusters is the mean distance between their members, or for complete linkage the greatest.
Ward's distance follows from the mean link and each cluster's *spread*, half the mean distance within it:
2ab / (a + b) × (link − both spreads). That identity is linear, so it holds for any dissimilarity.

Where distances are squared gaps between points, the mean link is the squared gap between the clusters' mean
points plus an offset for each. Such clusters are *pooled*: a merge leaves one point, whatever the size.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analysis.clustering.blocks import Block, Measure, buffer
from analysis.clustering.metrics import Reals, Space, distance, squared_gap
from analysis.compute import in_parallel, inner_kernel, kernel, spans
from analysis.dataset import Floats, Positions

COMPLETE, AVERAGE, WARD = range(3)


class Clusters(NamedTuple):
    """A cluster is known by its first point. All arrays are indexed by point."""

    linkage: int
    pooled: bool
    rooted: bool  # distances are the square roots of the space's
    parents: Positions  # the point that absorbed this one; itself while it stands for a cluster
    heights: Floats  # where it was absorbed, or else of its own latest merge
    times: Positions  # how many merges came before it was absorbed
    merges: Positions  # one number: how many there have been
    sizes: Floats  # in leaves
    spreads: Floats
    leaves: Floats  # how many leaves a point stands for
    members: Positions  # a ring through each cluster's points
    member_counts: Positions
    shortcuts: Positions  # like `parents`, but compressed while searching


def start_clusters(linkage: int, pooled: bool, rooted: bool, leaves: Floats, heights: Floats) -> Clusters:
    """Each point stands for `leaves` leaves, every two of them `heights` apart."""
    count = len(leaves)
    return Clusters(
        linkage=linkage,
        pooled=pooled,
        rooted=rooted,
        parents=np.arange(count),
        heights=heights.copy(),
        times=np.full(count, count),
        merges=np.zeros(1, np.int64),
        sizes=leaves.copy(),
        spreads=heights * (leaves - 1) / (2 * leaves),
        leaves=leaves,
        members=np.arange(count),
        member_counts=np.ones(count, np.int64),
        shortcuts=np.arange(count),
    )


def remaining(clusters: Clusters) -> Positions:
    return np.flatnonzero(clusters.parents == np.arange(len(clusters.parents)))


@inner_kernel
def find(shortcuts: Positions, point: int) -> int:
    while shortcuts[point] != point:
        shortcuts[point] = shortcuts[shortcuts[point]]
        point = shortcuts[point]
    return point


@inner_kernel
def cluster_distance(space: Space, clusters: Clusters, a: int, b: int, room: Floats) -> float:
    link, p, q = 0.0, a, b
    for _ in range(clusters.member_counts[a]):
        for _ in range(clusters.member_counts[b]):
            gap = distance(space, p, q, room)
            if clusters.linkage == COMPLETE:
                link = max(link, gap)
            else:
                link += (np.sqrt(gap) if clusters.rooted else gap) * clusters.leaves[p] * clusters.leaves[q]
            q = clusters.members[q]
        p = clusters.members[p]
    if clusters.linkage == COMPLETE:
        return link
    size_a, size_b = clusters.sizes[a], clusters.sizes[b]
    link /= size_a * size_b
    if clusters.linkage == AVERAGE:
        return link
    return 2 * size_a * size_b / (size_a + size_b) * (link - clusters.spreads[a] - clusters.spreads[b])


@inner_kernel
def merged_distance(
    linkage: int, to_a: float, to_b: float, height: float, size_a: float, size_b: float, size: float
) -> float:
    """Lance and Williams' update: the distance from a cluster of `size` to the union of a and b."""
    if linkage == COMPLETE:
        return max(to_a, to_b)
    if linkage == AVERAGE:
        return size_a / (size_a + size_b) * to_a + size_b / (size_a + size_b) * to_b
    return ((size_a + size) * to_a + (size_b + size) * to_b - size * height) / (size_a + size_b + size)


@inner_kernel
def merge(space: Space, clusters: Clusters, a: int, b: int, height: float) -> None:
    """Merges b into a."""
    size = clusters.sizes[a] + clusters.sizes[b]
    share_a, share_b = clusters.sizes[a] / size, clusters.sizes[b] / size
    clusters.spreads[a] = share_a * clusters.spreads[a] + share_b * clusters.spreads[b] + height / (2 * size)
    if clusters.pooled:
        x, y = space.points[a], space.points[b]
        offset = share_a * space.offsets[a] + share_b * space.offsets[b]
        space.offsets[a] = offset + share_a * share_b * squared_gap(x, y)
        for k in range(len(x)):
            x[k] += share_b * (y[k] - x[k])
        clusters.leaves[a] = size
    else:
        clusters.members[a], clusters.members[b] = clusters.members[b], clusters.members[a]
        clusters.member_counts[a] += clusters.member_counts[b]
    clusters.sizes[a] = size
    # Rounding must not put a merge below its children, or sorting by height would reorder them.
    clusters.heights[a] = clusters.heights[b] = max(height, clusters.heights[a], clusters.heights[b])
    clusters.parents[b] = clusters.shortcuts[b] = a
    clusters.times[b] = clusters.merges[0]
    clusters.merges[0] += 1


class _Members(NamedTuple):
    block: Block
    owners: Positions  # each point's cluster, counted within the panel
    shares: Floats  # of that cluster's leaves


@dataclass(frozen=True, eq=False)
class Panel:
    """Some whole clusters. Their points fill one block, or several where a cluster is large."""

    ids: Positions
    members: list[_Members]
    single_points: bool
    spreads: Floats
    inverse_sizes: Floats


class ClusterMeasure:
    """As `Measure` does for points: screened lower bounds, or precise distances, between clusters."""

    def __init__(self, space: Space, clusters: Clusters, precise: bool) -> None:
        self.points = Measure(space, precise)
        self.clusters = clusters

    def parts(self, ids: Positions, among: int) -> list[Panel]:
        size = self.points.block_size(among)
        ends = np.cumsum(self.clusters.member_counts[ids])
        cuts = [0]
        while cuts[-1] < len(ids):
            done = ends[cuts[-1] - 1] if cuts[-1] else 0
            cuts.append(max(int(np.searchsorted(ends, done + size, "right")), cuts[-1] + 1))
        return in_parallel(lambda some: self._panel(some, size), [ids[a:b] for a, b in pairwise(cuts)])

    def between(self, rows: Panel, columns: Panel) -> Reals:
        """The result is overwritten by this thread's next call."""
        clusters = self.clusters
        if rows.single_points and columns.single_points:
            links = self._tile(rows.members[0], columns.members[0])
        else:
            links = buffer("links", (len(rows.ids), len(columns.ids)), np.float64)
            links.fill(0)
            for above in rows.members:
                for beside in columns.members:
                    tile, greatest = self._tile(above, beside), clusters.linkage == COMPLETE
                    _fold(tile, above.owners, above.shares, beside.owners, beside.shares, greatest, links)
        if clusters.linkage == WARD:
            # The slack covers rounding to float32, here and of the result.
            slack = 0.0 if self.points.precise else 2.0**-20
            _to_ward(links, rows.spreads, rows.inverse_sizes, columns.spreads, columns.inverse_sizes, slack)
        return links

    def _tile(self, rows: _Members, columns: _Members) -> Reals:
        tile = self.points.between(rows.block, columns.block)
        if self.clusters.rooted:
            np.sqrt(np.maximum(tile, 0, out=tile), out=tile)
        return tile

    def _panel(self, ids: Positions, size: int) -> Panel:
        clusters = self.clusters
        points, owners = _list_members(clusters.members, clusters.member_counts, ids)
        shares = clusters.leaves[points] / clusters.sizes[ids][owners]
        members = [
            _Members(self.points.block(points[span]), owners[span], shares[span])
            for span in spans(len(points), size)
        ]
        return Panel(ids, members, len(points) == len(ids), clusters.spreads[ids], 1 / clusters.sizes[ids])


@kernel
def _list_members(members: Positions, counts: Positions, ids: Positions) -> tuple[Positions, Positions]:
    total = 0
    for cluster in ids:
        total += counts[cluster]
    points, owners = np.empty(total, np.int64), np.empty(total, np.int64)
    place = 0
    for owner in range(len(ids)):
        point = ids[owner]
        for _ in range(counts[point]):
            points[place], owners[place] = point, owner
            point = members[point]
            place += 1
    return points, owners


@kernel
def _fold(
    tile: Reals,
    row_owners: Positions,
    row_shares: Floats,
    column_owners: Positions,
    column_shares: Floats,
    greatest: bool,
    links: Floats,
) -> None:
    """Adds a tile of distances between points to the links between their clusters."""
    height, width = tile.shape
    folded = np.zeros(width)
    for i in range(height):
        share, owner = row_shares[i], row_owners[i]
        for j in range(width):
            gap = np.float64(tile[i, j])
            folded[j] = (gap if gap > folded[j] else folded[j]) if greatest else folded[j] + share * gap
        if i + 1 == height or row_owners[i + 1] != owner:
            for j in range(width):
                other = np.uint64(column_owners[j])
                link, gap = links[owner, other], folded[j]
                links[owner, other] = (
                    (gap if gap > link else link) if greatest else link + column_shares[j] * gap
                )
            folded[:] = 0


@kernel
def _to_ward(
    links: Reals, row_spreads: Floats, row_inverses: Floats, spreads: Floats, inverses: Floats, slack: float
) -> None:
    real = links.dtype.type
    spreads_up, halves = (spreads * (1 + slack)).astype(links.dtype), (inverses / 2).astype(links.dtype)
    for i in range(len(links)):
        spread, half, keep = real(row_spreads[i] * (1 + slack)), real(row_inverses[i] / 2), real(1 - slack)
        for j in range(len(spreads)):
            links[i, j] = (links[i, j] * keep - spread - spreads_up[j]) / (half + halves[j])

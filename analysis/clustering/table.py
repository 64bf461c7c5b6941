"""Merging the clusters that remain, by a nearest-neighbour chain over a table of their distances.

A merge rewrites one row and no column, since walking a column of a large table misses the cache at every
step. Instead each row replays the merges that it has missed when it is next read. Where the whole table would
not fit, it holds some rows only, and the others are measured when the chain reaches them.
"""

from typing import NamedTuple

import numpy as np

from analysis.clustering.clusters import ClusterMeasure, Clusters, merge, merged_distance, remaining
from analysis.clustering.metrics import Space
from analysis.clustering.scan import upper_triangle
from analysis.compute import in_parallel, kernel
from analysis.dataset import Floats, Mask, Positions

_ROWS_A_LOAD = 256
_CHUNK = 128


class Table(NamedTuple):
    """Indexed by column: a cluster's place in `ids`."""

    ids: Positions
    rows: Floats  # absorbed clusters, and a row's own, are infinitely far
    slots: Positions  # which row holds a cluster's distances; −1 for none
    replayed: Positions  # how many merges that row has taken in
    merged: Positions  # a line a merge: the column kept, and the column absorbed
    details: Floats  # a line a merge: its height, and the two sizes
    chain: Positions
    reaches: Floats  # the distance by which each was reached
    on_chain: Mask
    counts: Positions  # of the merges, and of the chain


def merge_remaining(space: Space, clusters: Clusters, most_bytes: int) -> None:
    ids = remaining(clusters)
    count = len(ids)
    height = min(count, max(most_bytes // (8 * count), 4))
    table = Table(
        ids=ids,
        rows=np.empty((height, count)),
        slots=np.full(count, -1),
        replayed=np.zeros(count, np.int64),
        merged=np.empty((count, 2), np.int64),
        details=np.empty((count, 3)),
        chain=np.empty(count, np.int64),
        reaches=np.empty(count),
        on_chain=np.zeros(count, bool),
        counts=np.zeros(2, np.int64),
    )
    if height == count:
        _fill(ClusterMeasure(space, clusters, precise=True), table)
    while (wanted := _follow_chain(space, clusters, table)) >= 0:
        _load(ClusterMeasure(space, clusters, precise=True), table, wanted)


def _fill(measure: ClusterMeasure, table: Table) -> None:
    panels = measure.parts(table.ids, len(table.ids))
    ends = np.cumsum([len(panel.ids) for panel in panels])
    places = [slice(end - len(panel.ids), end) for panel, end in zip(panels, ends, strict=True)]

    def fill(pair: tuple[int, int]) -> None:
        i, j = pair
        links = measure.between(panels[i], panels[j])
        table.rows[places[j], places[i]] = links.T
        table.rows[places[i], places[j]] = links

    in_parallel(fill, upper_triangle(len(panels)))
    np.fill_diagonal(table.rows, np.inf)
    table.slots[:] = np.arange(len(table.ids))


def _load(measure: ClusterMeasure, table: Table, wanted: int) -> None:
    """Measures the wanted row and those likely to follow, in place of the rows cheapest to measure again."""
    clusters, everyone = measure.clusters, remaining(measure.clusters)
    alive = np.searchsorted(table.ids, everyone)
    last_two = table.chain[max(table.counts[1] - 2, 0) : table.counts[1]]
    absent = alive[table.slots[alive] < 0]
    nearness = np.zeros(len(table.ids))
    for slot in table.slots[last_two]:
        nearness = table.rows[slot].copy() if slot >= 0 else nearness
    nearness[wanted] = -np.inf
    loaded = np.sort(
        absent[np.argsort(nearness[absent], kind="stable")[: min(_ROWS_A_LOAD, len(table.rows) // 2)]]
    )

    held = np.flatnonzero(table.slots >= 0)
    worth = np.zeros(len(table.rows))
    worth[table.slots[held]] = np.where(np.isin(held, last_two), np.inf, clusters.sizes[table.ids[held]])
    slots = np.argsort(worth, kind="stable")[: len(loaded)]
    table.slots[np.isin(table.slots, slots)] = -1
    table.slots[loaded], table.replayed[loaded] = slots, table.counts[0]
    table.rows[slots] = np.inf

    above, beside = measure.parts(table.ids[loaded], len(everyone)), measure.parts(everyone, len(everyone))

    def fill(pair: tuple[int, int]) -> None:
        rows, columns = above[pair[0]], beside[pair[1]]
        at = np.ix_(
            table.slots[np.searchsorted(table.ids, rows.ids)], np.searchsorted(table.ids, columns.ids)
        )
        table.rows[at] = measure.between(rows, columns)

    in_parallel(fill, [(i, j) for j in range(len(beside)) for i in range(len(above))])
    table.rows[slots, loaded] = np.inf


@kernel
def _follow_chain(space: Space, clusters: Clusters, table: Table) -> int:
    """Merges until one cluster is left (−1), or returns the column whose row it lacks."""
    chain, counts, linkage = table.chain, table.counts, clusters.linkage
    while counts[0] < len(table.ids) - 1:
        if counts[1] == 0:
            chain[0], counts[1] = 0, 1  # a merge keeps the lower column, so column 0 always lives
        depth = counts[1]
        top = chain[depth - 1]
        if table.slots[top] < 0:
            return top
        table.on_chain[top] = True
        row = _current_row(clusters, table, top)
        other = _least(row)
        if depth == 1 or (row[other] < table.reaches[depth - 1] and not table.on_chain[other]):
            chain[depth], table.reaches[depth] = other, row[other]
            counts[1] += 1
            continue
        if table.slots[chain[depth - 2]] < 0:
            return chain[depth - 2]
        a, b, height = min(top, chain[depth - 2]), max(top, chain[depth - 2]), table.reaches[depth - 1]
        row_a, row_b = _current_row(clusters, table, a), _current_row(clusters, table, b)
        size_a, size_b = clusters.sizes[table.ids[a]], clusters.sizes[table.ids[b]]
        for j in range(len(row_a)):
            size = clusters.sizes[np.uint64(table.ids[j])]
            row_a[j] = merged_distance(linkage, row_a[j], row_b[j], height, size_a, size_b, size)
        line = counts[0]
        table.merged[line, 0], table.merged[line, 1] = a, b
        table.details[line, 0], table.details[line, 1], table.details[line, 2] = height, size_a, size_b
        merge(space, clusters, table.ids[a], table.ids[b], height)
        table.replayed[a], table.slots[b] = line + 1, -1
        table.on_chain[a] = table.on_chain[b] = False
        counts[0] += 1
        counts[1] -= 2
    return -1


@kernel
def _current_row(clusters: Clusters, table: Table, column: int) -> Floats:
    row, size = table.rows[table.slots[column]], clusters.sizes[table.ids[column]]
    merged, details = table.merged, table.details
    for line in range(np.uint64(table.replayed[column]), np.uint64(table.counts[0])):
        a, b = np.uint64(merged[line, 0]), np.uint64(merged[line, 1])
        height, size_a, size_b = details[line, 0], details[line, 1], details[line, 2]
        row[a] = merged_distance(clusters.linkage, row[a], row[b], height, size_a, size_b, size)
        row[b] = np.inf
    table.replayed[column] = table.counts[0]
    return row


@kernel
def _least(row: Floats) -> int:
    """The first position of the least distance."""
    # Floats that are not negative order as their bits do, and a minimum of integers can be vectorised.
    bits = row.view(np.int64)
    least, where = bits[0], 0
    for start in range(0, len(bits), _CHUNK):
        chunk, low = bits[start : start + _CHUNK], least
        for j in range(len(chunk)):
            low = min(low, chunk[j])
        if low < least:
            least, where = low, start
    while bits[where] != least:
        where += 1
    return where

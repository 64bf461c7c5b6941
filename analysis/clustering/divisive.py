"""DIANA (Kaufman and Rousseeuw 1990): every cluster is split by its splinter group, at its diameter.

The member farthest from the rest, on average, starts the splinter group. Then whichever member leans
most towards that group, on average, moves over, until none does. No split depends on another cluster, so
they can be made in any order, and the diameters measured afterwards, each pair once.
"""

import numpy as np

from analysis.clustering.merges import Merges
from analysis.compute import inner_kernel, kernel
from analysis.dataset import Floats, Mask, Positions


def split_all(matrix: Floats) -> Merges:
    """The splits as merges, each after those within its halves."""
    members, splits = _split_all(matrix)
    splits = np.ascontiguousarray(splits[::-1])
    return Merges(members[splits[:, 0]], members[splits[:, 1]], _diameters(matrix, members, splits))


@kernel
def _split_all(matrix: Floats) -> tuple[Positions, Positions]:
    """Reorders the members so that each cluster is a run. A split is its start, its middle and its end."""
    count = len(matrix)
    members, splits, summed_at = np.arange(count), np.empty((count - 1, 3), np.int64), np.empty(count)
    to_rest, to_splinter, moved = np.empty(count), np.empty(count), np.empty(count, np.bool_)
    splits[0, 0], splits[0, 2], summed_at[0], planned = 0, count, np.inf, 1
    for split in range(count - 1):
        start, end = splits[split, 0], splits[split, 2]
        own, rest, splinter, gone = (
            members[start:end],
            to_rest[start:end],
            to_splinter[start:end],
            moved[start:end],
        )
        # Handing sums down keeps a long run of small splits quadratic. Fresh ones shed rounding.
        if 2 * len(own) <= summed_at[split] or len(own) < 32:
            summed_at[split] = len(own)
            for i in range(len(own)):
                row, total = matrix[own[i]], 0.0
                for other in own:
                    total += row[np.uint64(other)]
                rest[i] = total
        middle = end - _grow_splinter(matrix, own, rest, splinter, gone)
        ids, staying, leaving = own.copy(), 0, middle - start
        sums = np.where(gone, splinter, rest)
        for i in range(len(own)):
            place = leaving if gone[i] else staying
            own[place], rest[place] = ids[i], sums[i]
            leaving, staying = leaving + gone[i], staying + (not gone[i])
        splits[split, 1] = middle
        for first, last in ((start, middle), (middle, end)):
            if last - first > 1:
                splits[planned, 0], splits[planned, 2], summed_at[planned] = first, last, summed_at[split]
                planned += 1
    return members, splits


@inner_kernel
def _grow_splinter(matrix: Floats, own: Positions, to_rest: Floats, to_splinter: Floats, moved: Mask) -> int:
    mover = 0
    for i in range(len(own)):
        to_splinter[i], moved[i] = 0.0, False
        mover = i if to_rest[i] > to_rest[mover] else mover
    size = 0
    while mover >= 0:
        row, moved[mover] = matrix[own[mover]], True
        size += 1
        others, best, mover = len(own) - size - 1, 0.0, -1
        for i in range(len(own)):
            gap = row[np.uint64(own[i])]
            to_rest[i] -= gap
            to_splinter[i] += gap
            lead = to_rest[i] * size - to_splinter[i] * others
            if lead > best and others > 0 and not moved[i]:
                best, mover = lead, i
    return size


@kernel
def _diameters(matrix: Floats, members: Positions, splits: Positions) -> Floats:
    found, widest_at = np.empty(len(splits)), np.zeros(len(members))
    for split in range(len(splits)):
        start, middle, end = splits[split, 0], splits[split, 1], splits[split, 2]
        widest = max(widest_at[start], widest_at[middle])
        for leaver in members[middle:end]:
            row = matrix[leaver]
            for stayer in members[start:middle]:
                widest = max(widest, row[np.uint64(stayer)])
        found[split] = widest_at[start] = widest
    return found

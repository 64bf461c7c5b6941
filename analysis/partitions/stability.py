"""How firmly partitions hold when only the seed changes, by the Jaccard measure of Hennig 2007."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.dataset import Floats, Positions


class Stability(NamedTuple):
    partitions: Floats  # the mean overlap with its best match in each other run; NaN for an empty one
    members: Floats  # the share of those runs in which a row is in its partition's best match


def stability(labels: Positions, others: Sequence[Positions], count: int) -> Stability:
    sizes = np.bincount(labels, minlength=count)
    overlaps, kept = np.zeros(count), np.zeros(len(labels))
    for other in others:
        both = np.bincount(labels * count + other, minlength=count * count).reshape(count, count)
        jaccard = both / np.maximum(sizes[:, None] + both.sum(axis=0) - both, 1)
        overlaps += jaccard.max(axis=1)
        kept += jaccard.argmax(axis=1)[labels] == other
    return Stability(np.where(sizes > 0, overlaps / len(others), np.nan), kept / len(others))

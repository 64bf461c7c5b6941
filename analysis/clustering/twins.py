"""Rows that every other row sees alike. Counts are full of them, and their ties would defeat every bound."""

from dataclasses import dataclass

import numpy as np

from analysis.clustering.merges import Merges
from analysis.clustering.metrics import Space
from analysis.compute import kernel
from analysis.dataset import Floats, Mask, Positions


@dataclass(frozen=True, eq=False)
class Twins:
    space: Space  # with one point for each group of twins
    rows: Positions  # each point's first row
    owners: Positions  # each row's point
    heights: Floats  # how far apart each point's rows are

    @property
    def merges(self) -> Merges:
        """Twins are each other's nearest, so they may merge before anything else."""
        later = np.flatnonzero(self.rows[self.owners] != np.arange(len(self.owners)))
        return Merges(self.rows[self.owners[later]], later, self.heights[self.owners[later]])


def find_twins(space: Space, unrelated: Mask, group_unrelated: bool) -> Twins:
    """Rows that are `unrelated` to all others are so to each other too, and form one group or none."""
    everyone = np.arange(len(unrelated))
    salt = np.random.default_rng(0).uniform(1, 2, len(space.weights))
    _, firsts, groups = np.unique(_fingerprints(space.points, salt), return_index=True, return_inverse=True)
    leaders = firsts[groups]
    alike = np.flatnonzero(leaders != everyone)
    ours, theirs = space.points[alike], space.points[leaders[alike]]
    differ = alike[~((ours == theirs) | (np.isnan(ours) & np.isnan(theirs))).all(axis=1)]
    leaders[differ] = differ
    leaders[unrelated] = unrelated.argmax() if group_unrelated else everyone[unrelated]
    rows, owners = np.unique(leaders, return_inverse=True)
    if len(rows) < len(everyone):
        space = space._replace(points=space.points[rows], offsets=space.offsets[rows])
    return Twins(space, rows, owners, np.where(unrelated[rows], space.unrelated, 0.0))


@kernel
def _fingerprints(points: Floats, salt: Floats) -> Floats:
    found = np.empty(len(points))
    for row in range(len(points)):
        total = 0.0
        for k in range(len(salt)):
            total += salt[k] * (np.pi if np.isnan(points[row, k]) else points[row, k])
        found[row] = total
    return found

"""The exact, float64 distance between two profiles, for every metric. Whatever is decided rests on this."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.clustering.ranks import kendall_tau, midranks
from analysis.clustering.signs import NO_SIGNS, Signs, signs_of, tau_of_signs
from analysis.compute import inner_kernel, kernel
from analysis.dataset import Floats, Positions

Reals = NDArray[Any]  # float32 while screening, else float64

# How a space measures. With no cell missing, every metric that is a sum of products becomes COMPLETE, and
# Manhattan distance ABSOLUTE; the points of those two hold their columns' weights.
COMPLETE, ABSOLUTE, CORRELATION, SQUARES, MANHATTAN, SPEARMAN, KENDALL = range(7)


class Space(NamedTuple):
    """Profiles made ready for one metric. Euclidean distances are squared here."""

    kind: int
    points: Floats  # NaN is missing
    offsets: Floats  # COMPLETE only: what a point adds to each of its distances
    weights: Floats  # of the columns; all positive, the largest 1
    total_weight: float
    centered: bool  # a correlation takes means off
    mirrored: bool  # a correlation's sign is ignored
    min_overlap: int
    unrelated: float  # the distance of a pair that shares too few columns
    signs: Signs = NO_SIGNS

    def for_all_pairs(self) -> "Space":
        """With what pays only when each point is measured against many."""
        wanted = self.kind == KENDALL and not len(self.signs)
        return self._replace(signs=signs_of(self.points, self.weights)) if wanted else self


@kernel
def workspace(space: Space) -> Floats:
    """Room for `distance` to rank in."""
    return np.empty((4, space.points.shape[1] + 1))


@inner_kernel
def distance(space: Space, first: int, second: int, room: Floats) -> float:
    x, y, weights = space.points[first], space.points[second], space.weights
    if space.kind == COMPLETE:
        gap = squared_gap(x, y) + space.offsets[first] + space.offsets[second]
        return max(min(gap, 2 - gap), 0.0) if space.mirrored else gap
    if space.kind == ABSOLUTE:
        return absolute_gap(x, y)
    if _shared_columns(x, y) < space.min_overlap:
        return space.unrelated
    if space.kind == SQUARES or space.kind == MANHATTAN:
        return _mean_difference(x, y, weights, space.kind == SQUARES) * space.total_weight
    if len(space.signs):
        r = tau_of_signs(space.signs[first], space.signs[second])
    elif space.kind == KENDALL:
        r = kendall_tau(x, y, weights, room)
    elif space.kind == SPEARMAN:
        midranks(x, y, weights, room[0], room[2])
        midranks(y, x, weights, room[1], room[2])
        r = _correlation(room[0], room[1], weights, space.centered)
    else:
        r = _correlation(x, y, weights, space.centered)
    return max(1 - (abs(r) if space.mirrored else r), 0.0)


@kernel
def distances(space: Space, firsts: Positions, seconds: Positions) -> Floats:
    room = workspace(space)
    found = np.empty(len(firsts))
    for pair in range(len(firsts)):
        found[pair] = distance(space, firsts[pair], seconds[pair], room)
    return found


@inner_kernel
def squared_gap(x: Floats, y: Floats) -> float:
    total = 0.0
    for k in range(len(x)):
        total += (x[k] - y[k]) * (x[k] - y[k])
    return total


@inner_kernel
def absolute_gap(x: Floats, y: Floats) -> float:
    total = 0.0
    for k in range(len(x)):
        total += abs(x[k] - y[k])
    return total


@inner_kernel
def _shared_columns(x: Floats, y: Floats) -> int:
    shared = 0
    for k in range(len(x)):
        shared += not np.isnan(x[k] + y[k])
    return shared


@inner_kernel
def _mean_difference(x: Floats, y: Floats, weights: Floats, squared: bool) -> float:
    total = shared = 0.0
    for k in range(len(weights)):
        gap, weight = abs(x[k] - y[k]), weights[k]
        if np.isnan(gap):
            gap = weight = 0.0
        total += weight * (gap * gap if squared else gap)
        shared += weight
    return total / shared


@inner_kernel
def _correlation(x: Floats, y: Floats, weights: Floats, centered: bool) -> float:
    # Measuring from a shared value keeps one pass accurate, and makes a flat profile's variance exactly 0.
    x0 = y0 = 0.0
    if centered:
        origin = 0
        while np.isnan(x[origin] + y[origin]):
            origin += 1
        x0, y0 = x[origin], y[origin]
    shared = sx = sy = sxx = syy = sxy = 0.0
    for k in range(len(weights)):
        u, v, weight = x[k] - x0, y[k] - y0, weights[k]
        if np.isnan(u + v):
            u = v = weight = 0.0
        shared += weight
        sx += weight * u
        sy += weight * v
        sxx += weight * u * u
        syy += weight * v * v
        sxy += weight * u * v
    if centered:
        sxx -= sx * sx / shared
        syy -= sy * sy / shared
        sxy -= sx * sy / shared
    return sxy / np.sqrt(sxx * syy) if sxx > 0 and syy > 0 else 0.0

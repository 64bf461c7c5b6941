"""Screens one point against many, from inside a kernel: `blocks` for a tile that is one row high."""

from typing import NamedTuple

import numpy as np

from analysis.clustering import metrics
from analysis.clustering.blocks import Measure, fill_factors, mirror
from analysis.clustering.gaps import Gaps, Margins, correct_for_gaps, find_gaps, margins_for
from analysis.clustering.metrics import Reals, Space
from analysis.compute import inner_kernel, kernel
from analysis.dataset import Floats, Positions

_STRIP = 1024  # targets whose running sums stay in the nearest cache


class Targets(NamedTuple):
    ids: Positions
    factors: Reals  # a column a target; no rows where the metric cannot be screened
    gaps: Gaps
    origin: Floats
    margins: Margins


def targets_of(measure: Measure, ids: Positions) -> Targets:
    space, origin = measure.space, measure.origin
    margins = margins_for(space, np.float32, measure.rounding, precise=False)
    none, no_gaps = find_gaps(space, ids[:0], origin, margins)
    if measure.precise or (block := measure.block(ids)).right is None:
        return Targets(ids, none, no_gaps, origin, margins)
    return Targets(ids, np.ascontiguousarray(block.right.T), block.gaps or no_gaps, origin, margins)


@kernel
def lower_bounds(space: Space, targets: Targets, point: int, backwards: bool) -> Reals:
    """On the point's distance to each target, or NaN where screening cannot tell."""
    tile, points = np.zeros((1, len(targets.ids)), np.float32), np.full(1, point)
    if len(targets.factors) == 0:
        tile[0] = np.nan
    elif space.kind == metrics.COMPLETE:
        left, right = np.empty((2, 1, len(targets.factors)), np.float32)
        fill_factors(space, points, targets.origin, np.float64(targets.margins.rounding), left, right)
        _add_products(left[0], targets.factors, tile[0], backwards)
        if space.mirrored:
            mirror(tile, np.float64(targets.margins.rounding))
    else:
        left, gaps = find_gaps(space, points, targets.origin, targets.margins)
        _add_products(left[0], targets.factors, tile[0], backwards)
        room = np.empty((len(targets.ids), 2), np.float32)
        correct_for_gaps(space, gaps, targets.gaps, targets.margins, room, tile)
    return tile[0]


@inner_kernel
def _add_products(left: Reals, factors: Reals, sums: Reals, backwards: bool) -> None:
    whole = len(left) - len(left) % 4
    for passed in range(0, len(sums), _STRIP):
        start = (len(sums) - 1) // _STRIP * _STRIP - passed if backwards else passed
        stop = start + _STRIP
        strip = sums[start:stop]
        for k in range(0, whole, 4):
            w0, w1, w2, w3 = left[k], left[k + 1], left[k + 2], left[k + 3]
            x0, x1 = factors[k][start:stop], factors[k + 1][start:stop]
            x2, x3 = factors[k + 2][start:stop], factors[k + 3][start:stop]
            for j in range(len(strip)):
                strip[j] += w0 * x0[j] + w1 * x1[j] + w2 * x2[j] + w3 * x3[j]
        for k in range(whole, len(left)):
            w0, x0 = left[k], factors[k][start:stop]
            for j in range(len(strip)):
                strip[j] += w0 * x0[j]

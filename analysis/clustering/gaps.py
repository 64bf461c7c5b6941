"""Distances over shared columns, from a product of zero-filled points.

Zeros already drop out of the sum of products. Each point's own sums must still lose the columns that its
partner lacks, and those are few, so they are taken off one by one rather than by five more products.

With t = all weight / shared weight, each centered sum is off by at most 2t roundings of a point's squared
length. So r is off by at most 2t roundings × (1 / vx + 1 / vy), for points of squared length ½ that have
variances vx and vy over the shared columns. A sum of squared differences is off by at most 3t roundings of
the two squared lengths, before it is scaled up by t.
"""

from typing import Any, NamedTuple

import numpy as np

from analysis.clustering import metrics
from analysis.clustering.metrics import Reals, Space
from analysis.compute import inner_kernel, kernel
from analysis.dataset import Floats, Positions

PRECISE_ERROR = 1e-10  # of the distance: past it, a float64 product is not trusted
_SCREENING_ERROR = 0.02  # of a correlation: past it, the first-order margin would not hold


class Gaps(NamedTuple):
    """A block's missing cells, and its values laid out for summing over another point's."""

    starts: Positions
    columns: Positions  # point i lacks columns[starts[i]:starts[i + 1]], padded to come in fours
    weights: Reals  # of those columns; 0 for padding
    values: Reals  # columns × points, zero-filled
    present: Reals  # likewise, 1 or 0
    totals: Reals  # Σw, Σwx and Σwx² for each point


class Margins(NamedTuple):
    """All of the tile's own type, so that float32 arithmetic stays float32."""

    one: Any
    rounding: Any
    total_weight: Any
    short_weight: Any  # no pair that shares more weight than this is short of columns
    screening: Any  # 1 if the margin is to be taken off
    relative_limit: Any
    absolute_limit: Any


def margins_for(space: Space, dtype: Any, rounding: float, precise: bool) -> Margins:
    heaviest = np.sort(space.weights)[len(space.weights) - space.min_overlap + 1 :]
    short_weight = heaviest.sum() + rounding * space.total_weight
    limits = (0, PRECISE_ERROR, 0) if precise else (1, 0, _SCREENING_ERROR)
    return Margins(*np.array((1, rounding, space.total_weight, short_weight, *limits), dtype))


@kernel
def find_gaps(space: Space, points: Positions, origin: Floats, margins: Margins) -> tuple[Reals, Gaps]:
    """Also gives the zero-filled, weighted points to multiply."""
    count, width, real = len(points), len(origin), type(margins.one)
    starts = np.zeros(count + 1, np.int64)
    for row in range(count):
        lacking = 0
        for value in space.points[points[row]]:
            lacking += np.isnan(value)
        starts[row + 1] = starts[row] + max((lacking + 3) // 4, 1) * 4
    columns, weights = np.zeros(starts[count], np.int64), np.zeros(starts[count], real)
    values, present = np.zeros((width, count), real), np.zeros((width, count), real)
    filled, totals, roots = np.zeros((count, width), real), np.empty((3, count), real), np.sqrt(space.weights)
    for row in range(count):
        place, shared, total, squares = starts[row], 0.0, 0.0, 0.0
        for k in range(width):
            x, weight = space.points[points[row], k] - origin[k], space.weights[k]
            if np.isnan(x):
                columns[place], weights[place] = k, weight
                place += 1
            else:
                values[k, row], present[k, row], filled[row, k] = x, 1, x * roots[k]
                shared, total, squares = shared + weight, total + weight * x, squares + weight * x * x
        totals[0, row], totals[1, row], totals[2, row] = shared, total, squares
    return filled, Gaps(starts, columns, weights, values, present, totals)


@kernel
def correct_for_gaps(
    space: Space, rows: Gaps, columns: Gaps, margins: Margins, room: Reals, tile: Reals
) -> int:
    """Turns the products in `tile` into distances. Leaves NaN where in doubt, and says how often."""
    height, width = tile.shape
    for j in range(width):
        _lost_sums(columns, j, rows.values, room[j])
    lost_x, lost_y = np.empty(2 * width, tile.dtype), np.empty(2 * width, tile.dtype)
    shared, doubts = np.empty(width, tile.dtype), 0
    for i in range(height):
        _shared_weights(rows, i, columns, shared)
        _lost_sums(rows, i, columns.values, lost_y)
        for j in range(width):
            lost_x[2 * j], lost_x[2 * j + 1] = room[j, 2 * i], room[j, 2 * i + 1]
        x_sum, x_squares = rows.totals[1, i], rows.totals[2, i]
        doubts += _finish_row(
            space, margins, shared, x_sum, x_squares, lost_x, columns.totals, lost_y, tile[i]
        )
    return doubts


@inner_kernel
def _lost_sums(gaps: Gaps, point: int, values: Reals, lost: Reals) -> None:
    """Σwx and Σwx², side by side for each of the other points, over the columns that `point` lacks."""
    for gap in range(gaps.starts[point], gaps.starts[point + 1], 4):
        w, at, first = gaps.weights[gap:], gaps.columns[gap:], gap == gaps.starts[point]
        w0, w1, w2, w3 = w[0], w[1], w[2], w[3]
        x0, x1, x2, x3 = values[at[0]], values[at[1]], values[at[2]], values[at[3]]
        for j in range(len(x0)):
            a, b, c, d = w0 * x0[j], w1 * x1[j], w2 * x2[j], w3 * x3[j]
            total, squares = a + b + c + d, a * x0[j] + b * x1[j] + c * x2[j] + d * x3[j]
            if not first:
                total, squares = total + lost[2 * j], squares + lost[2 * j + 1]
            lost[2 * j], lost[2 * j + 1] = total, squares


@inner_kernel
def _shared_weights(gaps: Gaps, point: int, others: Gaps, shared: Reals) -> None:
    for j in range(len(shared)):
        shared[j] = others.totals[0, j]
    for gap in range(gaps.starts[point], gaps.starts[point + 1], 4):
        w, at, has = gaps.weights[gap:], gaps.columns[gap:], others.present
        w0, w1, w2, w3 = w[0], w[1], w[2], w[3]
        x0, x1, x2, x3 = has[at[0]], has[at[1]], has[at[2]], has[at[3]]
        for j in range(len(shared)):
            shared[j] -= w0 * x0[j] + w1 * x1[j] + w2 * x2[j] + w3 * x3[j]


@inner_kernel
def _finish_row(
    space: Space,
    margins: Margins,
    shared: Reals,
    x_sum: Any,
    x_squares: Any,
    lost_x: Reals,
    y_totals: Reals,
    lost_y: Reals,
    row: Reals,
) -> int:
    one, rounding, total_weight, short_weight, screening, relative_limit, absolute_limit = margins
    zero, two, nan, tiny = one - one, one + one, row.dtype.type(np.nan), row.dtype.type(1e-30)
    centering, mirrored, doubts = one if space.centered else zero, space.mirrored, 0
    for j in range(len(row)):
        sxx, syy = x_squares - lost_x[2 * j + 1], y_totals[2, j] - lost_y[2 * j + 1]
        if space.kind == metrics.CORRELATION:
            sx, sy = (x_sum - lost_x[2 * j]) * centering, (y_totals[1, j] - lost_y[2 * j]) * centering
            # The variances and the covariance are all times the shared weight, which saves dividing by it.
            vx, vy = shared[j] * sxx - sx * sx, shared[j] * syy - sy * sy
            scale = one / np.sqrt(vx * vy)
            r = (shared[j] * row[j] - sx * sy) * scale
            gap = one - (abs(r) if mirrored else r)
            margin = two * rounding * total_weight * (vx + vy) * scale * scale
            sure = (vx > zero) & (margin < absolute_limit + relative_limit * gap)
        else:
            stretch = total_weight / shared[j]
            gap = (sxx + syy - two * row[j]) * stretch
            margin = (one + two) * rounding * (x_squares + y_totals[2, j] + tiny) * stretch * stretch
            sure = (screening > zero) | (margin < relative_limit * gap)
        sure &= shared[j] > short_weight
        row[j] = gap - screening * margin if sure else nan
        doubts += not sure
    return doubts

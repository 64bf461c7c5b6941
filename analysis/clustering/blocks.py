"""The distances between two blocks of points at once, from one BLAS product.

A screening pass works in float32 and gives *lower bounds*. A dot product of d terms, summed in any order, is
off by at most d × 2⁻²⁴ of the sum of the terms' sizes (Higham, Accuracy and Stability of Numerical
Algorithms, section 3.1); the margins below follow from that. A precise pass works in float64 and gives the
distances. In both, a pair that cancellation would spoil is left to `metrics.distance`, as is every pair
under a metric that is no sum of products.
"""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.clustering import metrics
from analysis.clustering.metrics import Space, distance, workspace
from analysis.compute import in_parallel, kernel, spans
from analysis.dataset import Floats, Positions

Reals = NDArray[np.floating[Any]]  # float32 while screening, else float64

_PRECISE_ERROR = 1e-10  # of the distance: past it, a float64 product is not trusted
_SCREENING_ERROR = 0.02  # of a correlation: past it, the first-order margin would not hold
_buffers = threading.local()


class Gaps(NamedTuple):
    """A block's missing cells, and its values laid out for summing over another point's gaps."""

    starts: Positions
    columns: Positions  # point i lacks columns[starts[i]:starts[i + 1]]
    by_column: Reals  # columns × points, with NaN
    totals: Reals  # for each point: Σw, Σwx and Σwx²


@dataclass(frozen=True, eq=False)
class Block:
    ids: Positions
    left: Reals | None = None
    right: Reals | None = None
    gaps: Gaps | None = None


class Measure:
    """Cuts a space into blocks and measures them against each other. Safe to share among threads."""

    def __init__(self, space: Space, precise: bool) -> None:
        columns = len(space.weights)
        self.space = space
        self.precise = precise or not can_screen(space)
        self.dtype = np.float64 if self.precise else np.float32
        # Screening needs the worst case. In float64 the likely error serves, to tell which pairs to redo.
        self.rounding = float(np.finfo(self.dtype).eps) * (8 + (columns**0.5 if self.precise else columns))
        # Distances do not depend on the origin, but rounding does, so it goes where most points are.
        sample = space.points[:: len(space.points) // 64 + 1]
        self.origin = np.ma.median(np.ma.masked_invalid(sample), axis=0).filled(0)
        if space.kind == metrics.CORRELATION:
            self.origin[:] = 0
        self.weights = space.weights.astype(self.dtype)
        # No pair that shares more weight than this can be short of columns.
        short_weight = np.sort(space.weights)[columns - space.min_overlap + 1 :].sum()
        constants = (1, self.rounding, space.total_weight, short_weight + self.rounding * space.total_weight)
        limits = (0, _PRECISE_ERROR, 0) if self.precise else (1, 0, _SCREENING_ERROR)
        self.constants = np.array((*constants, *limits), self.dtype)

    def block_size(self, count: int) -> int:
        """Small enough to stay in cache, and to give every thread work. It never depends on the threads."""
        largest = 384 if self.space.kind == metrics.COMPLETE else 240
        return int(np.clip(count // 6, 16 if is_product(self.space) else 4, largest))

    def parts(self, ids: Positions, among: int) -> list[Block]:
        return in_parallel(self.block, [ids[span] for span in spans(len(ids), self.block_size(among))])

    def block(self, points: Positions) -> Block:
        space = self.space
        if not is_product(space):
            return Block(points)
        if space.kind == metrics.COMPLETE:
            left, right = np.empty((2, len(points), len(space.weights) + 2), self.dtype)
            _fill_factors(space, points, self.origin, 0.0 if self.precise else self.rounding, left, right)
            return Block(points, left, right)
        values = space.points[points] - self.origin
        missing = np.isnan(values)
        by_column = values.T.astype(self.dtype, order="C")
        values[missing] = 0
        totals = np.array([~missing @ space.weights, values @ space.weights, values**2 @ space.weights])
        rows, columns = np.divmod(np.flatnonzero(missing), len(space.weights))
        starts = np.searchsorted(rows, np.arange(len(points) + 1))
        filled = (values * np.sqrt(space.weights)).astype(self.dtype, copy=False)
        return Block(points, filled, filled, Gaps(starts, columns, by_column, totals.astype(self.dtype)))

    def between(self, rows: Block, columns: Block) -> Reals:
        """The result is overwritten by this thread's next call."""
        space = self.space
        tile = buffer("tile", (len(rows.ids), len(columns.ids)), self.dtype)
        if rows.left is None or columns.right is None:
            tile.fill(np.nan)
        else:
            np.matmul(rows.left, columns.right.T, out=tile)
            if rows.gaps and columns.gaps:
                sums = buffer("sums", (tile.shape[1], 3, tile.shape[0]), self.dtype)
                doubts = _correct(space, rows.gaps, columns.gaps, self.weights, self.constants, sums, tile)
            else:
                if space.mirrored:
                    # No point is over √2 from the origin, so a screened gap is within 10 roundings.
                    np.minimum(tile, (2 if self.precise else 2 - 10 * self.rounding) - tile, out=tile)
                share = self.rounding / _PRECISE_ERROR
                doubts = self.precise and _doubt_cancelled(rows.left, columns.right, share, tile)
            if not doubts:
                return tile
        _settle_doubts(space, rows.ids, columns.ids, 1.0 if self.precise else 1 - 2.0**-22, tile)
        return tile


def is_product(space: Space) -> bool:
    return space.kind in (metrics.COMPLETE, metrics.CORRELATION, metrics.SQUARES)


def can_screen(space: Space) -> bool:
    """Over very many columns the proven margin is too wide to rule anything out."""
    return is_product(space) and len(space.weights) <= 4096


def buffer(name: str, shape: tuple[int, ...], dtype: Any) -> Reals:
    """This thread's reusable memory: fresh pages cost more than the arithmetic done in them."""
    size = np.dtype(dtype).itemsize
    for extent in shape:
        size *= extent
    if len(getattr(_buffers, name, ())) < size:
        setattr(_buffers, name, np.empty(size, np.uint8))
    return np.ndarray(shape, dtype, getattr(_buffers, name))


@kernel
def _fill_factors(
    space: Space, points: Positions, origin: Floats, rounding: float, left: Reals, right: Reals
) -> None:
    """(x, a, 1) · (−2y, 1, b) is a + b − 2xy: with squared lengths for a and b, the distance itself."""
    columns = len(origin)
    for row in range(len(points)):
        point, length = space.points[points[row]], space.offsets[points[row]]
        for k in range(columns):
            value = point[k] - origin[k]
            left[row, k], right[row, k] = value, -2 * value
            length += value * value
        # The constant covers products too small for float32.
        left[row, columns] = right[row, columns + 1] = length - rounding * (length + 1e-30)
        left[row, columns + 1] = right[row, columns] = 1


@kernel
def _doubt_cancelled(left: Reals, right: Reals, share: float, tile: Reals) -> int:
    """Marks with NaN the distances that are a tiny difference of large squared lengths."""
    lengths, doubts = right[:, -1].copy(), 0
    for i in range(len(tile)):
        row, length = tile[i], left[i, -2]
        for j in range(len(row)):
            doubt = row[j] <= share * (length + lengths[j])
            row[j] = np.nan if doubt else row[j]
            doubts += doubt
    return doubts


@kernel
def _shared_sums(gaps: Gaps, point: int, others: Gaps, weights: Reals, sums: Reals) -> None:
    """Σw, Σwx and Σwx² of each of `others`, over the columns that `point` has."""
    count, zero = sums.shape[1], weights.dtype.type(0)
    for plane in range(3):
        for j in range(count):
            sums[plane, j] = others.totals[plane, j]
    for gap in range(gaps.starts[point], gaps.starts[point + 1]):
        column = gaps.columns[gap]
        weight = weights[column]
        for j in range(count):
            x = others.by_column[column, j]
            w, x = (weight, x) if x == x else (zero, zero)
            sums[0, j] -= w
            sums[1, j] -= w * x
            sums[2, j] -= w * x * x


@kernel
def _correct(
    space: Space, rows: Gaps, columns: Gaps, weights: Reals, constants: Reals, x_sums: Reals, tile: Reals
) -> int:
    """Turns products of zero-filled points into distances over shared columns; NaN where in doubt.

    With t = all weight / shared weight, each centered sum is off by at most 2t roundings of ½, the squared
    length of a point. So r is off by at most 2t roundings × (1 / vx + 1 / vy), and a sum of squared
    differences by at most 3t roundings of the two squared lengths.
    """
    one, rounding, total_weight, short_weight = constants[0], constants[1], constants[2], constants[3]
    screening, relative_limit, absolute_limit = constants[4], constants[5], constants[6]
    zero, two, nan = one - one, one + one, tile.dtype.type(np.nan)
    centering = one if space.centered else zero
    height, width = tile.shape
    for j in range(width):
        _shared_sums(columns, j, rows, weights, x_sums[j])
    y_sums, x = np.empty((3, width), tile.dtype), np.empty((2, width), tile.dtype)
    doubts = 0
    for i in range(height):
        _shared_sums(rows, i, columns, weights, y_sums)
        for j in range(width):
            x[0, j], x[1, j] = x_sums[j, 1, i], x_sums[j, 2, i]
        if space.kind == metrics.CORRELATION:
            for j in range(width):
                shared, sx, sy = y_sums[0, j], x[0, j], y_sums[1, j]
                # All three are multiplied by the shared weight, which saves dividing by it.
                vx = shared * x[1, j] - centering * sx * sx
                vy = shared * y_sums[2, j] - centering * sy * sy
                scale = one / np.sqrt(vx * vy)
                r = (shared * tile[i, j] - centering * sx * sy) * scale
                gap = one - (abs(r) if space.mirrored else r)
                margin = two * rounding * total_weight * (vx + vy) * scale * scale
                sure = (
                    (shared > short_weight) & (vx > zero) & (margin < absolute_limit + relative_limit * gap)
                )
                tile[i, j] = gap - screening * margin if sure else nan
                doubts += not sure
        else:
            for j in range(width):
                stretch = total_weight / y_sums[0, j]
                gap = (x[1, j] + y_sums[2, j] - two * tile[i, j]) * stretch
                lengths = rows.totals[2, i] + columns.totals[2, j] + tile.dtype.type(1e-30)
                margin = (one + two) * rounding * lengths * stretch * stretch
                sure = (y_sums[0, j] > short_weight) & ((screening > zero) | (margin < relative_limit * gap))
                tile[i, j] = gap - screening * margin if sure else nan
                doubts += not sure
    return doubts


@kernel
def _settle_doubts(space: Space, rows: Positions, columns: Positions, shrink: float, tile: Reals) -> None:
    room = workspace(space)
    for i in range(len(rows)):
        for j in range(len(columns)):
            if np.isnan(tile[i, j]):
                tile[i, j] = distance(space, rows[i], columns[j], room) * shrink

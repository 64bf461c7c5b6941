"""The distances between two blocks of points at once, from one BLAS product.

A screening pass works in float32 and gives *lower bounds*. A dot product of d terms, summed in any order, is
off by at most d × 2⁻²⁴ of the sum of the terms' sizes (Higham, Accuracy and Stability of Numerical
Algorithms, section 3.1); the margins below follow from that. A precise pass works in float64 and gives the
distances. In both, a pair that cancellation would spoil is left to `metrics.distance`, as is every pair
under a metric that is no sum of products.
"""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.clustering import metrics
from analysis.clustering.gaps import PRECISE_ERROR, Gaps, correct_for_gaps, find_gaps, margins_for
from analysis.clustering.metrics import Reals, Space, absolute_gap, distance, workspace
from analysis.compute import in_parallel, kernel, spans
from analysis.dataset import Floats, Positions

_buffers = threading.local()


@dataclass(frozen=True, eq=False)
class Block:
    ids: Positions
    left: Reals | None = None  # a line a point: its factor in the product, where the block gives the rows
    right: Reals | None = None  # and where it gives the columns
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
        self._lowering = 0.0 if self.precise else self.rounding
        # Distances do not depend on the origin, but rounding does, so it goes where most points are.
        self.origin = np.zeros(columns) if space.kind == metrics.CORRELATION else _typical_point(space)
        self.margins = margins_for(space, self.dtype, self.rounding, self.precise)

    def block_size(self, count: int) -> int:
        """Small enough to stay in cache, and to give every thread work. It never depends on the threads."""
        largest = 480 if self.space.kind == metrics.COMPLETE else 288  # a power of two crowds cache sets
        return int(np.clip(count // 6, 16 if is_product(self.space) else 4, largest))

    def parts(self, ids: Positions, among: int) -> list[Block]:
        return in_parallel(self.block, [ids[span] for span in spans(len(ids), self.block_size(among))])

    def block(self, points: Positions) -> Block:
        space = self.space
        if not is_product(space):
            return Block(points)
        if space.kind == metrics.COMPLETE:
            left, right = np.empty((2, len(points), len(space.weights) + 2), self.dtype)
            fill_factors(space, points, self.origin, self._lowering, left, right)
            return Block(points, left, right)
        filled, gaps = find_gaps(space, points, self.origin, self.margins)
        return Block(points, filled, filled, gaps)

    def between(self, rows: Block, columns: Block) -> Reals:
        """The result is overwritten by this thread's next call."""
        space = self.space
        tile = buffer("tile", (len(rows.ids), len(columns.ids)), self.dtype)
        if space.kind == metrics.ABSOLUTE:
            _fill_absolute_gaps(space.points, rows.ids, columns.ids, tile)
            return tile
        if rows.left is None or columns.right is None:
            tile.fill(np.nan)
        else:
            np.matmul(rows.left, columns.right.T, out=tile)
            if rows.gaps and columns.gaps:
                sums = buffer("sums", (tile.shape[1], 2 * tile.shape[0]), self.dtype)
                doubts = correct_for_gaps(space, rows.gaps, columns.gaps, self.margins, sums, tile)
            else:
                if space.mirrored:
                    mirror(tile, self._lowering)
                share = self.rounding / PRECISE_ERROR
                doubts = self.precise and _doubt_cancelled(rows.left, columns.right, share, tile)
            if not doubts:
                return tile
        _settle_doubts(space, rows.ids, columns.ids, 1.0 if self.precise else 1 - 2.0**-22, tile)
        return tile


def _typical_point(space: Space) -> Floats:
    sample = np.sort(space.points[:: len(space.points) // 32 + 1], axis=0)  # NaN sorts last
    middles = np.count_nonzero(~np.isnan(sample), axis=0) // 2
    return np.nan_to_num(np.take_along_axis(sample, middles[None], axis=0)[0])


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
def fill_factors(
    space: Space, points: Positions, origin: Floats, rounding: float, left: Reals, right: Reals
) -> None:
    """(x, a, 1) · (−2y, 1, b) is a + b − 2xy: with squared lengths for a and b, the distance itself."""
    for row in range(len(points)):
        point, x, y, length = space.points[points[row]], left[row], right[row], space.offsets[points[row]]
        for k in range(len(origin)):
            value = point[k] - origin[k]
            x[k], y[k] = value, -2 * value
            length += value * value
        # The constant covers products too small for float32.
        x[-2] = y[-1] = length - rounding * (length + 1e-30)
        x[-1] = y[-2] = 1


@kernel
def mirror(tile: Reals, rounding: float) -> None:
    # No point is over √2 from the origin, so a screened gap is within 10 roundings.
    opposite = tile.dtype.type(2 - 10 * rounding)
    for row in tile:
        for j in range(len(row)):
            row[j] = min(row[j], opposite - row[j])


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
def _fill_absolute_gaps(points: Floats, rows: Positions, columns: Positions, tile: Reals) -> None:
    """A pair takes less time than `distance` needs to choose its metric."""
    for i in range(len(rows)):
        for j in range(len(columns)):
            tile[i, j] = absolute_gap(points[rows[i]], points[columns[j]])


@kernel
def _settle_doubts(space: Space, rows: Positions, columns: Positions, shrink: float, tile: Reals) -> None:
    room = workspace(space)
    for i in range(len(rows)):
        for j in range(len(columns)):
            if np.isnan(tile[i, j]):
                tile[i, j] = distance(space, rows[i], columns[j], room) * shrink

"""Statistics of each row or column over its good values, in one trip through memory."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.compute import BLOCK_CELLS, in_parallel, inner_kernel, kernel, row_blocks, spans
from analysis.dataset import Floats, Mask, Positions
from analysis.selection.ranks import values_around

_TILE_ROWS = 256
_LONG_ROW = 500  # values; from here on, picking one rank is quicker than sorting


class Moments(NamedTuple):
    good: Floats  # how many values are not missing
    mean: Floats  # NaN without a value
    sd: Floats  # the sample's; NaN without two values, and exactly 0 for a constant


def by_rows(work: Callable[[Floats], np.ndarray], values: Floats) -> np.ndarray:
    """Joins the results of `work` on blocks of rows, so that its temporaries stay small."""
    return np.concatenate(in_parallel(lambda rows: work(values[rows]), row_blocks(values)))


def by_columns(work: Callable[[Floats, slice], np.ndarray], values: Floats) -> np.ndarray:
    """The same for columns: `work` gets a few, turned into rows, and their place."""
    blocks = spans(values.shape[1], max(8, BLOCK_CELLS // 4 // len(values)))
    return np.concatenate(in_parallel(lambda at: work(_turned(values, at.start, at.stop), at), blocks))


def map_cells(work: Callable[[Floats, Floats], object], values: Floats) -> Floats:
    """A matrix whose blocks `work(block, out)` fills while they are in the cache."""
    result = np.empty(values.shape)

    def fill(rows: slice) -> None:
        with np.errstate(all="ignore"):  # each thread has its own, and callers look for overflow themselves
            work(values[rows], result[rows])

    in_parallel(fill, row_blocks(values))
    return result


def row_moments(values: Floats) -> Moments:
    return _moments(*by_rows(_row_tallies, values).T)


def column_moments(values: Floats) -> Moments:
    return _moments(*_column_tallies(values))


def row_quantiles(values: Floats, shares: Sequence[float]) -> Floats:
    """Rows × shares, interpolated as NumPy and R do by default."""
    return by_rows(lambda rows: _quantiles(rows, shares), values)


def column_quantiles(values: Floats, shares: Sequence[float]) -> Floats:
    return by_columns(lambda columns, _: _quantiles(columns, shares), values)


def column_sums(values: Floats) -> Floats:
    return np.sum(in_parallel(lambda rows: _column_sums(values[rows]), row_blocks(values)), axis=0)


def count_in_rows(passes: Callable[[Floats], Mask], values: np.ndarray) -> Positions:
    return by_rows(lambda rows: _count(passes(rows)), values)


def count_outside(values: Floats, low: Floats | float, high: Floats | float) -> Positions:
    """Each row's values below `low` or above `high`, which may differ from column to column."""
    lows, highs = (np.full(values.shape[1], bound, float) for bound in (low, high))
    return by_rows(lambda rows: _count_outside(rows, lows, highs), values)


def _count(marks: Mask) -> Positions:
    """Of each row. Packed into bits, there is an eighth as much to add up."""
    return np.bitwise_count(np.packbits(marks, axis=1)).sum(axis=1, dtype=np.int64)


def _quantiles(rows: Floats, shares: Sequence[float]) -> Floats:
    if len(shares) == 1 and rows.shape[1] >= _LONG_ROW:
        below, above, between = np.array([values_around(row, float(shares[0])) for row in rows]).T[:, :, None]
    else:
        places = np.outer(np.maximum(_count(~np.isnan(rows)) - 1, 0), shares)
        ordered, between = np.sort(rows, axis=1), places % 1  # missing values go last
        below = np.take_along_axis(ordered, np.floor(places).astype(np.int64), axis=1)
        above = np.take_along_axis(ordered, np.ceil(places).astype(np.int64), axis=1)
    return below + (above / 2 - below / 2) * between * 2  # halved, so that no gap overflows


@np.errstate(all="ignore")
def _moments(origin: Floats, good: Floats, total: Floats, squares: Floats) -> Moments:
    """From sums that are taken about the first good value, which keeps a constant exact."""
    variance = (squares - total * total / good) / (good - 1)
    return Moments(good, origin + total / good, np.where(np.isinf(squares), np.inf, np.sqrt(variance)))


@inner_kernel
def _first_good(cells: Floats) -> float:
    for k in range(len(cells)):
        if not np.isnan(cells[k]):
            return cells[k]
    return np.nan


@inner_kernel
def tally(cells: Floats) -> tuple[float, float, float, float]:
    """The first good value, how many there are, and their sum and sum of squares about the first."""
    origin = _first_good(cells)
    good = total = squares = 0.0
    for k in range(len(cells)):
        missing = np.isnan(cells[k])
        offset = 0.0 if missing else cells[k] - origin
        good += 0.0 if missing else 1.0
        total += offset
        squares += offset * offset
    return origin, good, total, squares


@kernel
def _row_tallies(values: Floats) -> Floats:
    found = np.empty((len(values), 4))
    for row in range(len(values)):
        found[row, 0], found[row, 1], found[row, 2], found[row, 3] = tally(values[row])
    return found


@kernel
def _column_tallies(values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    width = values.shape[1]
    origin, good, total, squares = np.empty(width), np.zeros(width), np.zeros(width), np.zeros(width)
    for k in range(width):
        origin[k] = _first_good(values[:, k])
    for row in range(len(values)):
        cells = values[row]
        for k in range(width):
            missing, offset = np.isnan(cells[k]), cells[k] - origin[k]
            offset = 0.0 if missing else offset
            good[k] += 0.0 if missing else 1.0
            total[k] += offset
            squares[k] += offset * offset
    return origin, good, total, squares


@kernel
def _count_outside(values: Floats, lows: Floats, highs: Floats) -> Positions:
    counts = np.empty(len(values), np.int64)
    for row in range(len(values)):
        cells, count = values[row], 0
        for k in range(len(cells)):
            count += (cells[k] < lows[k]) | (cells[k] > highs[k])
        counts[row] = count
    return counts


@kernel
def _column_sums(values: Floats) -> Floats:
    sums = np.zeros(values.shape[1])
    for row in range(len(values)):
        for k in range(len(sums)):
            sums[k] += 0.0 if np.isnan(values[row, k]) else values[row, k]
    return sums


@kernel
def _turned(values: Floats, start: int, stop: int) -> Floats:
    columns = np.empty((stop - start, len(values)))
    for top in range(0, len(values), _TILE_ROWS):
        tile = values[top : top + _TILE_ROWS, start:stop]
        for k in range(stop - start):
            column = columns[k, top : top + _TILE_ROWS]
            for row in range(len(tile)):
                column[row] = tile[row, k]
    return columns

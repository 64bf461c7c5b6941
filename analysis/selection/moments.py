"""Statistics of each row or column over its good values, in one trip through memory."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.compute import in_parallel, kernel, spans
from analysis.dataset import Floats, Positions

_BLOCK_CELLS = 2**19


class Moments(NamedTuple):
    good: Floats  # how many values are not missing
    mean: Floats  # NaN without a value
    sd: Floats  # the sample's; NaN without two values, and exactly 0 for a constant


def row_blocks(values: Floats) -> list[slice]:
    return spans(len(values), _BLOCK_CELLS // values.shape[1] + 1)


def by_rows(work: Callable[[Floats], np.ndarray], values: Floats) -> np.ndarray:
    """Joins the results of `work` on blocks of rows, so that its temporaries stay small."""
    return np.concatenate(in_parallel(lambda rows: work(values[rows]), row_blocks(values)))


def by_columns(work: Callable[[Floats, slice], np.ndarray], values: Floats) -> np.ndarray:
    """The same for columns: `work` gets a few, turned into rows, and their place."""
    blocks = spans(values.shape[1], max(8, _BLOCK_CELLS // 4 // len(values)))
    return np.concatenate(in_parallel(lambda at: work(_turned(values, at.start, at.stop), at), blocks))


def map_cells(work: Callable[[Floats, Floats], object], values: Floats) -> Floats:
    """A new matrix, whose blocks `work(block, out)` fills while they are in the cache."""
    result = np.empty(values.shape)
    in_parallel(lambda rows: work(values[rows], result[rows]), row_blocks(values))
    return result


def row_moments(values: Floats) -> Moments:
    return Moments(*by_rows(_moments, values).T)


def column_moments(values: Floats) -> Moments:
    return Moments(*by_columns(lambda columns, _: _moments(columns), values).T)


def row_quantiles(values: Floats, shares: Sequence[float]) -> Floats:
    """Rows × shares, interpolated as NumPy and R do by default."""
    return by_rows(lambda rows: _quantiles(rows, shares), values)


def column_quantiles(values: Floats, shares: Sequence[float]) -> Floats:
    return by_columns(lambda columns, _: _quantiles(columns, shares), values)


def column_sums(values: Floats) -> Floats:
    return np.sum(in_parallel(lambda rows: _column_sums(values[rows]), row_blocks(values)), axis=0)


def count_in_rows(passes: Callable[[Floats], np.ndarray], values: Floats) -> Positions:
    return by_rows(lambda rows: passes(rows).sum(axis=1, dtype=np.int32), values).astype(np.int64)


def _quantiles(rows: Floats, shares: Sequence[float]) -> Floats:
    ordered = np.sort(rows, axis=1)  # missing values go last
    last = np.maximum(np.count_nonzero(~np.isnan(rows), axis=1) - 1, 0)
    places = np.outer(last, shares)
    below = np.take_along_axis(ordered, np.floor(places).astype(np.int64), axis=1)
    above = np.take_along_axis(ordered, np.ceil(places).astype(np.int64), axis=1)
    return below + (above / 2 - below / 2) * (places % 1) * 2  # halved, so that no gap overflows


@kernel
def _moments(values: Floats) -> Floats:
    found = np.empty((len(values), 3))
    for row in range(len(values)):
        cells = values[row]
        # Sums are taken about one of the row's own values, which keeps a constant row exact.
        origin = np.nan
        for k in range(len(cells)):
            if not np.isnan(cells[k]):
                origin = cells[k]
                break
        good = total = squares = 0.0
        for k in range(len(cells)):
            missing = np.isnan(cells[k])
            offset = 0.0 if missing else cells[k] - origin
            good += 0.0 if missing else 1.0
            total += offset
            squares += offset * offset
        found[row, 0] = good
        found[row, 1] = origin + total / good
        variance = (squares - total * total / good) / (good - 1)
        found[row, 2] = np.inf if np.isinf(squares) else np.sqrt(variance)
    return found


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
    for row in range(len(values)):
        for k in range(stop - start):
            columns[k, row] = values[row, start + k]
    return columns

"""Subtracts centres and divides by spreads, in one trip through memory that also looks for overflow."""

import numpy as np

from analysis.compute import in_parallel, kernel, row_blocks
from analysis.dataset import Floats, Positions
from analysis.errors import InputError
from analysis.selection.moments import tally
from analysis.selection.outcome import TOO_LARGE


def shifted(
    values: Floats, centres: Floats, spreads: Floats | float = 1.0, out: Floats | None = None
) -> Floats:
    """(values − centres) / spreads, broadcast as NumPy does."""
    result = np.empty(values.shape) if out is None else out
    operands = [np.ascontiguousarray(np.atleast_2d(operand)) for operand in (centres, spreads)]

    def overflows(rows: slice) -> bool:
        block_centres, block_spreads = (each[rows] if len(each) > 1 else each for each in operands)
        return _shift(values[rows], block_centres, block_spreads, result[rows])

    if np.isinf(spreads).any() or any(in_parallel(overflows, row_blocks(values))):
        raise InputError(TOO_LARGE)
    return result


def less_baselines(values: Floats, zeros: Positions, series: Positions) -> tuple[Floats, int]:
    """Each cell less its row's mean over the `zeros` of its series, and how many good cells have none."""
    result = np.empty(values.shape)
    zeros = zeros[np.argsort(series[zeros], kind="stable")]
    starts = series[zeros].searchsorted(np.arange(series.max() + 2))
    counts = in_parallel(
        lambda rows: _less_baselines(values[rows], zeros, starts, series, result[rows]), row_blocks(values)
    )
    lost, infinite = np.sum(counts, axis=0)
    if infinite:
        raise InputError(TOO_LARGE)
    return result, int(lost)


@kernel
def _shift(values: Floats, centres: Floats, spreads: Floats, out: Floats) -> bool:
    infinite = 0
    for row in range(len(values)):
        cells, centre, spread = values[row], centres[row % len(centres)], spreads[row % len(spreads)]
        first_centre, first_spread = centre[0], spread[0]
        for k in range(len(cells)):
            cell = cells[k] - (centre[k] if len(centre) > 1 else first_centre)
            out[row, k] = cell = cell / (spread[k] if len(spread) > 1 else first_spread)
            infinite += np.isinf(cell)
    return infinite > 0


@kernel
def _less_baselines(
    values: Floats, zeros: Positions, starts: Positions, series: Positions, out: Floats
) -> tuple[int, int]:
    at_zero, baselines, lost, infinite = np.empty(len(zeros)), np.empty(len(starts) - 1), 0, 0
    for row in range(len(values)):
        cells, moved = values[row], out[row]
        for k in range(len(zeros)):
            at_zero[k] = cells[zeros[k]]
        for number in range(len(baselines)):
            origin, good, total, _ = tally(at_zero[starts[number] : starts[number + 1]])
            baselines[number] = origin + total / good
        first = baselines[0]
        if len(baselines) == 1 and not np.isnan(first):  # the usual case, which vectorises
            for k in range(len(cells)):
                moved[k] = cell = cells[k] - first
                infinite += np.isinf(cell)
        else:
            for k in range(len(cells)):
                moved[k] = cell = cells[k] - baselines[series[k]]
                lost += np.isnan(cell) & ~np.isnan(cells[k])
                infinite += np.isinf(cell)
    return lost, infinite

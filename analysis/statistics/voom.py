"""voom (Law et al. 2014): log counts per million, each weighted by the variance usual for such a count."""

import numpy as np

from analysis.compute import in_parallel
from analysis.dataset import Floats
from analysis.selection.moments import map_cells, row_moments
from analysis.statistics.linear import Fit, Model, fit_genes

_SPAN = 0.5
_ROBUST_ROUNDS = 3


def log_counts_per_million(counts: Floats, sizes: Floats) -> Floats:
    def convert(block: Floats, out: Floats) -> None:
        np.log2(np.add(block, 0.5, out=out), out=out)
        out -= _log_millions(sizes)

    return map_cells(convert, counts)


def fit_with_weights(log_cpm: Floats, sizes: Floats, model: Model) -> Fit:
    plain = fit_genes(log_cpm, model)
    replicated = plain.df > 0
    if replicated.sum() < 2:
        return plain
    shifts = _log_millions(sizes)
    log_counts = row_moments(log_cpm).mean[replicated] + shifts.mean()
    at, root_sd = lowess(log_counts, plain.variance[replicated] ** 0.25)
    if (root_sd <= 0).any():  # too few genes, or too alike, to show a trend
        return plain

    def weigh(fitted: Floats) -> Floats:
        sd = np.square(np.interp(fitted + shifts, at, root_sd))
        return 1 / np.square(sd)

    return fit_genes(log_cpm, model, weigh)


def lowess(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Cleveland's robust smoother with R's defaults, as the corners of a broken line."""
    order = np.argsort(x, kind="stable")
    x, y, robustness = x[order], y[order], np.ones(len(x))
    corners = _corners(x)
    for _ in range(_ROBUST_ROUNDS + 1):
        heights = np.array(in_parallel(lambda corner: _local_line(x, y, robustness, corner), corners))
        misses = abs(y - np.interp(x, x[corners], heights))
        limit = 6 * np.median(misses)
        if limit <= 1e-7 * misses.mean():
            break
        robustness[:] = _taper(misses / limit, 2)
    return x[corners], heights


def _corners(x: Floats) -> list[int]:
    """A line is fitted only about every hundredth of the range."""
    corners, step = [0], 0.01 * (x[-1] - x[0])
    while (following := int(np.searchsorted(x, x[corners[-1]], "right"))) < len(x):
        corners.append(max(following, int(np.searchsorted(x, x[corners[-1]] + step, "right")) - 1))
    return corners


def _local_line(x: Floats, y: Floats, robustness: Floats, at: int) -> float:
    count = min(len(x), max(2, int(_SPAN * len(x))))
    reach = np.maximum(x[at] - x[: len(x) - count + 1], x[count - 1 :] - x[at]).min()
    near = slice(np.searchsorted(x, x[at] - reach), np.searchsorted(x, x[at] + reach, "right"))
    offsets = x[near] - x[at]
    weights = _taper(abs(offsets) / (reach or 1), 3) * robustness[near]
    if not weights.any():
        return y[at]
    weights /= weights.sum()
    centre = weights @ offsets
    offsets -= centre
    spread = weights @ offsets**2
    sloped = np.sqrt(spread) > 0.001 * (x[-1] - x[0])
    slope = (weights * offsets) @ y[near] / spread if sloped else 0
    return float(weights @ y[near] - centre * slope)


def _taper(shares: Floats, power: int) -> Floats:
    """The bisquare or the tricube."""
    inner = 1 - (shares * shares if power == 2 else shares * shares * shares)
    weights = inner * inner if power == 2 else inner * inner * inner
    weights[shares <= 0.001], weights[shares > 0.999] = 1, 0
    return weights


def _log_millions(sizes: Floats) -> Floats:
    return np.log2((sizes + 1) / 1e6)

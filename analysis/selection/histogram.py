"""Histograms that a page can draw as they are."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from analysis.compute import spans
from analysis.dataset import Floats, Positions
from analysis.selection.outcome import sample_of

_BINS = 50
_LARGEST = 1e300  # keeps the width of the axis finite


class Histogram(BaseModel, frozen=True):
    """The outer bars also hold the few values beyond them, so that an outlier cannot flatten the rest."""

    label: str
    edges: list[float]  # one more than counts, in the values' own units
    counts: list[int]
    log_axis: bool
    left_out: int  # missing values, and on a log axis those of zero or less
    thresholds: list[float] = []


def histogram(
    label: str, values: Floats | Positions, thresholds: Sequence[float] = (), log_axis: bool = False
) -> Histogram:
    cells = values.ravel()
    marks = np.array(thresholds, float)
    marks = marks[np.isfinite(marks)]
    edges = _edges(_placed(sample_of(cells), log_axis), _placed(marks, log_axis), log_axis)
    counts = np.zeros(len(edges) - 1, np.int64)
    for part in spans(len(cells), 2**20):
        placed = np.clip(_placed(cells[part], log_axis), edges[0], edges[-1])
        counts += np.histogram(placed, len(counts), (edges[0], edges[-1]))[0]
    return Histogram(
        label=label,
        edges=(2**edges if log_axis else edges).tolist(),
        counts=counts.tolist(),
        log_axis=log_axis,
        left_out=len(cells) - int(counts.sum()),
        thresholds=marks.tolist(),
    )


def has_long_tail(values: Floats | Positions) -> bool:
    sample = sample_of(values)
    positive = sample[(sample > 0) & (sample < _LARGEST)]
    return len(positive) > 0 and bool(np.quantile(positive, 0.999) > 30 * np.median(positive))


def _placed(values: np.ndarray, log_axis: bool) -> Floats:
    """Where the values that can be shown lie on the axis."""
    shown = np.clip(values[values > 0 if log_axis else ~np.isnan(values)], -_LARGEST, _LARGEST)
    return np.log2(shown) if log_axis else shown


def _edges(sample: Floats, marks: Floats, log_axis: bool) -> Floats:
    ends = [*np.quantile(sample, [0.0005, 0.9995], method="nearest")] if len(sample) else [0.0]
    low, high = min(*ends, *marks, np.inf), max(*ends, *marks, -np.inf)
    if not log_axis and not (sample % 1).any() and max(-low, high) < 1e9:
        # Whole numbers: every bar covers equally many of them.
        first, width = np.floor(low) - 0.5, np.ceil((high - low + 1) / _BINS)
        return first + width * np.arange((high - first) // width + 2)
    if high - low <= 1e-9 * max(-low, high, 1e-200):
        margin = max(0.5, 1e-6 * abs(low))
        low, high = low - margin, high + margin
    return np.linspace(low, high, _BINS + 1)

"""From a matrix and a metric's name to a Space, and from the space's distances back to the metric's."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.clustering import metrics
from analysis.clustering.metrics import Space
from analysis.clustering.names import MetricName, is_correlation
from analysis.clustering.ranks import levels, midranks
from analysis.compute import in_parallel, kernel, spans
from analysis.dataset import Floats, Mask, Positions
from analysis.errors import InputError

LEAST_CORRELATION_COLUMNS = 3
_KINDS = {
    "spearman": metrics.SPEARMAN,
    "kendall": metrics.KENDALL,
    "manhattan": metrics.MANHATTAN,
    "euclidean": metrics.SQUARES,
    "mean-square": metrics.SQUARES,
}


@dataclass(frozen=True, eq=False)
class Profiles:
    """The rows of a matrix under one metric."""

    metric: MetricName
    values: Floats  # less the columns that weigh nothing
    present: Positions  # how many values each row has
    space: Space
    flat: Mask  # rows that correlate with nothing, having no variance
    weight_unit: float
    value_unit: float  # a power of two that brings values near 1, so that no square overflows

    @property
    def sparse(self) -> Mask:
        """Rows with too few values to be compared with any other."""
        return self.present < self.space.min_overlap

    @cached_property
    def partly_related(self) -> Mask:
        """The emptier row of each pair that shares too few columns, though neither row is sparse."""
        rows = np.flatnonzero(~self.sparse)
        rows = rows[np.argsort(self.present[rows], kind="stable")]
        found = np.zeros(len(self.values), bool)
        if self.space.kind != metrics.COMPLETE:
            has_value = ~np.isnan(self.values)[rows]
            found[rows] = _have_short_overlap(has_value, self.present[rows], self.space.min_overlap)
        return found

    def place(self, values: Floats, rows: slice) -> None:
        """Makes `values` the profiles at `rows` of the space."""
        space = self.space
        if self.metric in ("spearman", "kendall"):
            values = levels(values)
        if space.kind in (metrics.SPEARMAN, metrics.KENDALL):
            space.points[rows] = values
            self.flat[rows] = ~(values > 0).any(axis=1)
        elif is_correlation(self.metric):
            ranked = self.metric == "spearman"
            _standardise(space, values, ranked, space.points[rows], self.flat[rows])
            space.offsets[rows] = self.flat[rows] / 2
        else:
            np.divide(values, self.value_unit, out=space.points[rows])
            if space.kind == metrics.COMPLETE:
                space.points[rows] *= np.sqrt(space.weights)

    def with_unrelated(self, distance: float) -> "Profiles":
        return replace(self, space=self.space._replace(unrelated=distance))

    def reported(self, distances: Floats) -> Floats:
        """Turns distances in the space into the metric's own."""
        if self.metric == "euclidean":
            return np.sqrt(distances * self.weight_unit) * self.value_unit
        if self.metric == "mean-square":
            return distances / self.space.total_weight * self.value_unit * self.value_unit
        if self.metric == "manhattan":
            return distances * self.weight_unit * self.value_unit
        return distances


def prepare(
    values: Floats, metric: MetricName, weights: Floats | None = None, min_overlap: int | None = None
) -> Profiles:
    """Outside correlations, pairs that share too little start infinitely far apart."""
    weights = np.ones(values.shape[1]) if weights is None else weights
    check_columns(metric, weights, min_overlap)
    values = np.ascontiguousarray(values if weights.all() else values[:, weights > 0])
    weights = weights[weights > 0]
    rows, columns = values.shape
    present = columns - np.count_nonzero(np.isnan(values), axis=1)
    kind = _KINDS.get(metric, metrics.CORRELATION)
    if present.min() == columns and metric not in ("kendall", "manhattan"):
        kind = metrics.COMPLETE
    space = Space(
        kind=kind,
        points=np.empty((rows, columns)),
        offsets=np.zeros(rows),
        weights=weights / weights.max(),
        total_weight=float(weights.sum() / weights.max()),
        centered=is_correlation(metric) and "uncentered" not in metric,
        mirrored=metric.startswith("abs-"),
        min_overlap=min_overlap or default_min_overlap(present, columns, metric),
        unrelated=1.0 if is_correlation(metric) else np.inf,
    )
    value_unit = 1.0 if is_correlation(metric) else _power_of_two_above(values)
    profiles = Profiles(metric, values, present, space, np.zeros(rows, bool), weights.max(), value_unit)
    in_parallel(lambda span: profiles.place(values[span], span), spans(rows, 2**18 // columns + 1))
    return profiles


def default_min_overlap(present: Positions, columns: int, metric: MetricName) -> int:
    """Just over half of the m² / d columns that two typical profiles share."""
    overlap = int(np.median(present) ** 2 // (2 * columns)) + 1
    return max(overlap, LEAST_CORRELATION_COLUMNS) if is_correlation(metric) else overlap


def check_columns(
    metric: MetricName, weights: Floats, min_overlap: int | None, columns_are: str = "columns"
) -> None:
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"The weights of the {columns_are} must be numbers, and none may be negative.")
    columns = np.count_nonzero(weights)
    if columns == 0:
        raise InputError(f"There are no {columns_are} with a weight above 0, so nothing can be compared.")
    if is_correlation(metric) and columns < LEAST_CORRELATION_COLUMNS:
        raise InputError(
            f"A correlation ({metric}) needs at least {LEAST_CORRELATION_COLUMNS} {columns_are}, "
            f"not {columns}. Use Euclidean distance (euclidean) instead."
        )
    if min_overlap is not None and not 1 <= min_overlap <= columns:
        raise InputError(f"min_overlap must be from 1 to the {columns} {columns_are}, not {min_overlap}.")


def _power_of_two_above(values: Floats) -> float:
    largest = max(np.fmax.reduce(values, axis=None, initial=0), -np.fmin.reduce(values, axis=None, initial=0))
    return float(np.ldexp(0.5, np.frexp(largest)[1]))


@kernel
def _standardise(space: Space, values: Floats, ranked: bool, points: Floats, flat: Mask) -> None:
    """Scales each row to a squared length of ½, so that complete rows lie 1 − r apart, squared."""
    weights, tally = space.weights, np.empty(len(space.weights))
    roots = np.sqrt(weights)
    for row in range(len(values)):
        x, point = values[row], points[row]
        if ranked:
            midranks(x, x, weights, point, tally)
            x = point
        low, high = np.inf, -np.inf
        for value in x:
            low, high = (value if value < low else low), (value if value > high else high)
        origin, reach = (low, high - low) if space.centered else (0.0, max(high, -low))
        flat[row] = not reach > 0
        # Dividing by the range first gives scaled copies of a row of counts the very same bits.
        total = shared = 0.0
        for k in range(len(x)):
            point[k] = (x[k] - origin) / (np.inf if flat[row] else reach)
            total += 0.0 if np.isnan(point[k]) else weights[k] * point[k]
            shared += 0.0 if np.isnan(point[k]) else weights[k]
        mean, squares = (total / shared if space.centered else 0.0), 0.0
        for k in range(len(x)):
            point[k] -= mean
            squares += 0.0 if np.isnan(point[k]) else weights[k] * point[k] * point[k]
        scale = 0.0 if flat[row] else np.sqrt(0.5 / squares)
        for k in range(len(x)):
            point[k] *= scale * roots[k] if space.kind == metrics.COMPLETE else scale


@kernel
def _have_short_overlap(has_value: Mask, present: Positions, min_overlap: int) -> Mask:
    """The rows come emptiest first, so each search can end where no overlap can be short."""
    rows, columns = has_value.shape
    found = np.zeros(rows, np.bool_)
    for row in range(rows):
        other = row + 1
        while not found[row] and other < rows and present[row] + present[other] - columns < min_overlap:
            shared = 0
            for k in range(columns):
                shared += has_value[row, k] & has_value[other, k]
            found[row] = shared < min_overlap
            other += 1
    return found

"""What the dataset page plots. It is computed once, and stored as JSON."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from analysis.clustering.neighbours import measure_pairs
from analysis.clustering.profiles import prepare
from analysis.dataset import Dataset, Floats, Positions
from analysis.scale import Scale
from analysis.selection.histogram import Histogram, histogram
from analysis.selection.moments import column_moments, column_quantiles, row_moments
from analysis.selection.names import is_id

MAX_CORRELATED_ARRAYS = 200
MAX_CORRELATED_GENES = 20_000

_LEAST_SHARED_GENES = 3


class ArraySummary(BaseModel, frozen=True):
    name: str
    missing: float  # a share, from 0 to 1
    quartiles: list[float] | None  # least, lower quartile, median, upper quartile, greatest; None if empty


class Correlations(BaseModel, frozen=True):
    """Pearson's r over the genes that two arrays share, of log values whatever the scale."""

    arrays: list[int]  # positions: all, or an evenly spaced choice of too many
    genes: int  # how many were used, likewise
    r: list[list[float | None]]  # None for an array that is empty or does not vary


class Repeats(BaseModel, frozen=True):
    ids: int  # how many occur more than once
    entries: int  # how many rows, or columns, bear them
    examples: list[str]  # the most frequent
    without_id: int


class Summary(BaseModel, frozen=True):
    format: int = 1
    genes: int
    missing: float
    values: Histogram
    arrays: list[ArraySummary]
    gene_missing: Histogram  # in percent
    correlations: Correlations | None  # None with one array, or fewer than three genes
    repeated_genes: Repeats
    repeated_arrays: Repeats


def summarise(dataset: Dataset) -> Summary:
    values = dataset.values
    genes, arrays = dataset.shape
    missing = 1 - column_moments(values).good / genes
    quartiles = column_quantiles(values, [0, 0.25, 0.5, 0.75, 1])
    return Summary(
        genes=genes,
        missing=missing.mean(),
        values=histogram(dataset.scale.label, values, log_axis=not dataset.scale.is_log),
        arrays=[
            ArraySummary(name=name, missing=share, quartiles=five.tolist() if share < 1 else None)
            for name, share, five in zip(dataset.arrays.ids, missing, quartiles, strict=True)
        ],
        gene_missing=histogram("Missing values (%)", 100 * (arrays - row_moments(values).good) / arrays),
        correlations=_correlations(dataset) if arrays > 1 and genes >= _LEAST_SHARED_GENES else None,
        repeated_genes=_repeats(dataset.genes.ids),
        repeated_arrays=_repeats(dataset.arrays.ids),
    )


def _correlations(dataset: Dataset) -> Correlations:
    rows = _evenly(len(dataset.genes), MAX_CORRELATED_GENES)
    columns = _evenly(len(dataset.arrays), MAX_CORRELATED_ARRAYS)
    profiles = _logged(np.ascontiguousarray(dataset.values[np.ix_(rows, columns)].T), dataset.scale)
    good, _, sd = row_moments(profiles)
    defined = np.flatnonzero((good >= _LEAST_SHARED_GENES) & (sd > 0) & np.isfinite(sd))
    r = np.full((len(columns), len(columns)), np.nan)
    r[defined, defined] = 1
    if len(defined) > 1:
        firsts, seconds = np.triu_indices(len(defined), 1)
        space = prepare(profiles[defined], "pearson", None, _LEAST_SHARED_GENES).space
        found = 1 - measure_pairs(space, firsts, seconds)
        r[defined[firsts], defined[seconds]] = r[defined[seconds], defined[firsts]] = found
    table = [[None if np.isnan(cell) else cell for cell in row] for row in r.round(4).tolist()]
    return Correlations(arrays=columns.tolist(), genes=len(rows), r=table)


def _evenly(count: int, most: int) -> Positions:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def _logged(values: Floats, scale: Scale) -> Floats:
    """Unlogged, the few brightest genes would decide every correlation."""
    if scale.is_log:
        return values
    if scale is Scale.RATIO:
        return np.log2(np.where(values > 0, values, np.nan))
    return np.log2(np.maximum(values, 0) + 1)


def _repeats(ids: Sequence[str]) -> Repeats:
    counts = Counter(name.strip() for name in ids if is_id(name))
    repeated = [(name, count) for name, count in counts.most_common() if count > 1]
    return Repeats(
        ids=len(repeated),
        entries=sum(count for _, count in repeated),
        examples=[name for name, _ in repeated[:5]],
        without_id=len(ids) - counts.total(),
    )

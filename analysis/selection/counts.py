"""Read counts: edgeR's expression filter, TMM (Robinson and Oshlack 2010) and log counts per million.

A missing count, which edgeR refuses, adds to no total and stays missing.
"""

from dataclasses import replace

import numpy as np

from analysis.compute import kernel
from analysis.dataset import Dataset, Floats, Mask
from analysis.errors import InputError
from analysis.scale import Scale
from analysis.selection.filter_steps import Expressed
from analysis.selection.moments import by_columns, by_rows, column_sums, map_cells
from analysis.selection.names import array_groups
from analysis.selection.outcome import (
    CHECK_SCALE,
    Outcome,
    Tested,
    counted,
    keep_genes,
    library_sizes,
    listed,
    sample_of,
)
from analysis.selection.transform_steps import LogCpm

_LARGE_GROUP, _SHARE_OF_LARGE_GROUP = 10, 0.7
_RATIO_TRIM, _ABUNDANCE_TRIM = 0.3, 0.05
_FEW_GENES_FOR_TMM = 200


def expressed(dataset: Dataset, step: Expressed) -> Outcome:
    dataset, sizes, notes = _as_counts(dataset)
    needed = float(np.bincount(array_groups(dataset.arrays, step.by)[1]).min())
    if needed > _LARGE_GROUP:
        needed = _LARGE_GROUP + (needed - _LARGE_GROUP) * _SHARE_OF_LARGE_GROUP
    cutoff = step.min_count / np.median(sizes) * 1e6
    hits, totals = by_rows(lambda rows: _hits_and_totals(rows, 1e6 / sizes, cutoff), dataset.values).T
    kept = keep_genes(dataset, (hits >= needed - 1e-14) & (totals >= step.min_total - 1e-14))
    return Outcome(kept, notes, Tested(f"Arrays with {cutoff:.3g} counts per million", hits, (needed,)))


def log_cpm(dataset: Dataset, step: LogCpm) -> Outcome:
    dataset, sizes, notes = _as_counts(dataset)
    if step.normalize == "tmm":
        sizes = sizes * tmm_factors(dataset.values, sizes)
        if len(dataset.genes) < _FEW_GENES_FOR_TMM:
            genes = counted(len(dataset.genes), "gene")
            notes.append(f"TMM rests on only {genes}. Choose genes after log-cpm, not before it.")
    priors = step.prior_count * (sizes / sizes.mean())
    shifts = np.log2(1e6) - np.log2(sizes + 2 * priors)

    def convert(block: Floats, out: Floats) -> None:
        np.log2(np.add(block, priors, out=out), out=out)
        out += shifts

    values = map_cells(convert, dataset.values)
    return Outcome(replace(dataset, values=values, scale=Scale.LOG_INTENSITY, library_sizes=None), notes)


def tmm_factors(counts: Floats, sizes: Floats) -> Floats:
    """What each library's size is multiplied by. Their product is 1."""
    seen = by_rows(lambda rows: (rows > 0).any(axis=1), counts)
    if len(sizes) == 1 or not seen.any():
        return np.ones(len(sizes))
    chosen = _reference_library(counts, sizes, seen)
    reference = counts[:, chosen] / sizes[chosen]
    log_reference = np.log2(reference)

    def compare(libraries: Floats, at: slice) -> Floats:
        with np.errstate(all="ignore"):
            pairs = zip(libraries, sizes[at], strict=True)
            return np.array(
                [_tmm(c / size, size, reference, log_reference, sizes[chosen]) for c, size in pairs]
            )

    logs = by_columns(compare, counts)
    return 2 ** (logs - logs.mean())


def _reference_library(counts: Floats, sizes: Floats, seen: Mask) -> int:
    """The one whose upper quartile, over the genes with any read, is most typical."""
    quartiles = by_columns(lambda columns, _: np.array([_upper_quartile(c, seen) for c in columns]), counts)
    quartiles /= sizes
    if np.median(quartiles) < 1e-20:
        return int(np.argmax(column_sums(np.sqrt(counts))))
    return int(np.argmin(abs(quartiles - quartiles.mean())))


def _upper_quartile(library: Floats, seen: Mask) -> float:
    good = library[seen & ~np.isnan(library)]
    if len(good) < 2:
        return good.sum()
    below, share = divmod(0.75 * (len(good) - 1), 1)
    good.partition(int(below))
    return (1 - share) * good[int(below)] + share * good[int(below) + 1 :].min()


def _tmm(
    shares: Floats, size: float, reference: Floats, log_reference: Floats, reference_size: float
) -> float:
    """The log2 of one library's factor, from each gene's share of it and of the reference library."""
    # edgeR's own order of operations, since rounding decides which genes tie at the edge of the trim.
    ratios, abundances = np.log2(shares / reference), np.log2(shares) + log_reference
    usable = np.isfinite(ratios)
    if not usable.any():
        return 0
    bounds = *_untrimmed(ratios[usable], _RATIO_TRIM), *_untrimmed(abundances[usable], _ABUNDANCE_TRIM)
    mean = _weighted_ratio(ratios, abundances, bounds, shares, size, reference, reference_size)
    return mean if np.isfinite(mean) else 0


def _untrimmed(values: Floats, trim: float) -> tuple[float, float]:
    """The least and greatest value left by trimming each end. Ties go or stay by their mean rank."""
    cut = int(len(values) * trim)
    bounds = []
    for place, inwards in ((cut, np.inf), (len(values) - 1 - cut, -np.inf)):
        values.partition(place)
        edge = values[place]
        mean_place = (np.count_nonzero(values < edge) + np.count_nonzero(values <= edge) - 1) / 2
        trimmed = mean_place < place if inwards > 0 else mean_place > place
        bounds.append(np.nextafter(edge, inwards) if trimmed else edge)
    return bounds[0], bounds[1]


def _as_counts(dataset: Dataset) -> tuple[Dataset, Floats, list[str]]:
    """Refuses what cannot be counts, whatever the scale is said to be."""
    doubt = f"read counts are needed, and the scale here is {dataset.scale.label}. {CHECK_SCALE}"
    if dataset.centered or np.fmin.reduce(dataset.values, axis=None) < 0:
        raise InputError("read counts are needed, and these values are centered, or some are negative.")
    if dataset.scale.is_log and (sample_of(dataset.values) % 1).any():
        raise InputError(doubt)
    sizes = library_sizes(dataset)
    if empty := [dataset.arrays.ids[i] for i in np.flatnonzero(sizes <= 0)]:
        raise InputError(f"there are no reads in {listed(empty)}. Leave that out with the arrays step.")
    if sizes.max() > 1e100:
        raise InputError("the values are too large to be read counts.")
    notes = [] if dataset.scale is Scale.COUNT else [f"The values were treated as counts: {doubt}"]
    return replace(dataset, library_sizes=sizes), sizes, notes


@kernel
def _hits_and_totals(counts: Floats, factors: Floats, cutoff: float) -> Floats:
    found = np.empty((len(counts), 2))
    for row in range(len(counts)):
        hits = total = 0.0
        for k in range(len(factors)):
            count = counts[row, k]
            hits += 1.0 if count * factors[k] >= cutoff else 0.0
            total += 0.0 if np.isnan(count) else count
        found[row, 0], found[row, 1] = hits, total
    return found


@kernel
def _weighted_ratio(
    ratios: Floats,
    abundances: Floats,
    bounds: tuple[float, float, float, float],
    shares: Floats,
    size: float,
    reference: Floats,
    reference_size: float,
) -> float:
    """The mean of the untrimmed log ratios, each weighted by the inverse of its binomial variance."""
    total = weights = 0.0
    for k in range(len(ratios)):
        kept = (bounds[0] <= ratios[k]) & (ratios[k] <= bounds[1])
        kept &= (bounds[2] <= abundances[k]) & (abundances[k] <= bounds[3])
        count, other = shares[k] * size, reference[k] * reference_size
        weight = count * other / ((1 - shares[k]) * other + (1 - reference[k]) * count)
        total += weight * ratios[k] if kept else 0.0
        weights += weight if kept else 0.0
    return total / weights

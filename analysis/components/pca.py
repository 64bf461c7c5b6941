"""Principal components of the arrays, as the metric engine places and measures them.

With no cell missing this is exactly PCA. With some, each pair's Euclidean distance is taken over the genes
that it shares, and centring the squares twice gives the arrays' products (Gower 1966). Nothing is filled in,
so that an array is not drawn to the middle for the cells that it lacks.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.clustering.blocks import Measure
from analysis.clustering.metrics import Space
from analysis.clustering.profiles import check_columns, default_min_overlap, prepare
from analysis.clustering.scan import upper_triangle
from analysis.compute import in_parallel, kernel, on_one_thread, row_blocks, spans
from analysis.dataset import Axis, Dataset, Floats, Positions
from analysis.errors import InputError
from analysis.scale import Scale
from analysis.selection.moments import row_moments
from analysis.selection.outcome import listed_arrays, unlogged_note
from analysis.wording import counted

MOST_ARRAYS = 10_000
_AMPLE_OVERLAP = 100  # genes. A half-failed array is just what the plot should show, so the bar is low.
_MOST_FULLY_SOLVED = 1000  # arrays; for more, only the wanted components are worked out
_SUMMED_ROWS, _PARTS = 2500, 4
_CACHED_CELLS = 2**16


@dataclass(frozen=True, eq=False)
class Components:
    arrays: Positions  # those with enough values to be placed
    scores: Floats  # a row for each of them, a column a component
    variances: Floats
    shares: Floats  # of the whole variance
    loadings: Floats  # genes × components; the largest of a component is positive
    notes: list[str]


class _Genes(NamedTuple):
    values: Floats
    means: Floats
    weights: Floats

    def centred(self, rows: slice, out: Floats | None = None) -> Floats:
        """Weighted, and 0 where a cell is missing."""
        values, means, weights = (np.ascontiguousarray(each[rows]) for each in self)
        return _centred(values, means, weights, np.empty(values.shape) if out is None else out)


def check_dataset(dataset: Dataset) -> None:
    check_columns("euclidean", dataset.genes.weights, None, "genes")
    if not 2 <= (arrays := len(dataset.arrays)) <= MOST_ARRAYS:
        raise InputError(f"Principal components need from 2 to {MOST_ARRAYS:,} arrays, not {arrays:,}.")


def principal_components(dataset: Dataset, count: int = 10) -> Components:
    check_dataset(dataset)
    values, (good, means, spreads) = dataset.values, row_moments(dataset.values)
    # A gene with no value would only stretch every distance alike.
    weights = np.where(good, dataset.genes.weights, 0)
    notes = unlogged_note(dataset, "Principal component analysis")
    arrays, count = np.arange(len(dataset.arrays)), min(count, int(np.count_nonzero(weights)))
    # The metric engine takes the gaps, and numbers whose squares would overflow.
    plain = (good == len(arrays)) & (np.fmax(spreads, weights) < 1e100)
    if count and plain[weights > 0].all():
        sizes, vectors, total = _complete_axes(_Genes(values, means, weights), count)
        lengths = np.sqrt(sizes)
    else:
        arrays, overlap = _placed_arrays(dataset, weights, notes)
        if len(arrays) < len(dataset.arrays):
            values = dataset.take_arrays(arrays).values
            means = row_moments(values).mean
        profiles = prepare(values.T, "euclidean", weights, overlap)
        sizes, vectors, total = on_one_thread(_leading_axes, _products(profiles.space, notes), count)
        lengths = profiles.reported(sizes)
    loadings = _loadings(_Genes(values, means, weights), vectors)
    signs = np.sign(loadings[np.abs(loadings).argmax(axis=0), np.arange(len(sizes))])
    scores, variances = vectors * lengths * signs, lengths**2 / (len(arrays) - 1)
    return Components(arrays, scores, variances, sizes / total, loadings * signs, notes)


def _placed_arrays(dataset: Dataset, weights: Floats, notes: list[str]) -> tuple[Positions, int]:
    """Those with enough values, and how many that is."""
    present = np.count_nonzero(~np.isnan(dataset.values)[weights > 0], axis=0)
    usual = default_min_overlap(present, int(np.count_nonzero(weights)) or 1, "euclidean")
    overlap = min(usual, _AMPLE_OVERLAP)
    if np.count_nonzero(present >= overlap) < 2:
        raise InputError("Principal components need at least 2 arrays that have values.")
    if left_out := listed_arrays(dataset, present < overlap):
        notes.append(
            f"Left out the arrays with values for fewer than {counted(overlap, 'gene')}: {left_out}."
        )
    return np.flatnonzero(present >= overlap), overlap


def _squared_distances(space: Space) -> Floats:
    count, measure = len(space.points), Measure(space, precise=True)
    parts, squares = measure.parts(np.arange(count), count), np.empty((count, count))

    def fill(pair: tuple[int, int]) -> None:
        rows, columns = (parts[at] for at in pair)
        tile = measure.between(rows, columns)
        squares[np.ix_(rows.ids, columns.ids)], squares[np.ix_(columns.ids, rows.ids)] = tile, tile.T

    in_parallel(fill, upper_triangle(len(parts)))
    np.fill_diagonal(squares, 0)
    return squares


def _products(space: Space, notes: list[str]) -> Floats:
    squares = _squared_distances(space)
    if (unrelated := np.isinf(squares)).any():
        squares[unrelated] = squares[~unrelated].max()
        pairs = counted(np.count_nonzero(unrelated) // 2, "pair")
        notes.append(f"{pairs} of arrays share too few genes, and count as far apart as the farthest pair.")
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    squares *= -0.5
    return squares


def _complete_axes(genes: _Genes, count: int) -> tuple[Floats, Floats, float]:
    """The genes' products have the arrays' eigenvalues, so the fewer are taken."""
    if len(genes.values) >= genes.values.shape[1]:
        return on_one_thread(_leading_axes, _summed_products(genes.centred, len(genes.values)), count)
    centred = np.empty(genes.values.shape)
    in_parallel(lambda rows: genes.centred(rows, centred[rows]), row_blocks(centred))
    arrays = centred.T
    products = _summed_products(arrays.__getitem__, len(arrays))
    sizes, axes, total = on_one_thread(_leading_axes, products, count)
    scores = np.concatenate(in_parallel(lambda rows: arrays[rows] @ axes, row_blocks(arrays)))
    return sizes, scores / np.sqrt(sizes), total


def _summed_products(rows: Callable[[slice], Floats], count: int) -> Floats:
    """The columns' products. The parts are the same on any number of threads, and so are the last bits."""

    def of_blocks(blocks: list[slice]) -> Floats:
        return reduce(iadd, (block.T @ block for block in map(rows, blocks)))

    blocks = spans(count, _SUMMED_ROWS)
    return reduce(iadd, in_parallel(of_blocks, filter(None, (blocks[at::_PARTS] for at in range(_PARTS)))))


def _leading_axes(products: Floats, count: int) -> tuple[Floats, Floats, float]:
    """Eigenvalues, largest first, their vectors, and the sum of all."""
    if not (total := np.trace(products)) > 0:
        raise InputError("The arrays do not differ, so they have no principal components.")
    sizes, vectors = (
        np.linalg.eigh(products) if len(products) <= _MOST_FULLY_SOLVED else _lanczos(products, count)
    )
    best = np.argsort(-sizes)[:count]
    best = best[sizes[best] > 1e-9 * total]
    # Missing cells leave some eigenvalues below 0, which must not let the shares add up to more than all.
    return sizes[best], vectors[:, best], max(total, sizes[best].sum())


def _lanczos(products: Floats, count: int) -> tuple[Floats, Floats]:
    """Each step is bound by reading the matrix, so it reads only one triangle."""
    from scipy.linalg.blas import dsymv  # slow to import
    from scipy.sparse.linalg import LinearOperator, eigsh

    times = LinearOperator(products.shape, partial(dsymv, 1, products.T, lower=True), dtype=float)
    start = np.random.default_rng(0).random(len(products))
    with threadpool_limits(1, "blas"):  # SciPy has a BLAS of its own, which may be loaded only now
        return eigsh(times, count, which="LA", v0=start, ncv=min(2 * count + 50, len(products)))


def _loadings(genes: _Genes, vectors: Floats) -> Floats:
    """Each gene's part in each component, as unit vectors."""
    blocks = spans(len(genes.values), _CACHED_CELLS // len(vectors) + 1)
    loadings = np.concatenate(in_parallel(lambda rows: genes.centred(rows) @ vectors, blocks))
    loadings /= np.maximum(np.abs(loadings).max(axis=0), 1e-300)
    return loadings / np.maximum(np.linalg.norm(loadings, axis=0), 1)


@kernel
def _centred(values: Floats, means: Floats, weights: Floats, centred: Floats) -> Floats:
    for gene in range(len(values)):
        root = np.sqrt(weights[gene])
        for k in range(values.shape[1]):
            centred[gene, k] = 0.0 if np.isnan(values[gene, k]) else (values[gene, k] - means[gene]) * root
    return centred


def warm_up() -> None:
    values = np.random.default_rng(0).normal(size=(8, 4))
    values[0, 0] = np.nan
    principal_components(Dataset(values, Axis.of("abcdefgh"), Axis.of("wxyz"), Scale.LOG_RATIO))

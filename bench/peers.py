"""Other people's ways to a tree, each used as well as we know how."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import fastcluster
import numpy as np
from Bio import Cluster
from scipy.cluster import hierarchy
from threadpoolctl import threadpool_limits

from analysis.dataset import Floats

Distances = Callable[[slice, slice, Floats], None]

_ROWS, _COLUMNS = 128, 1024


def blas_fastcluster(values: Floats, metric: str, method: str) -> Floats:
    """Blocked float64 products over the upper triangle, on every core, into fastcluster."""
    count = len(values)
    distances = _masked_pearson(values) if np.isnan(values).any() else _complete(values, metric, method)
    condensed = np.empty(count * (count - 1) // 2)

    def fill(top: int) -> None:
        rows = slice(top, min(top + _ROWS, count))
        strip = np.empty((rows.stop - top, count - top))
        for left in range(top, count, _COLUMNS):
            distances(rows, slice(left, left + _COLUMNS), strip[:, left - top : left - top + _COLUMNS])
        for row in range(top, rows.stop):
            start = row * count - row * (row + 1) // 2
            condensed[start : start + count - row - 1] = strip[row - top, row - top + 1 :]

    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(fill, range(0, count, _ROWS)))
    return fastcluster.linkage(condensed, method, preserve_input=False)


def _complete(values: Floats, metric: str, method: str) -> Distances:
    if metric == "pearson":
        values = values - values.mean(axis=1, keepdims=True)
        values /= np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-300)
    squares, ones = (values**2).sum(axis=1), np.ones(len(values))
    left, right = np.column_stack((values, squares, ones)), np.column_stack((-2 * values, ones, squares))
    rooted = metric == "euclidean" or method == "ward"

    def distances(rows: slice, columns: slice, out: Floats) -> None:
        np.matmul(left[rows] if rooted else left[rows] / 2, right[columns].T, out=out)
        if rooted:
            np.sqrt(np.maximum(out, 0, out=out), out=out)

    return distances


def _masked_pearson(values: Floats) -> Distances:
    has, x = (~np.isnan(values)).astype(float), np.nan_to_num(values)
    squares = x * x

    def distances(rows: slice, columns: slice, out: Floats) -> None:
        shared = has[rows] @ has[columns].T
        sx, sy = x[rows] @ has[columns].T, has[rows] @ x[columns].T
        vx = shared * (squares[rows] @ has[columns].T) - sx * sx
        vy = shared * (has[rows] @ squares[columns].T) - sy * sy
        covariance = shared * (x[rows] @ x[columns].T) - sx * sy
        np.subtract(1, covariance / np.sqrt(np.maximum(vx * vy, 1e-300)), out=out)

    return distances


def scipy_linkage(values: Floats, metric: str, method: str) -> Floats:
    """SciPy takes no missing cells."""
    if metric == "pearson" and method == "ward":
        values = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
        return hierarchy.linkage(values / np.sqrt(values.shape[1]), "ward")
    return hierarchy.linkage(values, method, "correlation" if metric == "pearson" else metric)


def bio_cluster(values: Floats, metric: str, method: str) -> object:
    distance = {"pearson": "c", "euclidean": "e", "spearman": "s", "kendall": "k"}[metric]
    linkage = {"average": "a", "single": "s", "complete": "m", "centroid": "c"}[method]
    mask = (~np.isnan(values)).astype(np.intc)
    return Cluster.treecluster(np.nan_to_num(values), mask, method=linkage, dist=distance)

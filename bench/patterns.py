"""Partitions, correlated genes and principal components, beside scikit-learn, Bio.Cluster, NumPy and R."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from analysis.components.pca import principal_components
from analysis.compute import spans
from analysis.correlation.everyone import all_neighbours
from analysis.correlation.options import Neighbourhood
from analysis.dataset import Floats
from analysis.partitions.find import partition
from analysis.partitions.gap import gap_curve
from analysis.partitions.options import KMeans, Som
from analysis.partitions.warmup import warm_up
from bench.data import USUAL, random_values, shape_of, simulated
from bench.harness import Row, best_of, in_fresh_process, in_r, race

KOHONEN = "som(x, somgrid(5, 5), rlen = ceiling(1e5 / nrow(x)))"
CLUSGAP = "clusGap(x, kmeans, 10, B = 20, d.power = 2, verbose = FALSE, iter.max = 50)"
GENOME = 20_000, 100
NEIGHBOURHOOD = Neighbourhood(threshold=0)


def rows() -> Iterator[Row]:
    warm_up()
    for compared in METHODS.values():
        yield from compared()


def _som() -> Iterator[Row]:
    from Bio import Cluster  # peers are kept out of the processes whose memory is measured

    values = random_values(*USUAL)
    peers = {
        "Bio.Cluster": partial(Cluster.somcluster, values, nxgrid=5, nygrid=5, niter=100_000),
        "R kohonen": in_r("kohonen", KOHONEN, x=values),
    }
    ours = partial(partition, values, Som(grid="5x5", metric="euclidean"))
    yield race(f"SOM, 5 × 5, 100,000 steps, {shape_of(values)}", ours, peers, speedup=3)


def _kmeans() -> Iterator[Row]:
    from Bio import Cluster
    from sklearn import cluster

    def ours(values: Floats) -> Any:
        return partition(values, KMeans(k=20, metric="euclidean"))

    case = "k-means, k = 20, ten starts"
    for values in (random_values(2_000, 5_000), random_values(20_000, 100)):
        theirs = cluster.KMeans(20, n_init=10, random_state=0)
        yield race(
            f"{case}, {shape_of(values)}",
            partial(ours, values),
            {"scikit-learn": partial(theirs.fit, values)},
        )
    squares = 100 * ours(values).squares.sum() / theirs.inertia_
    yield Row("Its sum of squares", squares, "% of scikit-learn's", limit=100.5)
    values = random_values(2_000, 80, 0.03)
    masked = partial(
        Cluster.kcluster, np.nan_to_num(values), 20, (~np.isnan(values)).astype(np.intc), npass=10
    )
    yield race(f"{case}, {shape_of(values)}", partial(ours, values), {"Bio.Cluster": masked}, speedup=10)
    values = random_values(2_000, 80)
    case, peers = (
        f"Gap statistic, k to 10, 20 references, {shape_of(values)}",
        {"R cluster": in_r("cluster", CLUSGAP, x=values)},
    )
    yield race(case, partial(gap_curve, values, 10, 20, 1), peers, speedup=10)


def _correlate() -> Iterator[Row]:
    for missing in (0, 0.03):
        dataset = simulated(8_000, 100, missing)
        ours, peer = partial(all_neighbours, dataset, NEIGHBOURHOOD), partial(_nearest, dataset.values)
        yield race(f"All genes' neighbours, {shape_of(dataset.values)}", ours, {"BLAS + argpartition": peer})
        seconds, peak = in_fresh_process(_neighbours_alone, missing)
        case = f"All genes' neighbours, {shape_of(random_values(*GENOME, missing))}"
        yield Row(case, seconds, limit=2, peak=peak, peak_limit=500)


def _neighbours_alone(missing: float) -> float:
    return best_of(partial(all_neighbours, simulated(*GENOME, missing), NEIGHBOURHOOD), least_runs=2)


def _nearest(values: Floats) -> None:
    from bench.peers import by_strips, distances_of

    distances = distances_of(values, "pearson")

    def nearest(rows: slice) -> object:
        strip = np.empty((rows.stop - rows.start, len(values)))
        for columns in spans(len(values), 1024):
            distances(rows, columns, strip[:, columns])
        return np.argpartition(strip, NEIGHBOURHOOD.limit, axis=1)[:, : NEIGHBOURHOOD.limit + 1].copy()

    by_strips(nearest, len(values))


def _pca() -> Iterator[Row]:
    """No peer takes missing cells."""
    from sklearn.decomposition import PCA

    # The long one is mostly the very product that NumPy takes.
    for dataset, thin in ((simulated(60_000, 500), "NumPy"), (simulated(2_000, 5_000), "")):
        peers = {
            "NumPy": partial(_exact_pca, dataset.values),
            "scikit-learn, approximate": partial(PCA(10).fit_transform, dataset.values.T),
        }
        yield race(
            f"Ten principal components, {shape_of(dataset.values)}",
            partial(principal_components, dataset),
            peers,
            thin=thin,
        )


def _exact_pca(values: Floats) -> object:
    from scipy.sparse.linalg import eigsh

    centered = values - values.mean(axis=1, keepdims=True)
    narrow = centered if len(values) > values.shape[1] else centered.T
    return narrow @ eigsh(narrow.T @ narrow, 10)[1]


METHODS = {"som": _som, "kmeans": _kmeans, "correlate": _correlate, "pca": _pca}

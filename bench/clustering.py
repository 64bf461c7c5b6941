"""Hierarchical clustering through `analysis.linkage`, beside BLAS with fastcluster, SciPy and Bio.Cluster."""

import shutil
from collections.abc import Iterator
from functools import partial
from typing import Any

import fastcluster
import numpy as np
from scipy.cluster.hierarchy import optimal_leaf_ordering
from scipy.spatial.distance import pdist

import analysis
from analysis.dataset import Floats
from bench import peers
from bench.harness import Row, best_of, in_fresh_process, real_file
from tests.r import run_r


def rows() -> Iterator[Row]:
    yield from _against_peers("Random", _random(20_000, 100))
    for name, file in (("ALL", "matrices/ALL_12625x128.tsv.gz"), ("GDS507", "geo/GDS507.soft.gz")):
        if path := real_file(file):
            values = analysis.read(path).values
            yield from _against_peers(name, np.log2(values) if values.max() > 100 else values)
    if path := real_file("matrices/gasch2000_6152x173.tsv.gz"):
        gasch = analysis.read(path).values
        yield _against_bio_cluster("Gasch", gasch, "pearson", "average", 30)
        for metric, method in (("pearson", "centroid"), ("spearman", "average"), ("kendall", "average")):
            yield _against_bio_cluster(
                "Gasch, first", gasch[: 400 if metric == "kendall" else 1500], metric, method
            )
    for name, file in (("airway", "airway_counts_writecsv.csv"), ("pasilla", "pasilla_gene_counts.tsv")):
        if path := real_file(f"counts/{file}"):
            counts = analysis.read(path).values
            plain = {"random data": _ours(_random(*counts.shape))}
            yield Row(f"{_named(name, counts)} unfiltered", _ours(counts), peers=plain, speedup=0.5)
    yield from _divisive_and_optimal()
    for genes, missing, megabytes in ((100_000, 0.0, 1000), (60_000, 0.03, 8000)):
        seconds, peak = in_fresh_process(_cluster_random, genes, missing)
        case = f"Random {genes:,} × 100, {missing:.0%} missing, pearson, average"
        yield Row(case, seconds)
        yield Row(f"{case}: peak memory", peak, "MB", limit=megabytes)


def _against_peers(name: str, values: Floats) -> Iterator[Row]:
    holed = values + 0 * _random(*values.shape, missing=0.03)
    cases = [(values, "pearson", "average", 5), (holed, "pearson", "average", 3)]
    cases += [(values, m, k, 2) for m in ("pearson", "euclidean") for k in ("single", "complete", "ward")]
    for matrix, metric, method, speedup in cases:
        times = {"BLAS + fastcluster": best_of(partial(peers.blas_fastcluster, matrix, metric, method))}
        if matrix is values and method == "average":  # the slower peers would triple the run
            times["SciPy"] = best_of(partial(peers.scipy_linkage, matrix, metric, method), runs=1)
        case = f"{_named(name, matrix)}{', 3% missing' if matrix is holed else ''}, {metric}, {method}"
        yield Row(case, _ours(matrix, metric, method), peers=times, speedup=speedup)


def _divisive_and_optimal() -> Iterator[Row]:
    values = _random(3000, 80)
    gaps = pdist(values, "correlation")
    scipy = best_of(lambda: optimal_leaf_ordering(fastcluster.linkage(gaps, "average"), gaps), runs=1)
    ours = best_of(lambda: analysis.linkage(values, order="optimal"))
    yield Row(f"{_named('Random', values)}, optimal order", ours, peers={"SciPy": scipy}, speedup=20)
    if path := real_file("matrices/gasch2000_6152x173.tsv.gz"):
        gasch = analysis.read(path).values
        ours = best_of(lambda: analysis.linkage(gasch, order="optimal"), runs=1)
        yield Row(f"{_named('Gasch', gasch)}, optimal order", ours, limit=10)
    if shutil.which("Rscript"):
        script = "give(seconds = system.time(cluster::diana(as.dist(1 - cor(t(x)))))[['elapsed']])"
        diana = {"R diana": float(run_r(script, x=values[:1500])["seconds"][0])}
        yield Row(
            "Random 1,500 × 80, divisive", _ours(values[:1500], method="divisive"), peers=diana, speedup=10
        )
    ours = best_of(partial(analysis.linkage, _random(20_000, 100), method="divisive"), runs=1)
    yield Row("Random 20,000 × 100, divisive", ours, limit=60)


def _against_bio_cluster(name: str, values: Floats, metric: str, method: str, speedup: float = 10) -> Row:
    times = {"Bio.Cluster": best_of(partial(peers.bio_cluster, values, metric, method), runs=1)}
    case = f"{_named(name, values)}, {metric}, {method}"
    return Row(case, _ours(values, metric, method), peers=times, speedup=speedup)


def _ours(values: Floats, metric: Any = "pearson", method: Any = "average") -> float:
    return best_of(lambda: analysis.linkage(values, metric, method))


def _cluster_random(genes: int, missing: float) -> None:
    analysis.linkage(_random(genes, 100, missing))


def _random(genes: int, arrays: int, missing: float = 0.0) -> Floats:
    rng = np.random.default_rng(genes)
    values = rng.normal(size=(genes, arrays))
    values[rng.random(values.shape) < missing] = np.nan
    return values


def _named(name: str, values: Floats) -> str:
    return "{} {:,} × {}".format(name, *values.shape)

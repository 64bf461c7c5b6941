"""Comparisons beside limma, and networks beside a lagged random forest on the DREAM4 series."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from analysis import read
from analysis.dataset import Axis, Dataset, Floats
from analysis.scale import Scale
from analysis.statistics.comparison import compare
from analysis.statistics.network import infer_network, series_of
from analysis.statistics.options import CompareParams, NetworkParams
from analysis.statistics.warmup import warm_up
from bench.harness import Row, best_of, real_file
from bench.selection import simulated
from tests.r import run_r

_LIMMA = """suppressMessages(library(edgeR))
design <- model.matrix(~ group)
test <- function(x) {
  if (counted) {
    x <- DGEList(x)
    x <- voom(calcNormFactors(x[filterByExpr(x, group = group), ]), design)
  }
  topTable(eBayes(lmFit(x, design)), 2, Inf, sort.by = "none")
}
seconds <- function() system.time(test(x))[["elapsed"]]
first <- seconds()
give(seconds = if (first < 10) min(first, seconds()) else first)
"""
_KINDS = {Scale.LOG_INTENSITY: "log values", Scale.LOG_RATIO: "log ratios, 3% missing", Scale.COUNT: "counts"}
# Genes; trees enough for the forest to reach its usual 0.50 and 0.165; our target, as a multiple and an area.
_DREAM4 = ((10, 50, 1.0, 0.50), (100, 30, 1.25, 1.25 * 0.165))


def rows() -> Iterator[Row]:
    warm_up()
    for scale in _KINDS:
        yield _comparison(60_000, 500, scale)
    if folder := real_file("truth"):
        for genes, trees, times, floor in _DREAM4:
            ours = dream4_area(our_scores, folder, genes)
            forest = dream4_area(partial(forest_scores, trees=trees), folder, genes)
            peer = f"lagged random forest ({trees} trees, half of the genes at each split)"
            case = f"DREAM4 networks of {genes} genes, mean area under the precision-recall curve"
            yield Row(case, ours, "", {peer: forest}, speedup=times, floor=floor)


def _comparison(genes: int, arrays: int, scale: Scale) -> Row:
    dataset, group = simulated(genes, arrays, scale), np.arange(arrays) % 2
    sheet = Axis.of(dataset.arrays.ids, annotations={"group": list(map(str, group))})
    ours = best_of(partial(compare, replace(dataset, arrays=sheet), CompareParams(by="group")))
    case = f"Compare two groups, {genes:,} × {arrays} {_KINDS[scale]}"
    if not shutil.which("Rscript"):
        return Row(case, ours)
    peer = run_r(_LIMMA, x=dataset.values, group=group, counted=[scale is Scale.COUNT])["seconds"][0]
    return Row(case, ours, peers={"limma": peer}, speedup=2)


def dream4_area(scores_of: Callable[[Dataset], Floats], folder: Path, genes: int) -> float:
    """The mean, over the networks of this size, of the area under the precision-recall curve."""
    areas = []
    for path in sorted(folder.glob(f"insilico_size{genes}_*_timeseries.tsv")):
        dataset = read(path)
        place, scores = {name: at for at, name in enumerate(dataset.genes.ids)}, scores_of(dataset)
        pairs = np.loadtxt(str(path).replace("timeseries", "goldStandard"), str)
        ranked = np.argsort([-scores[place[target], place[regulator]] for regulator, target, _ in pairs])
        true = pairs[ranked, 2] == "1"
        areas.append((np.cumsum(true) / np.arange(1, len(true) + 1))[true].mean())
    return float(np.mean(areas))


def our_scores(dataset: Dataset) -> Floats:
    return infer_network(dataset, NetworkParams()).chances


def forest_scores(dataset: Dataset, trees: int) -> Floats:
    """GENIE3 with a lag: each gene's next value from the present values of all, scored by importance."""
    from sklearn.ensemble import RandomForestRegressor

    series = [np.concatenate([*each.values()]) for each in series_of(dataset.arrays, NetworkParams())]
    now = dataset.values[:, np.concatenate([arrays[:-1] for arrays in series])]
    then = dataset.values[:, np.concatenate([arrays[1:] for arrays in series])]
    forest = RandomForestRegressor(trees, max_features=0.5, random_state=0)
    return np.array([forest.fit(now.T, target).feature_importances_ for target in then])

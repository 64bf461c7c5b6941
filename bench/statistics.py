"""Comparisons and time courses beside limma, and DREAM4's networks beside a lagged random forest."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from analysis import read
from analysis.compute import in_parallel, thread_count, threads
from analysis.dataset import Dataset, Floats
from analysis.scale import Scale
from analysis.statistics.comparison import compare
from analysis.statistics.network import infer_network, series_of
from analysis.statistics.options import CompareParams, NetworkParams, TimeCourseParams
from analysis.statistics.timecourse import fit_courses
from analysis.statistics.warmup import warm_up
from bench.data import real_file, shape_of, simulated
from bench.harness import TRIAL, Row, Work, best_of, in_r, race

_TEST = 'topTable(eBayes(lmFit({}, design)), 2:ncol(design), Inf, sort.by = "none")'
_VOOM = "voom(calcNormFactors(DGEList(x)[filterByExpr(x, group = group), ]), design)"
_COMPARED = (
    (60_000, 500, 0, Scale.LOG_INTENSITY),
    (20_000, 100, 0.03, Scale.LOG_RATIO),
    (20_000, 40, 0, Scale.COUNT),
)
# Genes; trees enough for the forest to reach its usual 0.50 and 0.165; our target, as a multiple and an area.
_DREAM4 = ((10, 50, 1.0, 0.50), (100, 30, 1.25, 1.25 * 0.165))


def rows() -> Iterator[Row]:
    warm_up()
    for compared in METHODS.values():
        yield from compared()


def _comparisons() -> Iterator[Row]:
    for kind in _COMPARED:
        dataset = simulated(*kind)
        ours = partial(compare, dataset, CompareParams(by="group"))
        yield _beside_limma("Compare two groups", dataset, ours, "group")


def _courses() -> Iterator[Row]:
    for genes, missing in ((60_000, 0), (20_000, 0.03)):
        dataset = simulated(genes, 80, missing)
        ours = partial(fit_courses, dataset, TimeCourseParams())
        yield _beside_limma("Time course", dataset, ours, "splines::ns(Time, 4)")


def _beside_limma(case: str, dataset: Dataset, ours: Work, terms: str) -> Row:
    call = _TEST.format(_VOOM if dataset.scale is Scale.COUNT else "x")
    peer = in_r(
        "edgeR", call, f"design <- model.matrix(~ {terms})", x=dataset.values, **dataset.arrays.annotations
    )
    return race(f"{case}, {dataset.scale.label}, {shape_of(dataset.values)}", ours, {"limma": peer})


def _networks() -> Iterator[Row]:
    if not (folder := real_file("truth")):
        return
    for genes, trees, times, floor in _DREAM4[: 1 if TRIAL else None]:
        ours, our_area = _timed_area(our_scores, folder, genes)
        theirs, their_area = _timed_area(partial(forest_scores, trees=trees), folder, genes)
        case = f"DREAM4 networks of {genes} genes"
        peer = f"scikit-learn's forest ({trees} trees, half of the genes at each split)"
        yield Row(case, ours, peers={peer: theirs}, speedup=2)
        case += ", mean area under the precision-recall curve"
        yield Row(case, our_area, "", {"that forest": their_area}, speedup=times, floor=floor)


def _timed_area(*given: Any) -> tuple[float, float]:
    areas = []
    return best_of(lambda: areas.append(dream4_area(*given))), areas[0]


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
    forest = partial(RandomForestRegressor, trees, max_features=0.5, random_state=0)
    with threads(thread_count() if len(then) > 10 else 1):  # small trees only hinder each other
        return np.array(in_parallel(lambda target: forest().fit(now.T, target).feature_importances_, then))


METHODS = {"compare": _comparisons, "timecourse": _courses, "network": _networks}

"""Every recipe step beside NumPy, pandas or Bioconductor, and how quickly the Analyse page's counts come."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.dataset import Dataset, Floats
from analysis.scale import Scale
from analysis.selection import Recipe, proposed_recipe
from analysis.selection.apply import apply_recipe
from analysis.selection.preview import preview_recipe, warm_up
from bench.data import USUAL, shape_of, simulated
from bench.harness import Row, best_of, in_r, race

SHAPE = 60_000, 1_000


def _moments(x: Floats, axis: int) -> tuple[Floats, Floats]:
    """Mean and sample deviation, in half the time of nanmean and nanstd."""
    missing = np.isnan(x)
    good, filled = x.shape[axis] - np.count_nonzero(missing, axis), np.where(missing, 0, x)
    mean, squares = filled.sum(axis) / good, np.einsum("ij,ij->" + "ji"[axis], filled, filled)
    return mean, np.sqrt((squares - good * mean**2) / (good - 1))


def _mean(x: Floats) -> Floats:
    good = ~np.isnan(x)
    return x.sum(1, where=good, keepdims=True) / np.count_nonzero(good, 1, keepdims=True)


def _between(x: Floats, low: Floats | float, high: Floats | float) -> np.ndarray:
    return (low < x) & (x < high)


def _standardized(x: Floats) -> Floats:
    mean, sd = _moments(x, 1)
    centered = x - mean[:, None]
    return np.divide(centered, sd[:, None], out=centered)


def _deviating(x: Floats) -> Floats:
    mean, sd = _moments(x, 0)
    return x[np.count_nonzero((x < mean - 2 * sd) | (x > mean + 2 * sd), 1) >= 3]


def _labelled(dataset: Dataset, side: str, column: str) -> np.ndarray:
    return np.array(getattr(dataset, side).annotations[column])


# A step on intensities with 3% missing, and NumPy's or pandas's way to the same values. They keep no labels.
IN_PYTHON: dict[str, Callable[[Floats, Dataset], Floats]] = {
    "arrays:by=group,names=1": lambda x, d: x.take(np.flatnonzero(_labelled(d, "arrays", "group") == "1"), 1),
    "genes:by=NAME,contains=1": lambda x, d: x[["1" in name.lower() for name in d.genes.annotations["NAME"]]],
    "present:percent=96.5": lambda x, d: x[np.count_nonzero(np.isnan(x), 1) < 0.035 * x.shape[1] - 1e-9],
    "calls:percent=20": lambda x, d: x[np.count_nonzero(d.calls, 1) > 0.2 * x.shape[1]],
    "cv:min=0.75": lambda x, d: x[_between(np.divide(*_moments(x, 1)[::-1]), 0.75, 10)],
    "level:above=20": lambda x, d: x[np.count_nonzero(x > 20, 1) > 0.5 * x.shape[1]],
    "spread:above=10": lambda x, d: x[_moments(x, 1)[1] > 10],
    "top:n=50": lambda x, d: x[np.sort(np.argsort(-_moments(x, 1)[1])[:50])],
    "rank:percentile=90": lambda x, d: x[
        (x > np.nanpercentile(x.T.copy(), 90, 1, overwrite_input=True)).any(1)
    ],
    "deviation:count=3": lambda x, d: _deviating(x),
    "clip:floor=20": lambda x, d: np.maximum(x, 20),
    "log2:offset=1": lambda x, d: np.log2(shifted := x + 1, out=shifted),
    "center:genes=mean": lambda x, d: x - _mean(x),
    "center:genes=median": lambda x, d: x - np.nanmedian(x, 1, keepdims=True),
    "standardize": lambda x, d: _standardized(x),
    "zero-time:time=Time": lambda x, d: x - _mean(x[:, _labelled(d, "arrays", "Time") == "0"]),
    "collapse:by=NAME": lambda x, d: (
        pd.DataFrame(x, copy=False).groupby(_labelled(d, "genes", "NAME"), sort=False).mean().to_numpy()
    ),
}
# These spend most of their time in the peer's own NumPy calls, on blocks of rows.
_THIN = ("arrays", "genes", "present", "calls", "clip", "log2")
# A step, what it is tried on, and Bioconductor's package and call.
IN_R = {
    "expressed": ((60_000, 200, 0, Scale.COUNT), "edgeR", "x[filterByExpr(x), ]"),
    "log-cpm": ((20_000, 40, 0, Scale.COUNT), "edgeR", "cpm(calcNormFactors(DGEList(x)), log = TRUE)"),
    "quantile": ((20_000, 80, 0.03), "limma", "normalizeQuantiles(x)"),
    "remove-batch": ((60_000, 100), "limma", "removeBatchEffect(x, batch)"),
    "impute": ((*USUAL, 0.03), "impute", "impute.knn(x, maxp = nrow(x))"),
}


def rows() -> Iterator[Row]:
    warm_up()
    dataset = intensities(*SHAPE)
    for step, peer in IN_PYTHON.items():
        library = "pandas" if step.startswith("collapse") else "NumPy"
        thin = library if step.startswith(_THIN) else ""
        yield _step(step, dataset, {library: partial(peer, dataset.values, dataset)}, thin=thin)
    for step, (kind, package, call) in IN_R.items():
        dataset = simulated(*kind)
        seconds = in_r(package, call, x=dataset.values, batch=dataset.arrays.annotations["batch"])
        yield _step(step, dataset, {package: seconds}, speedup=5 if step == "impute" else 2)
    for scale in (Scale.RATIO, Scale.INTENSITY, Scale.COUNT):
        dataset = simulated(60_000, 500, scale=scale)
        # Without a dataset key nothing is cached, so every run is a first call.
        seconds = best_of(partial(preview_recipe, dataset, proposed_recipe(dataset)))
        yield Row(f"Preview the recipe for {scale.label}, {shape_of(dataset.values)}", seconds, limit=1)


def intensities(genes: int, arrays: int) -> Dataset:
    dataset = simulated(genes, arrays, 0.03, Scale.INTENSITY)
    return replace(dataset, calls=dataset.values > 20)


def _step(step: str, dataset: Dataset, peers: dict, **more: Any) -> Row:
    ours = partial(apply_recipe, dataset, Recipe.from_json([step]))
    return race(f"`{step}`, {shape_of(dataset.values)}", ours, peers, **more)

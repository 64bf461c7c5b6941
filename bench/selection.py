"""Data selection: how quickly the Analyse page's counts update, and imputation beside Bioconductor's."""

import shutil
from collections.abc import Iterator
from functools import partial

import numpy as np

from analysis.dataset import Axis, Dataset
from analysis.scale import Scale
from analysis.selection import Recipe, proposed_recipe
from analysis.selection.apply import apply_recipe
from analysis.selection.preview import preview_recipe
from bench.harness import Row, best_of
from tests.r import run_r

_IMPUTE_KNN = """library(impute)
give(seconds = min(replicate(3, system.time(impute.knn(x, maxp = nrow(x)))[["elapsed"]])))
"""


def rows() -> Iterator[Row]:
    for genes, arrays, limit in ((20_000, 100, 0.2), (60_000, 500, 1.0)):
        for scale in Scale:
            dataset = simulated(genes, arrays, scale)
            # Without a dataset key nothing is cached, so every run is a first call.
            seconds = best_of(partial(preview_recipe, dataset, proposed_recipe(dataset)))
            yield Row(f"Preview the recipe for {scale.label}, {genes:,} × {arrays}", seconds, limit=limit)
    yield _imputation()


def simulated(genes: int, arrays: int, scale: Scale) -> Dataset:
    """Ratios lack 3% of their values; about half of the genes count as expressed."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(genes, arrays))
    if scale in (Scale.LOG_RATIO, Scale.RATIO):
        values[rng.random(values.shape) < 0.03] = np.nan
    else:
        values += rng.normal(4, 4, size=(genes, 1))
    if not scale.is_log:
        np.exp2(values, out=values)
    if scale is Scale.COUNT:
        values = rng.poisson(values).astype(float)
    ids = [f"gene{number}" for number in range(genes)]
    return Dataset(values, Axis.of(ids, annotations={"NAME": ids}), Axis.of(ids[:arrays]), scale)


def _imputation() -> Row:
    dataset = simulated(6000, 80, Scale.LOG_RATIO)
    ours = best_of(partial(apply_recipe, dataset, Recipe.from_json(["impute"])))
    case = "Impute 6,000 × 80, 3% missing"
    if not shutil.which("Rscript"):
        return Row(case, ours)
    peer = run_r(_IMPUTE_KNN, x=dataset.values)["seconds"][0]
    return Row(case, ours, peers={"impute.knn": peer}, speedup=5)

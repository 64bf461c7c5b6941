"""Shorthand for the tests of steps."""

import numpy as np

from analysis.dataset import Axis
from analysis.selection import Recipe
from analysis.selection.apply import apply_recipe


def select(dataset, *steps):
    return apply_recipe(dataset, Recipe.from_json(steps))


def values_after(dataset, *steps):
    return select(dataset, *steps).dataset.values


def rows_after(dataset, *steps):
    return select(dataset, *steps).dataset.genes.sources.positions.tolist()


def annotated(**columns):
    count = len(next(iter(columns.values())))
    annotations = {name: [str(cell) for cell in column] for name, column in columns.items()}
    return Axis.of([f"a{j}" for j in range(count)], annotations=annotations)


def random_counts(genes, arrays, seed=0, depth=2.0):
    rng = np.random.default_rng(seed)
    means = np.outer(rng.lognormal(depth, 2.5, genes), rng.uniform(0.4, 2, arrays))
    return rng.poisson(means * rng.gamma(8, 1 / 8, means.shape)).astype(float)

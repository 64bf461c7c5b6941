"""Simulated experiments, and running a method on them."""

import csv

import numpy as np

from analysis.dataset import Axis
from analysis.methods import METHODS
from analysis.methods.runner import Loaded, Origin, run_method
from analysis.scale import Scale
from analysis.selection import Recipe
from tests.samples import dataset_of


def sheet(**columns):
    count = len(next(iter(columns.values())))
    annotations = {name: [str(cell) for cell in column] for name, column in columns.items()}
    return Axis.of([f"a{j}" for j in range(count)], annotations=annotations)


def log_values(arrays, genes=400, missing=0.0, seed=0, changed=()):
    """Variances differ between genes. The first tenth rise in the `changed` arrays."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(genes, len(arrays))) * np.sqrt(0.5 / rng.chisquare(6, (genes, 1)))
    values += rng.normal(6, 2.5, (genes, 1))
    values[: genes // 10, list(changed)] += 2
    values[rng.random(values.shape) < missing] = np.nan
    return dataset_of(values, Scale.LOG_INTENSITY, arrays=arrays)


def counts(arrays, genes=600, seed=0, changed=(), depths=None):
    rng = np.random.default_rng(seed)
    depths = rng.uniform(0.5, 2, len(arrays)) if depths is None else depths
    means = 2 ** log_values(arrays, genes, seed=seed, changed=changed).values * depths
    return dataset_of(rng.poisson(means), Scale.COUNT, arrays=arrays)


def run(name, dataset, folder, recipe=(), inputs=(), **params):
    method, given = METHODS[name], {"matrix": dataset, **dict(inputs)}
    loaded = {key: Loaded(value, Origin(files=[])) for key, value in given.items()}
    return run_method(method, method.params.parse(params), loaded, Recipe.from_json(recipe), "x", folder)


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def numbers(rows, name):
    return np.array([float(row[name] or "nan") for row in rows])

"""Small datasets for tests."""

import numpy as np

from analysis.dataset import Axis, Dataset
from analysis.scale import Scale


def dataset_of(values, scale=Scale.LOG_RATIO, genes=None, arrays=None, **more):
    values = np.array(values, dtype=float)
    genes = genes or Axis.of([f"g{i}" for i in range(values.shape[0])])
    arrays = arrays or Axis.of([f"a{j}" for j in range(values.shape[1])])
    return Dataset(values, genes, arrays, scale, **more)


def random_values(rows, columns, missing=0.0, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns))
    values[rng.random(values.shape) < missing] = np.nan
    return values

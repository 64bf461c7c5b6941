"""The engine as Python users call it: an array in, SciPy's linkage matrix out."""

from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from analysis.clustering.hierarchy import build_tree
from analysis.clustering.memory import check_fits
from analysis.clustering.names import Linkage, MetricName, Order
from analysis.clustering.profiles import prepare
from analysis.dataset import Floats
from analysis.errors import InputError


def linkage(
    values: ArrayLike,
    metric: MetricName = "pearson",
    method: Linkage = "average",
    *,
    weights: ArrayLike | None = None,
    min_overlap: int | None = None,
    order: Order | None = None,
) -> Floats:
    """Clusters the rows of `values`, in which NaN or a masked cell is missing.

    `weights` has one number for each column. With an `order`, each merge names first the branch drawn first.
    """
    _check_name("metric", metric, get_args(MetricName))
    _check_name("method", method, get_args(Linkage))
    _check_name("order", order, (*get_args(Order), None))
    matrix: Floats = np.require(
        np.ma.filled(np.ma.asarray(values, float), np.nan), requirements=("C", "W", "E")
    )
    if matrix.ndim != 2 or len(matrix) < 2:
        raise InputError(f"Clustering needs a matrix of at least 2 rows, not one of shape {matrix.shape}.")
    if (infinite := np.isinf(matrix)).any():
        row, column = np.argwhere(infinite)[0]
        raise InputError(f"values[{row}, {column}] is infinite. Use NaN for a missing value.")
    column_weights = np.ones(matrix.shape[1]) if weights is None else np.asarray(weights, float)
    if column_weights.shape != matrix.shape[1:]:
        raise InputError(f"There must be one weight for each of the {matrix.shape[1]} columns.")
    check_fits(matrix, metric, method, order)
    return build_tree(prepare(matrix, metric, column_weights, min_overlap), method, order).linkage_matrix()


def _check_name(what: str, given: object, known: tuple[object, ...]) -> None:
    if given not in known:
        raise InputError(f"There is no {what} {given!r}. Choose from: {', '.join(map(str, known))}.")

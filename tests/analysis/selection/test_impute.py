import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from analysis.errors import InputError
from tests.analysis.selection.recipes import select, values_after
from tests.r import run_r
from tests.samples import dataset_of, random_values

NAN = np.nan


@pytest.mark.r
def test_imputation_agrees_with_exact_impute_knn_and_its_fallbacks():
    values = np.vstack([random_values(600, 21, 0.1), random_values(60, 21, 0.55, seed=1)])
    values[0, 0] = 0  # impute.knn zeroes this cell by mistake when it takes the arrays' means
    script = """fill <- function(...) impute::impute.knn(x, maxp = nrow(x), ...)$data
    give(ten = fill(), one = fill(k = 1, rowmax = 0.3))"""
    expected = run_r(script, x=values)
    assert_allclose(values_after(dataset_of(values), "impute"), expected["ten"], atol=1e-12)
    assert_allclose(
        values_after(dataset_of(values), "impute:k=1,gene_missing=30"), expected["one"], atol=1e-12
    )


def test_fewer_genes_than_neighbours_and_a_lone_empty_gene_are_filled():
    values = values_after(dataset_of([[1, NAN], [2, 4], [6, 8], [NAN, NAN]]), "impute")
    assert_array_equal(values, [[1, 6], [2, 4], [6, 8], [3, 6]])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([[1, NAN], [2, NAN]], "80% of the values are missing in “a1”"),
        (np.where(np.eye(3), 1, NAN), "every gene lacks"),
        ([[1, 1, NAN], [NAN, NAN, 1]], "has a value in “a2”"),
    ],
)
def test_too_little_to_impute_from_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        select(dataset_of(values), "impute")

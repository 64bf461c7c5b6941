import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.analysis.selection.recipes import values_after
from tests.r import run_r
from tests.samples import dataset_of, random_values


@pytest.mark.r
def test_quantiles_agree_with_limma_with_ties_and_gaps():
    cases = {
        "plain": random_values(300, 5) * np.arange(1, 6),
        "tied": random_values(300, 5).round(1),
        "gaps": random_values(20_000, 19, missing=0.2).round(2),
    }
    calls = ", ".join(f"{name} = limma::normalizeQuantiles({name})" for name in cases)
    expected = run_r(f"give({calls})", **cases)
    for name, values in cases.items():
        assert_allclose(values_after(dataset_of(values), "quantile"), expected[name], atol=1e-10)


def test_nearly_empty_arrays_do_not_shape_the_others():
    nan = np.nan
    values = values_after(dataset_of([[1, 30, nan, nan], [2, 20, nan, nan], [3, 10, nan, 99]]), "quantile")
    assert_array_equal(values, [[5.5, 16.5, nan, nan], [11, 11, nan, nan], [16.5, 5.5, nan, 11]])

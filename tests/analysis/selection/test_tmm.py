import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.selection.tmm import tmm_factors
from tests.analysis.selection.recipes import random_counts


def test_a_few_genes_that_take_over_a_library_do_not_shift_the_rest():
    counts = np.random.default_rng(0).poisson(1000, (500, 2)).astype(float)
    counts[:20, 1] *= 1000
    sizes = counts.sum(axis=0)
    first, second = sizes * tmm_factors(counts, sizes)
    assert first == pytest.approx(second, rel=0.01)


@pytest.mark.parametrize("unit", [5e-324, 2.0**-1000, 2.0**300])
def test_extreme_units_change_the_factors_only_by_rounding(unit):
    counts = random_counts(500, 3) + 1
    sizes = counts.sum(axis=0)
    expected = tmm_factors(counts, sizes)
    assert_allclose(tmm_factors(counts * unit, sizes * unit), expected, rtol=0.1)

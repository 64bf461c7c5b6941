import numpy as np
import pytest
from scipy.stats import false_discovery_control

from analysis.statistics.multiple import benjamini_hochberg

P = np.random.default_rng(0).random(200).round(2) ** 3


def test_q_equals_scipys_and_a_nan_is_no_test():
    q = benjamini_hochberg([np.nan, *P])
    assert np.isnan(q[0])
    np.testing.assert_allclose(q[1:], false_discovery_control(P))


def test_tests_that_are_not_given_count_as_p_of_one():
    np.testing.assert_allclose(benjamini_hochberg(P, 500), false_discovery_control([*P, *[1] * 300])[:200])
    with pytest.raises(ValueError, match="cannot come from"):
        benjamini_hochberg(P, 5)


def test_no_p_gives_no_q():
    assert not len(benjamini_hochberg([]))

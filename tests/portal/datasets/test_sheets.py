import numpy as np
import pytest

from analysis.errors import InputError
from portal.datasets.revisions import read_again
from portal.datasets.sheets import add_array_column
from tests.portal.fixtures import run_jobs


def test_a_new_column_makes_a_revision_that_shares_the_matrix(dataset):
    first = dataset.revision
    assert add_array_column(dataset, "Cut", {0: "a", 5: "b"}) == "Cut"
    assert add_array_column(dataset, "Cut", {1: "c"}) == "Cut (2)"
    assert dataset.revision.load().arrays.annotations == {
        "Cut": ["a", "", "", "", "", "b"],
        "Cut (2)": ["", "c", "", "", "", ""],
    }
    assert not first.load().arrays.annotations
    np.testing.assert_array_equal(first.load().values, dataset.revision.load().values)


def test_positions_in_a_reading_with_other_arrays_are_refused(dataset):
    first = dataset.revision
    read_again(dataset, {"ignored_columns": ["a0"]})
    run_jobs()
    with pytest.raises(InputError, match="other arrays"):
        add_array_column(dataset, "Cut", {0: "a"}, of=first)

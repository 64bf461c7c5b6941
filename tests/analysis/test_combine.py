import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis.combine import combine
from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.scale import Scale
from tests.samples import dataset_of

NAN = np.nan


def part(ids, first, array="x", scale=Scale.COUNT, **annotations):
    values = first + np.arange(len(ids))[:, None]
    return dataset_of(values, scale, Axis.of(ids, annotations=annotations), Axis.of([array]))


def test_shared_ids_join_in_any_case_and_what_is_left_out_is_counted():
    one, two = part(["a", "b", "EMPTY"], 1, Name=["", "bee", ""]), part(["EMPTY", "B", "A "], 10, "y")
    combined = combine({"one": one, "two": two})
    dataset = combined.dataset
    assert (dataset.genes.ids, dataset.values.tolist()) == (["a", "b"], [[1, 12], [2, 11]])
    assert dataset.genes.annotations == {"Name": ["", "bee"]}
    assert (dataset.arrays.ids, dataset.arrays.annotations) == (["x", "y"], {"Dataset": ["one", "two"]})
    assert dataset.library_sizes.tolist() == [6, 33]
    assert "Left out 1 row of “two”" in " ".join(combined.notes)


def test_keeping_all_loses_no_row_and_joins_no_placeholder():
    dataset = combine({"one": part(["a", "None"], 1), "two": part(["None", "c", "a"], 10)}, "all").dataset
    assert_array_equal(dataset.values, [[1, 12], [2, NAN], [NAN, 10], [NAN, 11]])
    assert dataset.arrays.ids == ["x (one)", "x (two)"]


def test_repeated_ids_pair_in_order_and_the_surplus_stays():
    combined = combine([("same", part(["a", "a", "a"], 1)), ("same", part(["a", "a"], 10))])
    assert_array_equal(combined.dataset.values, [[1, 10], [2, 11], [3, NAN]])
    assert combined.dataset.arrays.annotations["Dataset"] == ["same (1)", "same (2)"]
    assert "1 repeated id" in " ".join(combined.notes)


def test_a_surplus_repeat_is_spelled_as_the_first_dataset_spells_it():
    assert combine({"one": part(["a"], 1), "two": part(["A", "A"], 10)}).dataset.genes.ids == ["a", "a"]


def test_keeping_all_needs_no_id_that_every_dataset_has():
    parts = {"one": part(["a"], 1), "two": part(["b"], 10), "both": part(["a", "b"], 20)}
    assert_array_equal(combine(parts, "all").dataset.values, [[1, NAN, 20], [NAN, 10, 21]])
    with pytest.raises(InputError, match="No gene id is in all"):
        combine(parts)


def test_ids_that_only_case_tells_apart_are_different_genes():
    assert combine({"one": part(["dl", "Dl"], 1), "two": part(["Dl"], 10)}).dataset.values.tolist() == [
        [2, 10]
    ]


@pytest.mark.parametrize(
    ("other", "options", "message"),
    [
        (part(["a"], 1, scale=Scale.TPM), {}, "“one” is count; “two” is TPM"),
        (part(["z", ""], 1), {"keep": "all"}, "No gene id is in all.*“z”"),
        (part(["a"], 1), {"max_cells": 1}, "limit"),
    ],
)
def test_datasets_that_do_not_go_together_are_refused(other, options, message):
    with pytest.raises(InputError, match=message):
        combine({"one": part(["a", ""], 1), "two": other}, **options)

from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.scale import Scale
from tests.analysis.selection.recipes import rows_after, select
from tests.samples import dataset_of, random_values

VALUES = random_values(400, 10, missing=0.1) + 2
SD, MEAN = np.nanstd(VALUES, axis=1, ddof=1), np.nanmean(VALUES, axis=1)
ARRAY_Z = (VALUES - np.nanmean(VALUES, axis=0)) / np.nanstd(VALUES, axis=0, ddof=1)
GOOD = np.isfinite(VALUES).sum(axis=1)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("present:percent=80", GOOD >= 9),
        ("present:percent=100", GOOD == 10),
        ("cv:min=0.4,max=0.6", (SD / MEAN > 0.4) & (SD / MEAN < 0.6)),
        ("level:above=2,percent=50", (VALUES > 2).sum(axis=1) >= 6),
        ("level:above=3,count=2", (VALUES > 3).sum(axis=1) >= 2),
        ("spread:above=1.1", SD > 1.1),
        ("spread:measure=range,above=3", np.nanmax(VALUES, axis=1) - np.nanmin(VALUES, axis=1) > 3),
        ("spread:measure=length,above=7", np.sqrt(np.nansum(VALUES**2, axis=1)) > 7),
        ("top:n=25", np.sort(SD)[-25] <= SD),
        ("rank:percentile=90,count=2", (np.nanpercentile(VALUES, 90, axis=0) < VALUES).sum(axis=1) >= 2),
        ("deviation:d=1.5,count=2", (abs(ARRAY_Z) > 1.5).sum(axis=1) >= 2),
    ],
)
def test_a_filter_agrees_with_numpy(step, expected):
    assert 0 < expected.sum() < len(expected)
    assert rows_after(dataset_of(VALUES, Scale.INTENSITY), step) == np.flatnonzero(expected).tolist()


def test_a_level_can_ignore_the_sign():
    assert rows_after(dataset_of([[-3, 0], [1, 1], [0, 3]]), "level:above=2,count=1,absolute=true") == [0, 2]


def test_arrays_with_too_few_values_are_left_out_by_name():
    selected = select(dataset_of([[1, np.nan], [2, 3]]), "present:axis=arrays,percent=50")
    assert selected.dataset.arrays.ids == ["a0"]
    assert "“a1”" in selected.notes[0]


def test_calls_filter_and_follow_their_genes():
    calls = np.array([[0, 0, 0, 0, 1], [0, 1, 0, 0, 1]], bool)
    dataset = dataset_of(np.ones((2, 5)), calls=calls)
    assert select(dataset, "calls:percent=20").dataset.calls.tolist() == calls[1:].tolist()
    with pytest.raises(InputError, match="no presence calls"):
        select(replace(dataset, calls=None), "calls")


def test_top_settles_ties_by_position_and_skips_genes_without_a_spread():
    dataset = dataset_of([[9, np.nan], [0, 1], [0, 1], [0, 5]])
    assert rows_after(dataset, "top:n=2") == [1, 3]
    assert rows_after(dataset, "top:n=100") == [1, 2, 3]


def test_spread_is_exact_far_from_zero_and_for_constants():
    dataset = dataset_of([[0.1] * 3, [1e9, 1e9 + 1e-3, 1e9 + 2e-3]])
    assert rows_after(dataset, "spread:above=0") == rows_after(dataset, "spread:above=0.00099") == [1]


def test_cv_on_log_ratios_says_that_it_is_meaningless():
    with pytest.raises(InputError, match="meaningless on log ratios"):
        select(dataset_of(VALUES), "cv")
    assert "meaningless" in select(dataset_of(abs(VALUES)), "cv").notes[0]
    with pytest.raises(InputError, match="centered"):
        select(dataset_of(VALUES, Scale.INTENSITY), "center", "cv")


def test_a_share_typed_as_a_fraction_is_pointed_out():
    assert "write 80" in select(dataset_of(VALUES), "present:percent=0.8").notes[0]

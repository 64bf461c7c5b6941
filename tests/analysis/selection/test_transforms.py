import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from analysis.errors import InputError
from analysis.scale import Scale
from tests.analysis.selection.recipes import annotated, select, values_after
from tests.samples import dataset_of, random_values

VALUES = random_values(200, 9, missing=0.1) + np.arange(9)
CENTRES = {"mean": np.nanmean, "median": np.nanmedian}
NAN = np.nan


def test_clip_bounds_values_and_leaves_gaps():
    selected = select(dataset_of([[-5, NAN, 30, 99]]), "clip:floor=20,ceiling=50")
    assert_array_equal(selected.dataset.values, [[20, NAN, 30, 50]])
    assert selected.notes == ["Clipped 2 values."]


def test_log2_counts_what_it_makes_missing():
    selected = select(dataset_of([[-1, 0, NAN, 8]], Scale.RATIO), "log2")
    assert_array_equal(selected.dataset.values, [[NAN, NAN, NAN, 3]])
    assert selected.notes == ["log2 made 2 values of zero or less missing."]
    assert selected.dataset.scale is Scale.LOG_RATIO
    assert_array_equal(values_after(dataset_of([[0, 3]], Scale.TPM), "log2:offset=1"), [[0, 2]])


def test_log2_of_logged_values_is_refused_only_when_the_values_agree_with_the_scale():
    with pytest.raises(InputError, match="logged already"):
        select(dataset_of(random_values(50, 4)), "log2")
    assert "logged already" in select(dataset_of([[2, 8]], Scale.LOG_INTENSITY), "log2").notes[0]


@pytest.mark.parametrize("centre", CENTRES)
@pytest.mark.parametrize(("option", "axis"), [("genes", 1), ("arrays", 0)])
def test_centering_one_axis_agrees_with_numpy(centre, option, axis):
    dataset = select(dataset_of(VALUES), f"center:{option}={centre}").dataset
    assert_allclose(dataset.values, VALUES - CENTRES[centre](VALUES, axis=axis, keepdims=True), atol=1e-12)
    assert dataset.centered == (option == "genes")


def test_centering_both_alternates_with_arrays_first():
    expected = VALUES.copy()
    for _ in range(10):
        of_arrays = np.nanmedian(expected, axis=0)
        of_genes = np.nanmean(expected - of_arrays, axis=1, keepdims=True)
        expected = expected - of_arrays - of_genes
        if max(abs(of_arrays).max(), abs(of_genes).max()) < 0.01:
            break
    assert_allclose(values_after(dataset_of(VALUES), "center:genes=mean,arrays=median"), expected, atol=1e-12)


@pytest.mark.parametrize(("option", "axis"), [("genes", 1), ("arrays", 0)])
def test_z_scores_agree_with_numpy(option, axis):
    mean, sd = np.nanmean(VALUES, axis, keepdims=True), np.nanstd(VALUES, axis, ddof=1, keepdims=True)
    z = values_after(dataset_of(VALUES), f"standardize:axis={option}")
    assert_allclose(z, (VALUES - mean) / sd, atol=1e-12)


def test_a_gene_that_does_not_vary_standardizes_to_zeros():
    values = values_after(dataset_of([[0.1, 0.1, 0.1], [NAN, 4, NAN], [NAN] * 3]), "standardize")
    assert_array_equal(values, [[0, 0, 0], [NAN, 0, NAN], [NAN] * 3])


@pytest.mark.parametrize("series", ["xxxxxx", "yxyxyx"])
def test_time_zero_is_numpys_mean_and_takes_a_constant_to_exact_zeros(series):
    values = np.random.default_rng(0).normal(size=(40, 6))
    values[0], values[1:9, 0], values[9:20, 5] = 0.1, NAN, NAN
    dataset = dataset_of(values, arrays=annotated(time="000055", series=series))
    found = values_after(dataset, "zero-time:time=time,by=series")
    for column, name in enumerate(series):
        zeros = values[:, [at for at in range(4) if series[at] == name]]
        np.testing.assert_allclose(
            found[:, column], values[:, column] - np.nanmean(zeros, axis=1), atol=1e-14
        )
    assert not found[0].any()
    with pytest.raises(InputError, match="too large"):
        select(dataset_of([[1e308, -1e308]]), "zero-time:arrays=a0")


def test_each_series_gets_its_own_time_zero():
    arrays = annotated(time=["0 min", "0.0", "10 min", "t0", "0.5"], series="xxxyy")
    dataset = dataset_of([[1, 3, 7, 10, 11], [1, NAN, 2, NAN, 5]], arrays=arrays)
    selected = select(dataset, "zero-time:time=Time,by=series")
    assert_array_equal(selected.dataset.values, [[-1, 1, 5, 0, 1], [0, NAN, 1, NAN, NAN]])
    assert selected.dataset.centered
    assert selected.notes[0].startswith("1 value became missing")
    assert_array_equal(values_after(dataset, "zero-time:arrays=a0|a1")[0], [-1, 1, 5, 8, 9])
    with pytest.raises(InputError, match="series “y” has no time-zero"):
        select(dataset, "zero-time:arrays=a0,by=series")

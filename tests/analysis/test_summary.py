import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.dataset import Axis
from analysis.scale import Scale
from analysis.summary import MAX_CORRELATED_ARRAYS, Summary, summarise
from tests.samples import dataset_of, random_values


def test_the_summary_agrees_with_numpy():
    values = random_values(300, 4, missing=0.1)
    summary = summarise(dataset_of(2**values, Scale.RATIO))
    assert summary.values.log_axis
    assert sum(summary.values.counts) == np.isfinite(values).sum()
    assert [count for count in summary.gene_missing.counts if count] == [
        count for count in np.bincount(np.isnan(values).sum(axis=1)) if count
    ]
    assert_allclose([array.missing for array in summary.arrays], np.isnan(values).mean(axis=0))
    assert_allclose(summary.arrays[2].quartiles, np.nanpercentile(2 ** values[:, 2], [0, 25, 50, 75, 100]))
    shared = values[np.isfinite(values[:, [1, 3]]).all(axis=1)]
    assert summary.correlations.r[3][1] == pytest.approx(np.corrcoef(shared.T[[1, 3]])[0, 1], abs=1e-4)


def test_repeated_ids_are_counted_and_placeholders_are_not():
    genes = Axis.of(["a", "b", "a", "", "", "a"])
    repeats = summarise(dataset_of(random_values(6, 2), genes=genes)).repeated_genes
    assert (repeats.ids, repeats.entries, repeats.examples, repeats.without_id) == (1, 3, ["a"], 2)


def test_correlations_stay_small_for_thousands_of_arrays():
    correlations = summarise(dataset_of(random_values(20, 5000))).correlations
    assert len(correlations.r) == len(set(correlations.arrays)) == MAX_CORRELATED_ARRAYS


@pytest.mark.parametrize("scale", [Scale.LOG_RATIO, Scale.COUNT])
@pytest.mark.parametrize(
    "values",
    [
        [[0]],
        [[np.nan] * 2] * 4,
        [[1, np.nan, 0], [2, np.nan, 0], [4, np.nan, 0]],
        [[1e308, 1], [-1e308, 2], [0, 4]],
    ],
)
def test_degenerate_data_has_a_summary_that_survives_json(values, scale):
    summary = summarise(dataset_of(values, scale))
    assert Summary.model_validate_json(summary.model_dump_json()) == summary

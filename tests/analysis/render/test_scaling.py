import numpy as np
import pytest
from scipy.stats import zscore

from analysis.render.averaging import average, even_edges
from analysis.render.scaling import resolve
from analysis.render.view import Colouring
from analysis.scale import Scale
from tests.samples import dataset_of, random_values


def drawn(dataset, **colouring):
    scaling = resolve(dataset, Colouring(**colouring))
    rows, columns = (np.arange(count + 1) for count in dataset.shape)
    return average(dataset.values, scaling, rows[:-1], rows, columns[:-1], columns), scaling


def test_log_ratios_are_drawn_as_they_are_with_contrast_3():
    values = random_values(30, 8, missing=0.1)
    cells, scaling = drawn(dataset_of(values))
    np.testing.assert_array_equal(cells, values.astype(np.float32))
    assert (scaling.contrast, scaling.caption) == (3, "log ratio")


def test_log_intensities_are_drawn_about_each_genes_mean_and_the_key_says_so():
    values = random_values(300, 8, missing=0.1) + np.arange(300)[:, None]
    cells, scaling = drawn(dataset_of(values, Scale.LOG_INTENSITY))
    expected = values - np.nanmean(values, axis=1, keepdims=True)
    np.testing.assert_allclose(cells, expected, atol=1e-6)
    assert scaling.contrast == pytest.approx(np.nanpercentile(abs(expected), 98), rel=5e-3)
    assert "each gene's centre" in scaling.caption


def test_z_scores_equal_scipys():
    values = 5 * random_values(30, 12, missing=0.1) + 3
    cells, _ = drawn(dataset_of(values), row_scaling="z-score")
    np.testing.assert_allclose(cells, zscore(values, axis=1, ddof=1, nan_policy="omit"), atol=1e-6)


@pytest.mark.parametrize("centered", [False, True])
@pytest.mark.parametrize("scale", [Scale.COUNT, Scale.INTENSITY, Scale.RATIO, Scale.TPM])
def test_unlogged_genes_of_any_brightness_get_both_colours(scale, centered):
    values = 2 ** (random_values(400, 10) + np.linspace(7, 22, 400)[:, None])
    values -= centered * values.mean(axis=1, keepdims=True)
    cells, scaling = drawn(dataset_of(values, scale, centered=centered))
    for genes in (cells[:50], cells[-50:]):
        assert np.median(abs(genes)) > 0.2 * scaling.contrast
        assert 0.3 < (genes > 0).mean() < 0.7


@pytest.mark.parametrize("row_scaling", ["auto", "center", "z-score"])
def test_constant_negative_and_empty_genes_are_neutral_or_missing(row_scaling):
    values = [[0.1] * 3, [0] * 3, [-5] * 3, [7, np.nan, np.nan], [np.nan] * 3]
    cells, scaling = drawn(dataset_of(values, Scale.INTENSITY), row_scaling=row_scaling)
    np.testing.assert_array_equal(cells, np.array(values) * 0)
    assert scaling.contrast == 1


def test_contrast_is_above_zero_when_nearly_every_count_is_zero():
    values = np.zeros((500, 2))
    values[0, 0] = 8
    assert drawn(dataset_of(values, Scale.COUNT))[1].contrast == 2


def test_bins_hold_the_mean_of_their_present_cells_in_any_order():
    values, rng = random_values(103, 17, missing=0.3), np.random.default_rng(1)
    rows, columns = rng.permutation(103), rng.permutation(17)
    row_edges, column_edges = even_edges(103, 10), even_edges(17, 4)
    values[np.ix_(rows[:10], columns[:4])] = np.nan
    scaling = resolve(dataset_of(values), Colouring())
    means = average(values, scaling, rows, row_edges, columns, column_edges)
    ordered = np.ma.masked_invalid(values[np.ix_(rows, columns)])
    blocks = [np.split(band, column_edges[1:-1], axis=1) for band in np.split(ordered, row_edges[1:-1])]
    expected = [[block.mean() if block.count() else np.nan for block in band] for band in blocks]
    np.testing.assert_allclose(means, expected, atol=1e-6)
    assert np.isnan(means[0, 0])

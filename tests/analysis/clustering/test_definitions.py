import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import analysis
from analysis.clustering.neighbours import nearest
from analysis.clustering.profiles import prepare
from analysis.errors import InputError
from tests import reference
from tests.samples import random_values

PAIR = [[1, 2, 2, 7], [0, 4, 3, 1]]


@pytest.mark.parametrize(
    ("metric", "weights", "distance"),
    [
        ("uncentered", None, 0.459222),
        ("pearson", None, 1.202260),
        ("abs-pearson", None, 0.797740),
        ("spearman", None, 0.683772),
        ("kendall", None, 0.817426),
        ("mean-square", None, 10.5),
        ("euclidean", None, 42**0.5),
        ("manhattan", None, 10),
        ("uncentered", [1, 2, 3, 4], 0.469737),
        ("pearson", [1, 2, 3, 4], 1.568198),
        ("spearman", [1, 2, 3, 4], 1.316228),
        ("kendall", [1, 2, 3, 4], 1.345271),
        ("mean-square", [1, 2, 3, 4], 15.6),
    ],
)
@pytest.mark.parametrize("method", ["single", "complete", "average", "centroid"])
def test_two_rows_merge_at_their_known_distance(metric, weights, distance, method):
    tree = analysis.linkage(PAIR, metric, method, weights=weights)
    np.testing.assert_allclose(tree, [[0, 1, distance, 2]], atol=1e-6)


def test_the_five_point_single_linkage_case():
    gaps = np.zeros((5, 5))
    gaps[np.tril_indices(5, -1)] = [7, 8, 10, 11, 12, 6, 15, 3, 17, 20]
    # These distances fit no Euclidean space. So each pair gets a column that it alone shares.
    values = np.full((5, 10), np.nan)
    for column, (a, b) in enumerate(zip(*np.tril_indices(5, -1), strict=True)):
        values[a, column], values[b, column] = 0, gaps[a, b] / 10
    tree = analysis.linkage(values, "manhattan", "single", min_overlap=1)
    np.testing.assert_allclose(tree, [[1, 4, 3, 2], [2, 3, 6, 2], [0, 5, 7, 3], [6, 7, 8, 5]])


def test_a_shifted_copy_pairs_with_its_twin_once_the_means_are_off():
    small = random_values(12, 6)
    doubled = np.vstack((small, small + 4))

    def twins_paired(values, metric):
        return sum(b == a + 12 for a, b, _, size in analysis.linkage(values, metric) if size == 2)

    assert twins_paired(doubled, "uncentered") <= 2
    assert twins_paired(doubled - doubled.mean(axis=1, keepdims=True), "uncentered") == 12
    assert twins_paired(doubled, "pearson") == 12


@pytest.mark.parametrize("order", ["similar", "input"])
def test_a_chain_60000_deep_is_exact_and_keeps_its_order(order):
    gaps = 1 + np.arange(59_999) / 1000
    line = np.concatenate(([0], np.cumsum(gaps)))[:, None]
    tree = analysis.linkage(line, "euclidean", "single", order=order)
    np.testing.assert_allclose(tree[:, 2], gaps, atol=1e-6)
    np.testing.assert_array_equal(tree[:, 3], np.arange(2, 60_001))
    assert set(np.diff(hierarchy.leaves_list(tree))) in ({1}, {-1})


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward", "centroid"])
def test_60000_copies_of_one_row_merge_at_zero(method):
    tree = analysis.linkage(np.tile([1.0, 2, 4], (60_000, 1)), "pearson", method, order="similar")
    assert hierarchy.is_valid_linkage(tree)
    assert not tree[:, 2].any()


def test_the_similar_order_brings_the_most_alike_ends_together():
    values = random_values(80, 9, 0.05)
    matrix, tree = reference.distance_matrix(values, "pearson"), analysis.linkage(values, order="similar")
    leaves = [[leaf] for leaf in range(80)]
    for first, second in tree[:, :2].astype(int):
        a, b = leaves[first], leaves[second]
        assert matrix[a[-1], b[0]] == matrix[np.ix_([a[0], a[-1]], [b[0], b[-1]])].min()
        leaves.append(a + b)


def test_the_input_order_is_kept_where_the_tree_allows():
    tree = analysis.linkage(np.sort(random_values(200, 1), axis=0), "euclidean", order="input")
    np.testing.assert_array_equal(hierarchy.leaves_list(tree), np.arange(200))


def test_the_default_overlap_is_just_over_half_of_what_typical_rows_share():
    values = random_values(5, 20)
    values[:, :4] = np.nan
    assert prepare(values, "pearson").space.min_overlap == 16**2 // 40 + 1
    assert prepare(values[:, 3:7], "pearson").space.min_overlap == 3
    assert prepare(values[:, 3:7], "euclidean").space.min_overlap == 2


@pytest.mark.parametrize("metric", ["pearson", "kendall", "euclidean"])
def test_a_gene_with_two_values_is_nobodys_neighbour(metric):
    values = random_values(300, 20)
    values[7, 2:] = np.nan
    assert 7 not in nearest(values, 5, metric).ids


@pytest.mark.parametrize("metric", ["pearson", "abs-pearson", "spearman", "mean-square", "manhattan"])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_nearest_rows_are_the_references(metric, missing):
    values, rows = random_values(400, 40, missing), np.array([399, 3, 3, 120])
    matrix = reference.distance_matrix(values, metric) + np.diag(np.full(400, np.inf))
    found = nearest(values, 6, metric, rows)
    np.testing.assert_allclose(found.distances, np.sort(matrix[rows])[:, :6], atol=1e-12)
    np.testing.assert_allclose(matrix[rows[:, None], found.ids], found.distances, atol=1e-12)


def test_a_column_that_weighs_nothing_does_not_count():
    values = random_values(50, 8, 0.1)
    np.testing.assert_array_equal(
        analysis.linkage(values, weights=[0, *[1] * 7]), analysis.linkage(values[:, 1:])
    )


@pytest.mark.parametrize("factor", [1e-200, 1e200])
@pytest.mark.parametrize("metric", ["pearson", "euclidean"])
def test_extreme_magnitudes_neither_overflow_nor_vanish(metric, factor):
    values = random_values(60, 6, 0.05)
    expected = analysis.linkage(values, metric) * [1, 1, factor if metric == "euclidean" else 1, 1]
    np.testing.assert_allclose(analysis.linkage(values * factor, metric), expected, rtol=1e-9)


def test_any_array_like_is_taken_and_left_unchanged():
    values = random_values(900, 6)
    expected = hierarchy.linkage(
        squareform(reference.distance_matrix(values, "pearson"), checks=False), "average"
    )
    frozen = values.copy()
    frozen.flags.writeable = False
    for given in (values, frozen, np.asfortranarray(values), values.tolist(), np.ma.array(values)):
        reference.assert_same_tree(analysis.linkage(given), expected)
    np.testing.assert_array_equal(values, frozen)


@pytest.mark.parametrize(
    ("values", "options", "words"),
    [
        ([[1, 2], [3, 5]], {}, "at least 3 columns.*Euclidean"),
        ([[1, 2, 3]], {}, "at least 2 rows"),
        ([[1, 2, 3], [1, np.inf, 2]], {}, r"values\[1, 1\] is infinite"),
        (PAIR, {"metric": "manhattan", "method": "ward"}, "Ward linkage is not defined for manhattan"),
        (PAIR, {"metric": "cosine"}, "no metric 'cosine'.*pearson"),
        (PAIR, {"weights": [1, 1, -1, 1]}, "negative"),
        (PAIR, {"weights": [1, 1]}, "one weight for each of the 4"),
        (PAIR, {"min_overlap": 5}, "from 1 to the 4"),
    ],
)
def test_what_cannot_be_clustered_is_refused(values, options, words):
    with pytest.raises(InputError, match=words):
        analysis.linkage(values, **options)

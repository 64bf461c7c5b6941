import numpy as np
from scipy.cluster.hierarchy import dendrogram

from analysis.render.arrange import cut
from analysis.render.dendrogram import TRUNK, branches
from analysis.render.palettes import CATEGORIES
from tests.analysis.render.drawing import chain, tree_of
from tests.samples import random_values


def test_branches_lie_where_scipy_draws_them():
    tree = tree_of(random_values(40, 5))
    theirs = dendrogram(tree.linkage_matrix(), no_plot=True)
    expected = np.column_stack(
        (np.array(theirs["icoord"])[:, [0, 3]] / 10, np.array(theirs["dcoord"])[:, [0, 3, 1]])
    )
    ours = branches(tree, tree.order, None)
    found = np.column_stack((ours.places, np.column_stack((ours.feet, ours.heights)) * tree.heights[-1]))
    np.testing.assert_allclose(found, expected[np.argsort(expected[:, -1])])


def test_a_selection_has_the_tree_that_joins_its_own_leaves():
    found = branches(chain(10), np.array([3, 4, 5]), None)
    assert (found.places.tolist(), found.heights.tolist()) == ([[0.5, 1.5], [1, 2.5]], [0.8, 1])


def test_strokes_cover_exactly_the_pixels_of_the_branches():
    tree = tree_of(random_values(300, 5))
    found = branches(tree, tree.order, None)
    expected, painted = np.zeros((2, 50, 21), bool)
    along, feet, tops = (found.places / 6).astype(int), np.rint(found.feet * 20), np.rint(found.heights * 20)
    for places, (first, second), top in zip(along, feet.astype(int), tops.astype(int), strict=True):
        expected[places[0], first : top + 1] = expected[places[1], second : top + 1] = True
        expected[places[0] : places[1] + 1, top] = True
    [(_, strokes)] = found.strokes(slice(0, 300), 50, 20)
    for start, low, end, high in strokes.astype(int):
        painted[start : end + 1, low : high + 1] = True
    np.testing.assert_array_equal(painted, expected)


def test_a_deep_chain_takes_no_more_strokes_than_pixels_allow():
    tree = chain(60_000)
    strokes = dict(branches(tree, tree.order, cut(tree, 2)).strokes(slice(0, 60_000), 500, 100))
    assert set(strokes) == {*CATEGORIES[:2], TRUNK}
    assert sum(map(len, strokes.values())) < 1_000

from itertools import product

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import analysis
from analysis.clustering import optimal
from analysis.tree import Tree
from tests import reference
from tests.samples import random_values


def cost(order, matrix):
    return matrix[order[:-1], order[1:]].sum()


@pytest.mark.parametrize("seed", range(12))
def test_no_flips_give_a_cheaper_order(seed):
    values = random_values(2 + seed % 9, 6, 0.05, seed)
    metric, method = ("pearson", "euclidean")[seed % 2], ("average", "single", "centroid")[seed % 3]
    matrix, found = (
        reference.distance_matrix(values, metric),
        analysis.linkage(values, metric, method, order="optimal"),
    )
    tree = Tree(found[:, :2].astype(int), found[:, 2], False)
    every_order = (tree.flipped(np.flatnonzero(flips)).order for flips in product((0, 1), repeat=len(found)))
    assert cost(tree.order, matrix) == pytest.approx(min(cost(order, matrix) for order in every_order))


def test_the_order_costs_no_more_than_scipys_and_leaves_the_tree_alone(monkeypatch):
    monkeypatch.setattr(optimal, "_WORTH_SHARING", 1000)
    values = random_values(450, 8)
    matrix, plain = reference.distance_matrix(values, "pearson"), analysis.linkage(values)
    ours = analysis.linkage(values, order="optimal")
    theirs = hierarchy.optimal_leaf_ordering(plain, squareform(matrix, checks=False))
    assert cost(hierarchy.leaves_list(ours), matrix) <= cost(hierarchy.leaves_list(theirs), matrix) + 1e-9
    np.testing.assert_array_equal(np.sort(ours[:, :2]), plain[:, :2])

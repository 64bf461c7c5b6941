import numpy as np
import pytest
from scipy.cluster import hierarchy

import analysis
from tests import reference
from tests.r import run_r
from tests.samples import random_values


@pytest.mark.r
@pytest.mark.parametrize(("metric", "missing"), [("pearson", 0), ("euclidean", 0.1), ("manhattan", 0)])
def test_divisive_trees_equal_dianas(metric, missing):
    values = random_values(400, 10, missing) * np.random.default_rng(1).lognormal(0, 1, (400, 1))
    script = "give(out = as.matrix(cophenetic(as.hclust(cluster::diana(as.dist(gaps))))))"
    theirs = run_r(script, gaps=reference.distance_matrix(values, metric))["out"]
    ours = hierarchy.cophenet(analysis.linkage(values, metric, "divisive"))
    np.testing.assert_allclose(ours, theirs[np.triu_indices(400, 1)], atol=1e-9)


def test_five_points_on_a_line_split_at_their_diameters():
    tree = analysis.linkage([[0], [2], [6], [10], [9.5]], "euclidean", "divisive")
    np.testing.assert_allclose(tree, [[3, 4, 0.5, 2], [0, 1, 2, 2], [2, 5, 4, 3], [6, 7, 10, 5]])


@pytest.mark.parametrize("seed", range(10))
def test_every_height_is_its_clusters_diameter_whatever_the_ties(seed):
    rng = np.random.default_rng(seed)
    values = rng.poisson(0.7, (rng.integers(2, 90), 5)).astype(float)
    matrix, members = reference.distance_matrix(values, "pearson"), [[leaf] for leaf in range(len(values))]
    for a, b, height, _ in analysis.linkage(values, "pearson", "divisive"):
        members.append(members[int(a)] + members[int(b)])
        assert height == pytest.approx(matrix[np.ix_(members[-1], members[-1])].max(), abs=1e-9)
    assert sorted(members[-1]) == list(range(len(values)))

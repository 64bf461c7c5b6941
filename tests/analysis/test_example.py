from collections import Counter

import numpy as np
from numpy.testing import assert_array_equal
from scipy.cluster.hierarchy import fcluster

import analysis
from analysis.example import example_dataset


def test_the_example_is_always_the_same_and_says_that_it_is_simulated():
    dataset = example_dataset()
    assert_array_equal(dataset.values, example_dataset().values)
    assert dataset.shape == (2000, 36)
    assert 0 < np.isnan(dataset.values).mean() < 0.01
    assert all("simulated" in text for text in dataset.genes.annotations["Description"])


def test_clustering_the_example_finds_its_modules():
    dataset = example_dataset()
    clusters = fcluster(analysis.linkage(dataset.values), 0.25, "distance")
    roles = np.array(dataset.genes.annotations["Description"])
    largest = [roles[clusters == cluster] for cluster, _ in Counter(clusters).most_common(8)]
    leading = [Counter(members).most_common(1)[0] for members in largest]
    assert len({role for role, count in leading if count > 100}) == 8

import numpy as np
import pytest
from minisom import MiniSom
from scipy.spatial.distance import cdist, pdist

import analysis
from analysis.compute import threads
from analysis.partitions.find import partition
from analysis.partitions.options import Som
from tests.analysis.partitions.planted import planted, same_groups, squares_to, z_scores
from tests.samples import random_values

SCHEDULES = pytest.mark.parametrize("schedule", ["pumadb", "genecluster"])


@SCHEDULES
def test_a_line_of_nodes_orders_itself_along_a_line_of_points(schedule):
    values = np.linspace(0, 10, 300)[:, None] + random_values(300, 4, 0.05) / 10
    found = partition(values, Som(grid="6x1", metric="euclidean", schedule=schedule))
    assert abs(np.sign(np.diff(found.centres[:, 0])).sum()) == 5
    assert np.bincount(found.labels).min() > 25


@SCHEDULES
def test_each_row_belongs_to_its_closest_node(schedule):
    values, weights = random_values(400, 10, 0.1), np.arange(10) % 3 + 1.0
    found = partition(values, Som(grid="3x2", schedule=schedule, steps=5000), weights)
    assert (
        found.labels == squares_to(z_scores(values, weights), found.centres, weights).argmin(axis=1)
    ).all()


def test_few_rows_of_many_columns_get_nodes_at_their_groups_means():
    values, groups = planted(2, 400)
    found = partition(values, Som(grid="2x1", metric="euclidean"))
    assert same_groups(found.labels, groups)
    np.testing.assert_allclose(found.centres[0], values[found.labels == 0].mean(axis=0), atol=0.15)


def test_the_seed_decides_and_the_threads_do_not():
    values, maps = random_values(60, 300), []
    for count, seed in ((1, 1), (3, 1), (3, 2)):
        with threads(count):
            maps.append(partition(values, Som(grid="3x3", seed=seed, steps=3000)).centres)
    assert (maps[0] == maps[1]).all() and (maps[0] != maps[2]).any()


@pytest.fixture(scope="module")
def spellman(real_data):
    return analysis.read(real_data / "matrices/spellman_6178x77.txt").values


@pytest.mark.real_data
@SCHEDULES
def test_on_spellman_neighbours_are_more_alike_than_distant_partitions(spellman, schedule):
    found = partition(spellman, Som(grid="5x5", schedule=schedule))
    apart, unlike = pdist(np.column_stack(np.divmod(np.arange(25), 5))), pdist(found.centres, "correlation")
    assert unlike[apart == 1].mean() < 0.7 * unlike[apart >= 3].mean()


@pytest.mark.real_data
def test_on_spellman_the_quantisation_error_is_within_two_percent_of_minisoms_best(spellman):
    values, theirs = z_scores(np.nan_to_num(spellman[(~np.isnan(spellman)).sum(axis=1) > 60])), []
    # MiniSom does best with a narrow neighbourhood and a rate that falls to nothing.
    for sigma, rate in ((0.3, 0.05), (1, 0.1)):
        som = MiniSom(5, 5, 77, sigma, rate, "linear_decay_to_zero", random_seed=0)
        som.train_random(values, 100_000)
        theirs.append(som.quantization_error(values))
    for schedule in ("pumadb", "genecluster"):
        nodes = partition(values, Som(grid="5x5", schedule=schedule)).centres
        assert cdist(values, nodes).min(axis=1).mean() <= 1.02 * min(theirs)

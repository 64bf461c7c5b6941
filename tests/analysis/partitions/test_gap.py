import numpy as np
import pytest

from analysis.partitions.find import partition
from analysis.partitions.gap import GapCurve, gap_curve
from analysis.partitions.options import Grid, KMeans, Som
from tests.analysis.partitions.planted import planted, same_groups
from tests.r import run_r

# The metric, the number of columns and the share of missing cells.
CASES = [
    ("euclidean", 2, 0),
    ("euclidean", 10, 0),
    ("pearson", 20, 0),
    ("pearson", 40, 0.05),
    ("euclidean", 80, 0),
]


@pytest.mark.parametrize("k", range(1, 11))
def test_planted_groups_are_found_in_nine_runs_of_ten(k):
    hits = 0
    for seed, (metric, columns, missing) in enumerate(CASES * 2):
        values, groups = planted(k, columns, 100 * k + seed, missing)
        found = partition(values, KMeans(metric=metric, seed=seed, references=10))
        hits += found.gap.best == k and same_groups(found.labels, groups)
    assert hits >= 9


def test_the_choice_is_the_smallest_k_within_an_error_of_the_highest_gap():
    curve = GapCurve(np.array([1.0, 0.9, 1.95, 2.0, 1.9]), np.array([0.3, 0.3, 0.01, 0.1, 0.1]))
    assert (curve.best, curve.rising) == (3, False)
    assert GapCurve(np.array([1.0, 2.0]), np.array([0.1, 0.1])).rising


@pytest.mark.r
def test_the_curve_is_that_of_clusgap():
    values, _ = planted(4, 6)
    script = """set.seed(1)
    gap <- cluster::clusGap(x, kmeans, 7, B = 60, d.power = 2, nstart = 10, iter.max = 50)$Tab
    give(gaps = gap[, "gap"], errors = gap[, "SE.sim"])"""
    theirs, ours = run_r(script, x=values), gap_curve(values, 7, 60, 1)
    assert (np.abs(ours.gaps - theirs["gaps"]) < theirs["errors"]).all()
    np.testing.assert_allclose(ours.errors, theirs["errors"], rtol=0.4)


def test_a_map_gets_the_smallest_compact_grid_that_holds_the_groups():
    assert partition(planted(6)[0], Som(steps=2000)).grid == Grid(3, 2)
    grids = [str(Grid.holding(count)) for count in (1, 2, 3, 4, 5, 7, 10, 13, 20)]
    assert grids == ["1x1", "2x1", "3x1", "2x2", "3x2", "4x2", "5x2", "5x3", "5x4"]

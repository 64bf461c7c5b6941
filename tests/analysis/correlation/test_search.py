from dataclasses import replace

import numpy as np
import pytest

import analysis
from analysis.correlation.everyone import all_neighbours
from analysis.correlation.options import Neighbourhood, Search
from analysis.correlation.search import Searcher
from analysis.correlation.typed import parse_profile
from analysis.dataset import Axis
from analysis.errors import InputError
from tests import reference
from tests.analysis.running import run, table
from tests.samples import dataset_of, random_values

HISTONES = {"YBR009C", "YBL002W", "YBL003C", "YDR224C", "YDR225W", "YNL030W", "YNL031C"}


def search(dataset, **asked):
    return Searcher(dataset).search(Search.parse(asked))


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("direction", ["positive", "negative", "both"])
@pytest.mark.parametrize("metric", ["pearson", "uncentered", "spearman", "kendall"])
def test_one_gene_and_all_genes_agree_with_the_plain_weighted_correlations(metric, direction, missing):
    values, weights = random_values(60, 12, missing), np.arange(12) % 3 + 1
    dataset = dataset_of(values, arrays=Axis.of(list("abcdefghijkl"), weights=weights * 1.0))
    asked = {"metric": metric, "direction": direction, "threshold": 0.45001, "limit": 4}
    r = 1 - reference.distance_matrix(values, metric, weights) - np.eye(60)
    strength = {"positive": r, "negative": -r, "both": abs(r)}[direction]
    everyone = all_neighbours(dataset, Neighbourhood(**asked))
    for gene in range(0, 60, 3):
        best = np.sort(strength[gene][strength[gene] > 0.45001])[::-1][:4]
        one, kept = search(dataset, gene=f"g{gene}", **asked), everyone.rows[gene] >= 0
        for rows, found in ((one.rows, one.r), (everyone.rows[gene, kept], everyone.r[gene, kept])):
            np.testing.assert_allclose(strength[gene, rows], best)
            np.testing.assert_allclose(found, r[gene, rows])
        assert one.shared.tolist() == (~np.isnan(values[one.rows] + values[gene])).sum(axis=1).tolist()


def test_an_abs_metric_looks_both_ways_and_a_negative_threshold_means_what_was_meant():
    dataset = dataset_of(random_values(200, 6))
    assert (
        search(dataset, gene="g0", metric="abs-pearson").r == search(dataset, gene="g0", direction="both").r
    ).all()
    assert search(dataset, gene="g0", direction="negative", threshold=-0.8).r.max() < -0.8


def test_a_profile_may_leave_out_most_arrays():
    values = random_values(300, 20)
    found = search(dataset_of(values), profile=[*(5 * values[9, :6] + 1), *[None] * 14])
    assert (found.rows[0], found.shared[0]) == (9, 6) and found.r[0] == pytest.approx(1)


@pytest.mark.parametrize("direction", ["positive", "negative", "both"])
def test_other_rows_of_the_same_gene_are_not_its_neighbours_but_rows_without_an_id_are(direction):
    x = random_values(1, 8)[0]
    dataset = dataset_of([x, x, -x, x, -x, x], genes=Axis.of(["a", "a", "a", "", "", ""]))
    expected = {"positive": [3, 5], "negative": [4], "both": [3, 4, 5]}[direction]
    assert sorted(search(dataset, gene="A", direction=direction).rows) == expected
    everyone = all_neighbours(dataset, Neighbourhood(direction=direction)).rows
    assert (
        sorted(everyone[0][everyone[0] >= 0]) == expected
        and (4 if direction == "negative" else 5) in everyone[3]
    )


def test_no_threshold_lets_in_genes_that_cannot_be_compared():
    values = random_values(6, 8)
    values[1], values[2, 2:] = 4, np.nan
    assert sorted(search(dataset_of(values), gene="g0", threshold=-1).rows) == [3, 4, 5]
    assert set(all_neighbours(dataset_of(values), Neighbourhood(threshold=-1)).rows.ravel()) == {
        -1,
        0,
        3,
        4,
        5,
    }


@pytest.mark.parametrize(
    ("asked", "complaint"),
    [
        ({"gene": "nothing"}, "No gene has the id or name 'nothing'"),
        ({"gene": "g1"}, "g1 does not vary"),
        ({"gene": "g2"}, "g2 has values in only 2 arrays"),
        ({"profile": "1 2 3"}, "has 3 values, but there are 4 arrays"),
        ({"profile": "1,2,x,4"}, "has 'x' as value 3"),
        ({"profile": "1,2,inf,4"}, "has 'inf' as value 3"),
        ({"profile": "1,2,3,4", "gene": "g0"}, "not both"),
        ({}, "Give a gene or a profile"),
    ],
)
def test_what_cannot_be_searched_for_is_refused(asked, complaint):
    with pytest.raises(InputError, match=complaint):
        search(dataset_of([[1, 2, 3, 5], [2, 2, 2, 2], [1, 2, np.nan, np.nan]]), **asked)


@pytest.mark.parametrize(
    "text",
    ["0.5,,-1", "0.5, NA, −1", "0,5; ;-1", "0,5\t\t-1\r\n", "[0.5 nan -1]", "0,5 NA -1,0", "0.5\nNA\n-1\n"],
)
def test_a_profile_reads_the_same_however_it_was_typed(text):
    np.testing.assert_array_equal(parse_profile(text, 3, "arrays"), [0.5, np.nan, -1])


def test_the_files_list_neighbours_best_first(tmp_path):
    values = [[1, 2, 3, 4], [2, 4, 6, 9], [4, 3, 2, 1], [1, 2, 4, 4]]
    run("correlate", dataset_of(values, genes=Axis.of(["a", "=b", "c", "d"])), tmp_path / "out", gene="a")
    lines = (tmp_path / "out/x.stdCor").read_text().splitlines()
    assert (lines[0], lines[2], len(lines)) == ("a\t'=b\t0.994377\td\t0.946729", "c", 4)
    assert table(tmp_path / "out/correlated.tsv").rows() == [("'=b", 0.994377, 4), ("d", 0.946729, 4)]


def test_a_search_that_finds_nothing_names_the_nearest_gene(tmp_path):
    record = run(
        "correlate", dataset_of([[1, 2, 3, 4], [1, 3, 2, 2]]), tmp_path / "out", gene="g0", all_genes=False
    )
    assert record.notes == ["No gene passes the threshold. The nearest is g1, with r = 0.316."]
    assert table(tmp_path / "out/correlated.tsv").is_empty()


@pytest.fixture(scope="module")
def spellman(real_data):
    return analysis.read(real_data / "matrices/spellman_6178x77.txt")


@pytest.mark.real_data
def test_in_spellman_a_core_histone_finds_the_other_seven(spellman):
    assert set(spellman.genes.take(search(spellman, gene="YBR010W").rows[:7]).ids) == HISTONES


@pytest.mark.real_data
def test_in_spellman_half_empty_genes_are_no_hubs_and_planted_sparse_ones_nobodys_neighbours(spellman):
    values = spellman.values.copy()
    values[:2] = np.nan
    values[0, 10], values[1, [10, 30]] = 1, [1, 2]
    rows = all_neighbours(replace(spellman, values=values), Neighbourhood(threshold=0)).rows
    assert not np.isin(rows, [0, 1]).any() and (rows[:2] < 0).all()
    half_empty = np.isnan(spellman.values).mean(axis=1) > 0.5
    lax = all_neighbours(spellman, Neighbourhood(threshold=0, limit=1, min_overlap=10)).rows
    usual, with_lax_overlap = (half_empty[best[best >= 0]].sum() for best in (rows[:, 0], lax[:, 0]))
    # On average a gene is the best neighbour of one other.
    assert usual < 2 * half_empty.sum() and with_lax_overlap > 20 * half_empty.sum()

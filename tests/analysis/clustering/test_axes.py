import re
from dataclasses import replace

import numpy as np
import pytest

import analysis
from analysis.clustering.axes import check_axes, cluster_axes
from analysis.clustering.options import Clustering
from analysis.errors import InputError
from tests import reference
from tests.samples import dataset_of, random_values

HISTONES = ["YBR009C", "YBR010W", "YBL002W", "YBL003C", "YDR224C", "YDR225W", "YNL030W", "YNL031C"]


def clustered(dataset, **options):
    return cluster_axes(dataset, Clustering(**options), lambda stage, done: None)


def test_each_axis_is_weighed_by_the_others_weights():
    dataset, rng = dataset_of(random_values(30, 12, 0.05)), np.random.default_rng(0)
    by_gene, by_array = rng.integers(1, 5, 30), rng.integers(1, 5, 12)
    genes, arrays = (
        replace(dataset.genes, weights=1.0 * by_gene),
        replace(dataset.arrays, weights=1.0 * by_array),
    )
    heatmap, _ = clustered(replace(dataset, genes=genes, arrays=arrays))
    for tree, values, repeats in (
        (heatmap.gene_tree, dataset.values, by_array),
        (heatmap.array_tree, dataset.values.T, by_gene),
    ):
        expected = reference.scipy_tree(
            reference.distance_matrix(values, "pearson", repeats), "pearson", "average"
        )
        np.testing.assert_allclose(tree.heights, expected[:, 2])


def test_the_notes_count_the_genes_that_could_not_be_compared():
    values = random_values(40, 10)
    values[0, 1:], values[1:3], values[3, :4], values[4, 7:] = np.nan, 2.5, np.nan, np.nan
    _, notes = clustered(dataset_of(values), arrays="none")
    assert [note.rpartition(": ")[2] for note in notes] == ["1 of 40.", "2 of 40.", "1 of 40."]
    assert "fewer than 6 arrays" in notes[0]
    assert "no variance" in notes[1]


def test_an_axis_with_one_entry_or_no_metric_has_no_tree():
    heatmap, notes = clustered(dataset_of(random_values(1, 5)), arrays="none")
    assert (heatmap.gene_tree, heatmap.array_tree, notes) == (None, None, [])


def test_a_refusal_names_the_axis():
    with pytest.raises(InputError, match=r"arrays cannot be clustered.*at least 3 genes, not 2.*Euclidean"):
        check_axes(dataset_of(random_values(2, 5)), Clustering())


def test_a_tree_too_large_for_the_machine_is_refused_with_a_size_that_fits(monkeypatch):
    monkeypatch.setenv("CONCOLOR_MEMORY_BYTES", str(10**9))
    dataset = dataset_of(random_values(15_000, 10, 0.03))
    with pytest.raises(InputError, match=r"needs about 2\.1 GB.*allows 1\.0 GB") as refusal:
        check_axes(dataset, Clustering())
    most = int(re.search(r"top:n=(\d+)", str(refusal.value))[1])
    check_axes(dataset.take_genes(np.arange(most)), Clustering())
    with pytest.raises(InputError):
        check_axes(dataset.take_genes(np.arange(most + 1)), Clustering())


@pytest.mark.real_data
def test_spellmans_core_histones_share_a_small_branch(real_data):
    dataset = analysis.read(real_data / "matrices/spellman_6178x77.txt")
    tree = clustered(dataset, arrays="none")[0].gene_tree
    places = tree.starts[[dataset.genes.ids.index(gene) for gene in HISTONES]]
    holds_all = (tree.starts <= places.min()) & (tree.starts + tree.sizes > places.max())
    assert tree.sizes[holds_all].min() <= 12


@pytest.mark.real_data
@pytest.mark.parametrize("file", ["matrices/spellman_6178x77.txt", "counts/pasilla_gene_counts.tsv"])
def test_real_rows_merge_closest_pairs(real_data, file, any_route):
    values = analysis.read(real_data / file).values[:500]
    matrix = reference.distance_matrix(values, "pearson")
    reference.assert_merges_closest_pairs(analysis.linkage(values), matrix, "pearson", "average")

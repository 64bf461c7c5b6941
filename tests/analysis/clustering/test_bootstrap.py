import numpy as np
import polars as pl

from analysis.clustering.bootstrap import branch_support, cluster_support, redrawn_trees
from analysis.clustering.hierarchy import build_tree
from analysis.clustering.profiles import prepare
from analysis.methods import METHODS
from analysis.methods.runner import Loaded, Origin, run_method
from analysis.selection import Recipe
from analysis.store import load_heatmap
from tests.samples import dataset_of, random_values


def branches(tree):
    return [
        frozenset(tree.order[start : start + size])
        for start, size in zip(tree.starts, tree.sizes, strict=True)
    ]


def test_support_equals_a_count_over_sets():
    values = random_values(25, 9, 0.05)
    tree = build_tree(prepare(values, "pearson"), "average", "similar")
    others = list(redrawn_trees(values, np.ones(9), "pearson", "average", 12, seed=4))
    ours, theirs = branches(tree)[25:], [branches(other) for other in others]
    exact = [np.mean([branch in each for each in theirs]) for branch in ours]
    overlap = [np.mean([max(len(b & c) / len(b | c) for c in each) for each in theirs]) for b in ours]
    np.testing.assert_allclose(branch_support(tree, others), exact)
    np.testing.assert_allclose(cluster_support(tree, others)[:-1], overlap[:-1])
    assert 0 < np.mean(exact) < 0.9


def test_planted_groups_hold_and_noise_within_them_does_not(tmp_path):
    pattern = np.kron([[2, -2], [-2, 2]], np.ones((60, 8)))
    method, inputs = (
        METHODS["cluster"],
        {"matrix": Loaded(dataset_of(pattern + random_values(120, 16)), Origin(files=[]))},
    )
    for name in ("first", "again"):
        record = run_method(
            method, method.params(bootstrap=20, seed=7), inputs, Recipe(), "x", tmp_path / name
        )
    assert record.seed == 7
    assert (tmp_path / "first/support.tsv").read_bytes() == (tmp_path / "again/support.tsv").read_bytes()
    heatmap = load_heatmap(tmp_path / "first/view")
    for tree in (heatmap.gene_tree, heatmap.array_tree):
        assert (tree.support[tree.children[-1] - tree.leaf_count] == 1).all()
        assert np.nanmedian(tree.support) < 0.7
    table = pl.read_csv(tmp_path / "first/support.tsv", separator="\t").filter(tree="arrays")
    np.testing.assert_allclose(table["support"], heatmap.array_tree.support)

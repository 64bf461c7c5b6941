import numpy as np
import pytest
from scipy.stats import hypergeom

import analysis
from analysis.annotation.matching import match
from analysis.annotation.naming import SMALLEST_BRANCH, name_branches, name_partitions
from analysis.annotation.warmup import warm_up
from analysis.tree import Tree


def tree_of(values, method="average"):
    merges = analysis.linkage(values, "euclidean" if values.shape[1] == 1 else "pearson", method)
    return Tree(merges[:, :2].astype(np.int64), merges[:, 2], False)


@pytest.fixture
def terms(reference):
    sets = {"broad": range(80), "fine": range(20), "apart": range(150, 180), "all": range(300)}
    return reference(
        "".join(f"{n}\tna\t" + "\t".join(f"g{i}" for i in s) + "\n" for n, s in sets.items())
    ).annotations


@pytest.mark.parametrize("linkage", ["average", "single"])
def test_each_name_counts_its_branchs_distinct_genes_and_is_corrected_for_all_branches(terms, linkage):
    rng = np.random.default_rng(1)
    numbers = np.concatenate((np.arange(320), rng.integers(0, 300, 200)))  # some unknown, many repeated
    genes, tree = (
        match([f"g{i}" for i in numbers], terms.genes),
        tree_of(rng.normal(numbers, 2)[:, None], linkage),
    )
    names = name_branches(tree, genes, terms)
    assert {name.name for name in names} == {"broad", "fine", "apart"}
    for name in names:
        node, term = tree.leaf_count + name.group, terms.ids.index(name.term)
        inside = np.setdiff1d(genes[tree.order][tree.starts[node] :][: tree.sizes[node]], [-1])
        assert (name.genes, name.hits) == (len(inside), terms.counts(inside)[term])
        tests = 3 * np.count_nonzero(tree.sizes >= SMALLEST_BRANCH)
        assert name.p == pytest.approx(
            tests * hypergeom.sf(name.hits - 1, 300, name.term_size, name.genes), rel=1e-8, abs=0
        )


def test_only_partitions_that_stand_out_are_named(terms):
    genes = match([f"g{i}" for i in range(300)], terms.genes)
    names = name_partitions([np.arange(0, 300, 7), np.arange(0), np.arange(145, 175)], genes, terms)
    assert [(name.group, name.name, name.hits) for name in names] == [(2, "apart", 25)]


def test_a_root_of_go_names_nothing(reference):
    sets = {"GO:0008150": range(20), "GO:0000001": range(15), "GO:0000002": range(99)}
    lines = [f"g{gene}\t{term}" for term, genes in sets.items() for gene in genes]
    terms = reference("\n".join(["Gene\tGO", *lines])).annotations
    genes = match([f"g{i}" for i in range(99)], terms.genes)
    assert [name.term for name in name_partitions([np.arange(20)], genes, terms)] == ["GO:0000001"]


def test_a_tree_of_unknown_genes_has_no_names(terms):
    warm_up()
    assert name_branches(tree_of(np.arange(20.0)[:, None] ** 2), np.full(20, -1), terms) == []


@pytest.mark.real_data
def test_gaschs_tree_names_its_ribosome_branch_and_none_when_shuffled(real_data, yeast_go):
    gasch = analysis.read(real_data / "matrices/gasch2000_6152x173.tsv.gz")
    tree, genes = tree_of(gasch.values), match(gasch.genes.ids, yeast_go.genes)
    names = {name.name: name for name in reversed(name_branches(tree, genes, yeast_go))}
    assert names["cytoplasmic translation"].hits > 100
    assert names["cytosolic ribosome"].hits > 50
    assert names["ribosome biogenesis"].hits > 200
    for seed in range(5):
        assert name_branches(tree, np.random.default_rng(seed).permutation(genes), yeast_go) == []

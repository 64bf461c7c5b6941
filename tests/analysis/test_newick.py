from io import StringIO

import numpy as np
import pytest
from Bio import Phylo
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

from analysis.newick import newick
from analysis.tree import Tree
from tests.analysis.render.drawing import chain, tree_of
from tests.samples import random_values


def test_biopython_reads_back_the_names_order_and_heights():
    names = ["YBR010W", "1007_s_at", "5' UTR", "a,b:(c);", "[α]", "007", "two words"]
    tree = tree_of(random_values(7, 4))
    read = Phylo.read(StringIO(newick(tree, names)), "newick")
    assert [leaf.name for leaf in read.get_terminals()] == [names[i] for i in tree.order]
    distances = [[read.distance(a, b) for b in names] for a in names]
    assert distances == pytest.approx(2 * squareform(cophenet(tree.linkage_matrix())))


def test_an_inversion_gives_no_negative_length():
    tree = Tree(chain(3).children, np.array([2.0, 1.0]), correlation=False)
    assert newick(tree, ["a", "b", "c\nd"]) == "((a:2,b:2):0,'c d':2);\n"


def test_bootstrap_support_labels_the_branches_that_have_it():
    tree = Tree(chain(3).children, np.array([1.0, 2.0]), False, np.array([0.87, np.nan]))
    read = Phylo.read(StringIO(newick(tree, ["a", "b", "c"])), "newick")
    assert [branch.confidence for branch in read.get_nonterminals()] == [None, 87]


def test_a_deep_chain_is_written():
    assert newick(chain(60_000), ["g"] * 60_000).startswith("(" * 59_999 + "g:1,g:1):1,g:2)")

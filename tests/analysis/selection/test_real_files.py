import csv

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree

import analysis
from analysis.selection import proposed_recipe
from analysis.selection.apply import apply_recipe
from tests.analysis.selection.test_counts import check_against_edger

pytestmark = pytest.mark.real_data


def test_the_proposed_recipe_parts_b_cell_from_t_cell_leukaemias(real_data):
    dataset = analysis.read(real_data / "matrices/ALL_12625x128.tsv.gz")
    with (real_data / "matrices/ALL_12625x128.samples.tsv").open() as sheet:
        header, *rows = csv.reader(sheet, delimiter="\t")
    is_t_cell = {row[0]: row[header.index("BT")].startswith("T") for row in rows}
    selected = apply_recipe(dataset, proposed_recipe(dataset)).dataset
    branches = cut_tree(analysis.linkage(np.ascontiguousarray(selected.values.T)), 2)[:, 0]
    pairs = {(branch, is_t_cell[name]) for branch, name in zip(branches, selected.arrays.ids, strict=True)}
    assert pairs in ({(0, False), (1, True)}, {(0, True), (1, False)})


@pytest.mark.r
@pytest.mark.parametrize("name", ["airway_counts_writecsv.csv", "pasilla_gene_counts.tsv"])
def test_real_counts_agree_with_edger(real_data, name):
    check_against_edger(analysis.read(real_data / "counts" / name).values, 10)

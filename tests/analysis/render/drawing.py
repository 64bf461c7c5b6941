"""Heatmaps to draw, and ways to read a drawing back."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from analysis.dataset import Axis
from analysis.heatmap import Heatmap
from analysis.tree import Tree
from tests.samples import dataset_of, random_values


def tree_of(values):
    merges = linkage(np.nan_to_num(values), "average")
    return Tree(merges[:, :2].astype(np.int64), merges[:, 2], correlation=False)


def chain(leaves):
    """Each merge adds one leaf, so the tree is as deep as can be."""
    firsts = np.r_[0, np.arange(leaves, 2 * leaves - 2)]
    return Tree(np.column_stack((firsts, np.arange(1, leaves))), np.arange(1.0, leaves), correlation=False)


def heatmap_of(genes, arrays, name="{}"):
    values = 2 * random_values(genes, arrays, missing=0.05)
    gene_axis = Axis.of([name.format(f"g{i}") for i in range(genes)])
    annotations = {"dose": [str(j) for j in range(arrays)], "sex": ["FM"[j % 2] for j in range(arrays)]}
    array_axis = Axis.of([name.format(f"a{j}") for j in range(arrays)], annotations=annotations)
    trees = (
        None if len(v) < 2 else tree_of(v) if len(v) < 500 else chain(len(v)) for v in (values, values.T)
    )
    return Heatmap(dataset_of(values, genes=gene_axis, arrays=array_axis), *trees)

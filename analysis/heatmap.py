"""A dataset with the trees that order it: what TreeView files hold, and what the viewer and figures draw."""

from dataclasses import dataclass

import numpy as np

from analysis.dataset import Dataset, Positions
from analysis.tree import Tree


@dataclass(frozen=True, eq=False)
class Heatmap:
    dataset: Dataset  # in file order; a tree's leaves are positions in it
    gene_tree: Tree | None = None
    array_tree: Tree | None = None

    @property
    def gene_order(self) -> Positions:
        return self.gene_tree.order if self.gene_tree else np.arange(len(self.dataset.genes))

    @property
    def array_order(self) -> Positions:
        return self.array_tree.order if self.array_tree else np.arange(len(self.dataset.arrays))

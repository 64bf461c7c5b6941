"""The part of a heatmap that a view shows, with the tree that joins just that part."""

from dataclasses import replace

import numpy as np

from analysis.dataset import Positions
from analysis.render.tiles import Side, Tiles
from analysis.render.view import AxisView
from analysis.tree import Tree


def shown_part(tiles: Tiles, side: Side, view: AxisView) -> tuple[Positions, Tree | None]:
    """The entries in file order, and their tree as flipped; its leaves are places among those entries."""
    entries = np.sort(tiles.arranged(side, view).shown)
    tree = tiles.arranged(side, AxisView.parse({"flips": view.flips})).tree
    return entries, pruned(tree, entries) if tree and len(entries) > 1 else None


def pruned(tree: Tree, leaves: Positions) -> Tree:
    renumbered = np.full(tree.leaf_count, -1)
    renumbered[leaves] = np.arange(len(leaves))
    nodes = renumbered.tolist()  # what each old node becomes; −1 if none of its leaves is kept
    children, merges = [], []
    for merge, (first, second) in enumerate(tree.children.tolist()):
        if nodes[first] >= 0 and nodes[second] >= 0:
            children.append((nodes[first], nodes[second]))
            merges.append(merge)
            nodes.append(len(leaves) + len(merges) - 1)
        else:
            nodes.append(max(nodes[first], nodes[second]))
    found = Tree(np.array(children), tree.levelled_heights[merges], tree.correlation)
    if tree.support is None:
        return found
    # A branch that lost leaves is no longer the one that was scored.
    whole = found.sizes[len(leaves) :] == tree.sizes[tree.leaf_count :][merges]
    return replace(found, support=np.where(whole, tree.support[merges], np.nan))

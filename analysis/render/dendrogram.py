"""A tree as strokes. Those that share a pixel are joined, so a drawing is never larger than its page."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.dataset import Floats, Positions
from analysis.render.palettes import CATEGORIES, as_rgb
from analysis.tree import Tree

TRUNK = "#333333"  # whatever lies above the cut
_COLOURS = [*CATEGORIES, TRUNK]
_PALE = [f"#{bytes(rgb).hex()}" for rgb in 255 - (255 - as_rgb(_COLOURS)) // 4]


@dataclass(frozen=True, eq=False)
class Branches:
    """A row a merge. Places count the shown leaves, from 0.5; heights run from 0 to 1 at the root."""

    places: Floats  # of the two children
    feet: Floats  # their heights
    heights: Floats
    colours: Positions  # of the stems to the two children, and of the bar between them
    sizes: Floats  # how many leaves lie under each of those three

    def strokes(
        self, part: slice, length: float, depth: float, twig: float = 0
    ) -> Iterator[tuple[str, Floats]]:
        """For each colour, rows of (place, height, place, height) over the leaves in `part`.

        They are whole numbers, on a grid `length` pixels along the leaves and `depth` pixels high.
        Branches of fewer than `twig` leaves are pale, so that the boughs show where leaves run together.
        """
        near = (self.places[:, 1] >= part.start) & (self.places[:, 0] <= part.stop)
        places, colours = self.places[near], self.colours[near]
        colours = colours + len(_COLOURS) * (self.sizes[near] < twig)
        inside = (places >= part.start) & (places <= part.stop)
        along = np.clip((places - part.start) * length / (part.stop - part.start), 0, length - 1).astype(int)
        feet = np.rint(self.feet[near] * depth).astype(int)
        tops = np.rint(self.heights[near] * depth).astype(int)
        for colour in np.unique(colours)[::-1].tolist():
            merges, children = np.nonzero(inside & (colours[:, :2] == colour))
            stems = _joined(along[merges, children], feet[merges, children], tops[merges])
            barred = colours[:, 2] == colour
            bars = _joined(tops[barred], along[barred, 0], along[barred, 1])
            strokes = np.concatenate((stems[:, [0, 1, 0, 2]], bars[:, [1, 0, 2, 0]]))
            yield (*_COLOURS, *_PALE)[colour], strokes.astype(float)


def branches(tree: Tree, shown: Positions, clusters: Positions | None) -> Branches | None:
    """The tree that joins just the `shown` leaves, or None if there is only one."""
    base = tree.levelled_heights.min(initial=0.0)
    # For every node: its place, height, cluster (−1 if mixed) and size; None if it has no leaf shown.
    nodes: list[tuple[float, float, int, int] | None] = [None] * tree.leaf_count
    groups = [-1] * len(shown) if clusters is None else clusters[shown].tolist()
    for place, (leaf, group) in enumerate(zip(shown.tolist(), groups, strict=True)):
        nodes[leaf] = (place + 0.5, 0.0, group, 1)
    merges = []
    for (i, j), height in zip(tree.children.tolist(), (tree.levelled_heights - base).tolist(), strict=True):
        first, second = nodes[i], nodes[j]
        if first and second:
            group = first[2] if first[2] == second[2] else -1
            parent = (first[0] + second[0]) / 2, height, group, first[3] + second[3]
            merges.append((*first, *second, *parent))
            nodes.append(parent)
        else:
            nodes.append(first or second)
    if not merges:
        return None
    places, heights, members, sizes = np.array(merges).reshape(-1, 3, 4).transpose(2, 0, 1)
    heights = heights / (heights.max() or 1.0)
    colours = np.where(members < 0, _COLOURS.index(TRUNK), members % len(CATEGORIES)).astype(np.int64)
    return Branches(places[:, :2], heights[:, :2], heights[:, 2], colours, sizes)


def _joined(lines: Positions, starts: Positions, ends: Positions) -> Positions:
    """Rows of (line, start, end): the union of the runs on each line."""
    if not len(lines):
        return np.empty((0, 3), np.int64)
    # Laid end to end, the lines become one, and a running maximum finds where each union stops.
    stride = ends.max() + 2
    order = np.argsort(lines * stride + starts)
    starts, reach = (lines * stride + starts)[order], np.maximum.accumulate((lines * stride + ends)[order])
    gaps = starts[1:] > reach[:-1] + 1
    starts, reach = starts[np.r_[True, gaps]], reach[np.r_[gaps, True]]
    return np.column_stack((starts // stride, starts % stride, reach % stride))

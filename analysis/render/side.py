"""What stands along one side of the cells: the tree and tracks before them, and the labels after."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from analysis.dataset import Axis, Positions
from analysis.render.arrange import Arrangement, label_column
from analysis.render.dendrogram import Branches, branches
from analysis.render.font import printable, text_width
from analysis.render.palettes import CATEGORIES, as_rgb, cluster_colour
from analysis.render.scene import Lines, Picture, Shape, Text
from analysis.render.tracks import Track, track

# In ems, so that a figure keeps its proportions at any font size.
GAP = 0.45
_TRACK = 1.2
_COLUMN_GAP = 0.9


@dataclass(frozen=True)
class Placing:
    """Where a run of entries lies on a page. *Along* follows the entries; *across* crosses the cells."""

    part: slice  # of the shown entries
    start: float
    length: float
    labelled: bool

    @property
    def end(self) -> float:
        return self.start + self.length

    @property
    def count(self) -> int:
        return self.part.stop - self.part.start


@dataclass(frozen=True, eq=False)
class Side:
    noun: str  # "gene" or "array"
    axis: Axis
    arrangement: Arrangement
    em: float

    @cached_property
    def shown(self) -> Positions:
        return self.arrangement.shown

    @cached_property
    def tracks(self) -> list[Track]:
        """From the tree towards the cells."""
        tracks = [track(self.axis, name) for name in self.arrangement.tracks]
        if self.arrangement.clusters is None:
            return tracks
        present = np.unique(self.arrangement.clusters[self.shown]).tolist()
        # Past that many the colours repeat, and a legend would mislead.
        named = present if present[-1] - present[0] < len(CATEGORIES) else []
        legend = [(str(cluster + 1), cluster_colour(cluster)) for cluster in named]
        colours = list(map(cluster_colour, self.arrangement.clusters.tolist()))
        return [Track(f"{self.noun} cluster", "categorical", colours, legend), *tracks]

    @cached_property
    def tree_depth(self) -> float:
        count = len(self.shown)
        has_tree = self.arrangement.tree is not None and count > 1
        return self.em * min(2 + count**0.5, 14 if self.noun == "gene" else 9) if has_tree else 0.0

    @property
    def before(self) -> float:
        """The room that the tree and the tracks take."""
        gaps = bool(self.tree_depth) + bool(self.tracks)
        return self.tree_depth + self.em * (_TRACK * len(self.tracks) + GAP * gaps)

    def after(self, labelled: bool, other: "Side") -> float:
        """The room for the labels, and for the names of the other side's tracks, which stand in line."""
        names = max((text_width(printable(t.name), self.em) for t in other.tracks), default=0.0)
        widths = [width + _COLUMN_GAP * self.em for _, width in self._labels] if labelled else []
        room = max(names, sum(widths) - _COLUMN_GAP * self.em)
        return room and room + GAP * self.em

    def shapes(self, along: Placing, across: Placing, pixel: float) -> Iterator[Shape]:
        edge = across.start - self.before
        yield from self._tree(along, edge + self.tree_depth, pixel)
        edge = across.start - self.em * (GAP + _TRACK * len(self.tracks))
        for shown_track, colours in zip(self.tracks, self._strips, strict=True):
            yield self._strip(colours[along.part], along, edge, pixel)
            middle = edge + self.em * _TRACK / 2
            yield self._text(along.end + GAP * self.em, middle, printable(shown_track.name), along=True)
            edge += self.em * _TRACK
        edge = across.end + GAP * self.em
        for column, width in self._labels if along.labelled else ():
            for place, label in enumerate(column[along.part]):
                if label:
                    yield self._text(along.start + (place + 0.5) * along.length / along.count, edge, label)
            edge += width + _COLUMN_GAP * self.em

    @cached_property
    def _labels(self) -> list[tuple[list[str], float]]:
        """Each column's texts in drawn order, and the width of its longest."""
        columns = (label_column(self.axis, name) for name in self.arrangement.labels)
        texts = ([printable(column[entry]) for entry in self.shown.tolist()] for column in columns)
        return [(column, max(text_width(t, self.em) for t in column)) for column in texts if any(column)]

    @cached_property
    def _strips(self) -> list[np.ndarray]:
        return [as_rgb(shown_track.colours)[self.shown] for shown_track in self.tracks]

    @cached_property
    def _branches(self) -> Branches | None:
        tree = self.arrangement.tree
        return branches(tree, self.shown, self.arrangement.clusters) if tree else None

    def _tree(self, along: Placing, foot: float, pixel: float) -> Iterator[Lines]:
        if self._branches is None:
            return
        step = along.length / along.count
        width = self.em * (0.07 if step > 0.4 * self.em else 0.055)
        crowded = step < 2.5 * max(width, pixel)
        twig = 0.5 * self.em / step if crowded else 0
        grid = along.length / pixel, self.tree_depth / pixel
        for colour, strokes in self._branches.strokes(along.part, *grid, twig):
            places = along.start + (strokes[:, [0, 2]] + 0.5) * pixel
            heights = foot - strokes[:, [3, 1]] * pixel
            x, y = (heights, places) if self.noun == "gene" else (places, heights)
            yield Lines(np.column_stack((x[:, 0], y[:, 0], x[:, 1], y[:, 1])), width, colour)

    def _strip(self, colours: np.ndarray, along: Placing, edge: float, pixel: float) -> Picture:
        bins = min(along.count, max(round(along.length / pixel), 1))
        image = Image.fromarray(colours[None]).resize((bins, 1), Image.Resampling.BOX)
        edge, breadth = edge + 0.075 * self.em, (_TRACK - 0.15) * self.em
        if self.noun == "gene":
            return Picture(
                edge, along.start, breadth, along.length, image.transpose(Image.Transpose.TRANSPOSE)
            )
        return Picture(along.start, edge, along.length, breadth, image)

    def _text(self, place: float, offset: float, text: str, along: bool = False) -> Text:
        """A text that leads away from the cells: across this side, or else `along` it."""
        x, y = (offset, place) if self.noun == "gene" else (place, offset)
        turned = along == (self.noun == "gene")
        return Text(x, y, text, self.em, "end" if turned else "start", turned)

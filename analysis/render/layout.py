"""Fits a heatmap to its pages: how large the cells are, which labels have room, and where all goes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from PIL import Image

from analysis.compute import spans
from analysis.errors import InputError
from analysis.heatmap import Heatmap
from analysis.render.arrange import arrange
from analysis.render.averaging import average, even_edges
from analysis.render.figure_options import LONGEST_SIDE, FigureOptions
from analysis.render.legends import Block, colour_key, flow, legend, note
from analysis.render.palettes import as_rgb, colour_indices, colour_table
from analysis.render.scaling import resolve
from analysis.render.scene import POINTS_PER_INCH, Page, Picture, Shape
from analysis.render.side import Placing, Side
from analysis.render.spots import SpotDrawing, Spots
from analysis.render.view import View

MILLIMETRE = POINTS_PER_INCH / 25.4
_A4_HEIGHT, _A3_HEIGHT = 297 * MILLIMETRE, 420 * MILLIMETRE
_LONGEST_LABELLED = 12_000  # points, or pixels in a PNG: how far the cells grow, unasked, to fit labels
# In ems.
_MARGIN = 1.5
_LABEL_STEP = 1.1
_LARGEST_CELL = 2.6
_SPOT_STEP = 2
_LEAST_CELLS = 4
_USUAL_CELLS = 40
_UNLABELLED = {"gene": 90, "array": 120}


@dataclass(frozen=True)
class Fit:
    """How one side's entries are spread over the pages."""

    start: float
    step: float
    per_page: int
    labelled: bool

    def placings(self, count: int) -> list[Placing]:
        parts = spans(count, self.per_page)
        return [
            Placing(part, self.start, (part.stop - part.start) * self.step, self.labelled) for part in parts
        ]


@dataclass(frozen=True)
class Sheet:
    """What all pages share."""

    width: float
    height: float
    genes: Fit
    arrays: Fit
    footer: Block
    footer_drop: float  # from the last row of cells


class Layout:
    """Making one measures the figure and draws nothing; `pages` draws."""

    def __init__(
        self,
        heatmap: Heatmap,
        view: View,
        options: FigureOptions,
        longest: float | None = None,
        spots: Spots | None = None,
    ) -> None:
        self.spots = SpotDrawing(spots, view, options) if view.cells != "squares" else None
        self.dataset, self.view, self.options = heatmap.dataset, view, options
        self.em = em = options.font_size
        self.pixel = POINTS_PER_INCH / options.dpi
        genes, arrays = self.dataset.genes, self.dataset.arrays
        self.genes = Side("gene", genes, arrange(genes, heatmap.gene_tree, view.genes), em)
        self.arrays = Side("array", arrays, arrange(arrays, heatmap.array_tree, view.arrays), em)
        self.scaling = resolve(self.dataset, view)
        self._longest = (longest or _LONGEST_LABELLED) * (self.pixel if options.format == "png" else 1)
        self._key = colour_key(view, self.scaling, bool(np.isnan(self.dataset.values.min())), em)
        self.sheet = self._best_sheet()
        self.rows = self.sheet.genes.placings(len(self.genes.shown))
        self.columns = self.sheet.arrays.placings(len(self.arrays.shown))

    @property
    def page_count(self) -> int:
        return len(self.rows) * len(self.columns)

    @property
    def notes(self) -> list[str]:
        sides = ((self.genes, self.sheet.genes), (self.arrays, self.sheet.arrays))
        lost = [
            f"{len(s.shown):,} {s.noun}s" for s, fit in sides if s.arrangement.labels and not fit.labelled
        ]
        advice = "For every label, export a selection or a many-page PDF."
        return [f"There was no room to label the {' or the '.join(lost)}. {advice}"] if lost else []

    def pages(self) -> Iterator[Page]:
        sheet, margin = self.sheet, _MARGIN * self.em
        # Vector formats can be magnified, so their trees are not tied to the cells' resolution.
        grain = self.pixel if self.options.format == "png" else min(self.pixel, 0.12)
        for number, (rows, columns) in enumerate(product(self.rows, self.columns), 1):
            cells = self.cells(rows.part, columns.part, self.bins(rows), self.bins(columns))
            shapes: list[Shape] = [Picture(columns.start, rows.start, columns.length, rows.length, cells)]
            if self.spots:
                shapes += self.spots.shapes(self.genes.shown, rows, self.arrays.shown, columns)
            shapes += self.genes.shapes(rows, columns, grain)
            shapes += self.arrays.shapes(columns, rows, grain)
            top = rows.end + sheet.footer_drop
            shapes += sheet.footer.at(margin, top)
            if self.options.many_pages:
                folio = self._folio(number, self.page_count, rows.part, columns.part, sheet.width)
                shapes += folio.at(margin, sheet.height - margin - folio.height)
            yield Page(sheet.width, sheet.height, shapes)

    def bins(self, placing: Placing) -> int:
        """One an entry, or one a pixel where entries are smaller."""
        return min(placing.count, max(math.floor(placing.length / self.pixel + 1e-6), 1))

    def cells(self, genes: slice, arrays: slice, gene_bins: int, array_bins: int) -> Image.Image:
        rows, columns = self.genes.shown[genes], self.arrays.shown[arrays]
        row_edges, column_edges = even_edges(len(rows), gene_bins), even_edges(len(columns), array_bins)
        means = average(self.dataset.values, self.scaling, rows, row_edges, columns, column_edges)
        image = Image.fromarray(colour_indices(means, self.scaling.contrast))
        image.putpalette(as_rgb(colour_table(self.view.palette, self.view.missing_grey)).tobytes())
        return image

    def _best_sheet(self) -> Sheet:
        choices = (
            (bool(side.arrangement.labels),) if self.options.many_pages else self._choices(side, size)
            for side, size in ((self.genes, self.options.height), (self.arrays, self.options.width))
        )
        for label_genes, label_arrays in product(*choices):
            if sheet := self._sheet(label_genes, label_arrays):
                return sheet
        raise InputError(
            f"The trees, tracks, labels and legends leave no room for the cells at {self.em:g} pt. "
            "Choose a larger page, a smaller font, or fewer tracks and label columns."
        )

    def _choices(self, side: Side, millimetres: float | None) -> tuple[bool, ...]:
        """Whether to label a side, best first. Labels that cannot fit are not even measured."""
        longest = LONGEST_SIDE * MILLIMETRE if self.spots else self._longest  # spots need the room anyway
        room = millimetres * MILLIMETRE if millimetres else longest
        could_fit = len(side.shown) * self._whole_pixels(_LABEL_STEP * self.em) <= room
        return (True, False) if side.arrangement.labels and could_fit else (False,)

    def _sheet(self, label_genes: bool, label_arrays: bool) -> Sheet | None:
        options, margin = self.options, _MARGIN * self.em
        left, right = margin + self.genes.before, self.genes.after(label_genes, self.arrays) + margin
        width = options.width and options.width * MILLIMETRE
        arrays = self._fit(self.arrays, label_arrays, left, right, width)
        if arrays is None:
            return None
        natural = width or max(arrays.start + arrays.step * arrays.per_page + right, 36 * self.em)
        footer = self._footer(natural - 2 * margin)
        width = width or max(natural, footer.width + 2 * margin)
        drop = self.arrays.after(label_arrays, self.genes) + margin
        below = drop + footer.height + margin
        if options.many_pages:
            # No page's own line is longer than this one.
            last = slice(888_887, 888_888)
            below += self.em + self._folio(8_888, 8_888, last, last, width).height
        top = margin + self.arrays.before
        height = options.height and options.height * MILLIMETRE
        if options.many_pages and not height:
            height = max(_A4_HEIGHT, 2 * (top + below))
        genes = self._fit(self.genes, label_genes, top, below, height)
        if genes is None or footer.width > width - 2 * margin + 1e-6:
            return None
        height = height or genes.start + genes.step * genes.per_page + below
        return Sheet(width, height, genes, arrays, footer, drop)

    def _fit(self, side: Side, labelled: bool, before: float, after: float, size: float | None) -> Fit | None:
        count, least = len(side.shown), _LABEL_STEP * self.em
        start = self._whole_pixels(before)
        longest = (
            max(_A3_HEIGHT, 2 * (start + after)) if self.options.many_pages else LONGEST_SIDE * MILLIMETRE
        )
        room = (size or longest) - start - after
        if room < _LEAST_CELLS * self.em:
            return None
        step = min(_USUAL_CELLS / count, _LARGEST_CELL) * self.em
        step = self._whole_pixels(max(step, least))
        if self.spots:
            step = self._whole_pixels(_SPOT_STEP * self.em) * (self.spots.parts if side is self.arrays else 1)
        if self.options.many_pages:
            return Fit(start, step, min(count, max(int(room / step), 1)), labelled)
        if size:
            step = room / count
        elif not labelled and not self.spots and step * count > _UNLABELLED[side.noun] * self.em:
            step = self._whole_pixels(_UNLABELLED[side.noun] * self.em) / count
        step = min(step, room / count)
        return None if labelled and step < least else Fit(start, step, count, labelled)

    def _whole_pixels(self, length: float) -> float:
        """Cells of a whole number of pixels are all the same size."""
        return math.ceil(length / self.pixel - 1e-6) * self.pixel

    def _footer(self, room: float) -> Block:
        tracks = [track for track in (*self.arrays.tracks, *self.genes.tracks) if track.legend]
        blocks = [self._key, *(legend(track, self.em, room) for track in tracks)]
        return flow(blocks, room, 2.2 * self.em, self.em)

    def _folio(self, number: int, count: int, genes: slice, arrays: slice, width: float) -> Block:
        runs = (
            f"{side.noun}s {part.start + 1:,}–{part.stop:,} of {len(side.shown):,}"
            for side, part in ((self.genes, genes), (self.arrays, arrays))
        )
        return note(
            f"Page {number:,} of {count:,}: {', '.join(runs)}", self.em, width - 2 * _MARGIN * self.em
        )

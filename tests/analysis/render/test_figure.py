import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageColor

from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.heatmap import Heatmap
from analysis.render.figure import THUMBNAIL_SIZE, check_figure, write_figure, write_overview
from analysis.render.figure_options import FigureOptions
from analysis.render.font import text_width
from analysis.render.layout import Layout
from analysis.render.palettes import CATEGORIES
from analysis.render.scene import Picture, Text
from analysis.render.view import AxisView, Colouring, View
from tests.analysis.render.drawing import heatmap_of
from tests.samples import dataset_of

AWKWARD = "{} TNF-α ΔΩ <b>&amp;</b> (50%) \\ " + "W" * 45 + " end"


@pytest.fixture
def export(tmp_path):
    def export(heatmap, view=None, **options):
        path = tmp_path / f"figure.{options.get('format', 'png')}"
        write_figure(heatmap, view or View(), FigureOptions(**options), path)
        return path

    return export


def pixels(path, dpi=None):
    if path.suffix == ".pdf":
        with pypdfium2.PdfDocument(path) as document:
            return np.array(document[0].render(dpi / 72).to_pil().convert("RGB"))
    with Image.open(path) as image:
        return np.array(image.convert("RGB"))


def text_of(path):
    if path.suffix == ".svg":
        return "\n".join(element.text for element in ElementTree.parse(path).iterfind("{*}text"))
    with pypdfium2.PdfDocument(path) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document)


def bounds(shape):
    if not isinstance(shape, Text):
        return shape.x, shape.y, shape.x + shape.width, shape.y + shape.height
    (x, y), length, half = shape.origin(), text_width(shape.text, shape.size), shape.size / 2
    if shape.turned:
        return shape.x - half, y - length, shape.x + half, y
    return x, shape.y - half, x + length, shape.y + half


@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_each_cell_has_its_values_colour_beside_its_own_labels(export, kind):
    heatmap = heatmap_of(20, 9)
    genes, arrays = AxisView(flips=(18, 3), span=(2, 17)), AxisView(order="annotation", sort_by="sex")
    view = View(contrast=2, missing_grey="dark", genes=genes, arrays=arrays)
    picture = pixels(export(heatmap, view, format=kind, dpi=144), 144).astype(int)
    shapes = next(Layout(heatmap, view, FigureOptions(format=kind, dpi=144)).pages()).shapes
    labels = {shape.text: shape for shape in shapes if isinstance(shape, Text)}
    shown = heatmap.gene_tree.flipped([18, 3]).order[2:17]
    assert [text for text in labels if re.fullmatch(r"g\d+", text)] == [f"g{i}" for i in shown]
    for i in shown:
        for j, value in enumerate(heatmap.dataset.values[i]):
            high, low = np.clip([value / 2, -value / 2], 0, 1) * 255
            expected = (92, 92, 92) if np.isnan(value) else (high, low, 0)
            found = picture[int(2 * labels[f"g{i}"].y), int(2 * labels[f"a{j}"].x)]
            assert abs(found - expected).max() <= 1.5


@pytest.mark.parametrize("kind", ["svg", "pdf"])
@pytest.mark.parametrize("shape", [(5, 3), (5, 1215)])
def test_awkward_names_come_back_whole_as_text(export, kind, shape):
    heatmap = heatmap_of(*shape, AWKWARD)
    text = text_of(export(heatmap, format=kind))
    assert all(name in text for name in (*heatmap.dataset.genes.ids, *heatmap.dataset.arrays.ids))
    assert "log ratio" in text


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_control_characters_become_spaces(export, kind):
    assert "g1 x y" in text_of(export(heatmap_of(3, 3, "{}\x00\r\nx\uffff\u202ey"), format=kind))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"width": 400, "height": 420},
        {"font_size": 20},
        {"format": "pdf", "many_pages": True, "width": 297},
    ],
)
@pytest.mark.parametrize("shape", [(2, 1), (5, 3), (90, 70), (2000, 3)])
def test_nothing_overlaps_or_leaves_the_page(shape, options):
    view = View(genes=AxisView(clusters=2), arrays=AxisView(tracks=("dose", "sex")))
    pages = list(Layout(heatmap_of(*shape, AWKWARD), view, FigureOptions(**options)).pages())
    for page in (pages[0], pages[-1]):
        boxes = np.array([bounds(shape) for shape in page.shapes if hasattr(shape, "x")])
        assert boxes.min() > 0
        assert (boxes[:, 2:] < (page.width, page.height)).all()
        overlaps = (boxes[:, None, :2] < boxes[:, 2:] - 1e-6).all(axis=2)
        assert (overlaps & overlaps.T).sum() == len(boxes)


def test_png_letters_fill_the_room_measured_for_them(export):
    heatmap = heatmap_of(5, 3, AWKWARD)
    page = next(Layout(heatmap, View(), FigureOptions(dpi=144)).pages())
    ink = pixels(export(heatmap, dpi=144)).min(axis=2) < 200
    right = max(bounds(shape)[2] for shape in page.shapes if isinstance(shape, Text))
    assert np.flatnonzero(ink.any(axis=0))[-1] == pytest.approx(2 * right, abs=3)


@pytest.mark.parametrize(
    ("shape", "width", "repeats"), [((6000, 3), None, "a"), ((5, 1215), 210, "g"), ((5, 1800), None, "g")]
)
def test_many_pages_label_every_gene_and_array(export, shape, width, repeats):
    text = text_of(export(heatmap_of(*shape, "<{}>"), format="pdf", many_pages=True, width=width))
    pages = int(re.search(r"Page 1 of (\d+)", text)[1])
    names = [f"{side}{i}" for side, count in zip("ga", shape, strict=True) for i in range(count)]
    assert pages > 10
    assert Counter(re.findall(r"<(\w+)>", text)) == {
        name: pages if name[0] == repeats else 1 for name in names
    }


def test_a_page_without_room_for_labels_says_so_unless_none_are_wanted(tmp_path):
    heatmap, options, path = heatmap_of(60_000, 3), FigureOptions(format="svg"), tmp_path / "figure.svg"
    assert "label the 60,000 genes" in write_figure(heatmap, View(), options, path)[0]
    assert write_figure(heatmap, View(genes=AxisView(labels=())), options, path) == []


def test_a_png_has_the_size_and_resolution_asked_for(export):
    with Image.open(export(heatmap_of(30, 8), width=127, height=254, dpi=200)) as image:
        assert image.size == (1000, 2000)
        assert image.info["dpi"] == pytest.approx((200, 200), abs=0.01)


def test_cut_clusters_are_drawn_in_colour(export):
    picture = pixels(export(heatmap_of(30, 2), View(genes=AxisView(clusters=3)), dpi=100))
    present = [(picture == ImageColor.getrgb(colour)).all(axis=2).any() for colour in CATEGORIES[:4]]
    assert present == [True, True, True, False]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"width": 1000, "height": 1000, "dpi": 600}, "Lower the resolution"),
        ({"width": 20, "font_size": 30}, "smaller font"),
        ({"format": "pdf", "many_pages": True, "width": 70, "height": 100}, "larger pages"),
    ],
)
def test_an_impossible_figure_is_refused_with_advice(options, advice):
    with pytest.raises(InputError, match=advice):
        check_figure(heatmap_of(6000, 400), View(), FigureOptions(**options))


def test_only_a_pdf_has_many_pages():
    with pytest.raises(InputError, match="Only a PDF"):
        FigureOptions.parse({"many_pages": True})


def test_options_are_read_without_numpy():
    code = "import sys, analysis.render.figure_options; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("shape", [(2, 1), (1, 4), (20_000, 40), (10, 5000)])
def test_an_overview_of_any_shape_is_a_sensible_size_and_always_the_same(tmp_path, shape):
    heatmap = heatmap_of(*shape)
    for name in "ab":
        write_overview(heatmap, Colouring(), tmp_path / f"{name}.png", tmp_path / "small.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    assert all(100 < side < 2000 for side in pixels(tmp_path / "a.png").shape[:2])
    assert pixels(tmp_path / "small.png").shape[1::-1] == THUMBNAIL_SIZE


def test_zoomed_out_cells_are_averaged_not_sampled(tmp_path):
    stripes = np.tile([[6.0, 6.0], [-3.0, -3.0]], (16_000, 1))
    write_overview(Heatmap(dataset_of(stripes)), Colouring(), tmp_path / "map.png", tmp_path / "small.png")
    assert (pixels(tmp_path / "small.png") == (129, 0, 0)).all()


def test_a_tracks_colours_follow_the_drawn_order_and_its_legend():
    heatmap = heatmap_of(6, 8)
    shapes = next(Layout(heatmap, View(), FigureOptions()).pages()).shapes
    strip = next(shape.image for shape in shapes if isinstance(shape, Picture) and shape.image.size == (8, 1))
    swatches = {sex: shapes[i - 1].colour for sex in "FM" for i, s in enumerate(shapes) if s[2:3] == (sex,)}
    expected = [ImageColor.getrgb(swatches["FM"[j % 2]]) for j in heatmap.array_order]
    assert [strip.getpixel((place, 0)) for place in range(8)] == expected


def test_an_overview_is_drawn_whatever_the_annotations(tmp_path):
    heatmap = heatmap_of(4, 6)
    annotations = {f"{k} " + "W" * 500: ["M" * 900, "\x00"] * 3 for k in range(30)}
    arrays = Axis.of([""] * 6, annotations=annotations)
    heatmap = replace(heatmap, dataset=replace(heatmap.dataset, arrays=arrays))
    write_overview(heatmap, Colouring(), tmp_path / "map.png", tmp_path / "small.png")
    assert max(pixels(tmp_path / "map.png").shape) < 3000

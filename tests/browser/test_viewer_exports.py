"""Exports against the screen."""

import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from analysis.scale import Scale
from tests.browser.viewer import Viewer, middles
from tests.portal.viewer.results import MARKUP, sample_heatmap, store_result

CHANGED = (
    "palette=blue-white-red&contrast=2&row_scaling=z-score&genes.flips=[28,20]"
    "&arrays.order=annotation&arrays.sort_by=strain"
)
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def show(owner_page, live_server, owner, eager_jobs):
    def show(heatmap, address=CHANGED):
        job = store_result(owner, heatmap, MARKUP)
        return Viewer(owner_page, f"{live_server.url}{job.get_absolute_url()}#{address}")

    return show


def reopened(viewer, tmp_path):
    viewer.export("html").save_as(tmp_path / "map.html")
    viewer.page.goto("about:blank")  # a request that the portal's page has yet to make would fail
    viewer.page.context.set_offline(True)
    return Viewer(viewer.page, (tmp_path / "map.html").as_uri())


def test_an_svg_of_the_selection_has_the_screens_cells_and_labels(show):
    viewer = show(sample_heatmap(30, 12))
    cells, genes = viewer.cells(30, 12), viewer.ids("genes")
    viewer.drag(viewer.point("genes-labels", 0.2, 5.5 / 30), viewer.point("genes-labels", 0.2, 19.5 / 30))
    svg = ElementTree.parse(viewer.export("svg").path())
    texts = ["".join(text.itertext()) for text in svg.iter(f"{SVG}text")]
    assert [text for text in texts if text in genes] == genes[5:20]
    assert MARKUP in texts
    links = [
        value for image in svg.iter(f"{SVG}image") for name, value in image.items() if name.endswith("href")
    ]
    pictures = [
        np.asarray(Image.open(io.BytesIO(base64.b64decode(link.partition(",")[2]))).convert("RGB"))
        for link in links
    ]
    assert any(np.array_equal(middles(picture, 15, 12), cells[5:20]) for picture in pictures)


def test_a_png_has_the_size_asked_for_and_every_colour_of_the_screen(show):
    viewer = show(sample_heatmap(30, 12))
    cells = viewer.cells(30, 12)
    with Image.open(viewer.export("png", dpi=100, width=254, height=127).path()) as picture:
        assert picture.size == (1000, 500)
        assert {*map(tuple, cells.reshape(-1, 3))} <= {
            colour for _, colour in picture.convert("RGB").getcolors(10**6)
        }


def test_too_large_an_export_is_refused_in_the_dialog_with_a_way_to_shrink_it(show):
    page = show(sample_heatmap(30, 12)).page
    page.get_by_role("button", name="Export…").click()
    page.get_by_label("Width").fill("5000")
    page.get_by_role("button", name="Export", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Lower the resolution")


@pytest.mark.parametrize(
    ("scale", "address"), [(Scale.LOG_RATIO, CHANGED), (Scale.COUNT, "genes.clusters=4")]
)
def test_the_html_file_shows_the_same_map_with_no_server(show, tmp_path, scale, address):
    viewer = show(sample_heatmap(3000, 12, scale=scale), address)
    cells, arrays = viewer.cells(375, 12), viewer.ids("arrays")  # the middles of bins of eight genes
    viewer = reopened(viewer, tmp_path)
    np.testing.assert_array_equal(viewer.cells(375, 12), cells)
    assert viewer.ids("arrays") == arrays
    viewer.page.get_by_label("Find genes").fill("onerror")
    assert viewer.labels("genes")[0][0] == ["YAL000C", MARKUP]
    expect(viewer.page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(viewer.page.locator("img")).to_have_count(0)


def test_the_html_file_of_a_selection_holds_only_that(show, tmp_path):
    viewer = show(sample_heatmap(30, 12))
    cells, genes = viewer.cells(30, 12), viewer.ids("genes")
    viewer.page.keyboard.down("Shift")
    viewer.drag(viewer.point("pane", 2.5 / 12, 5.5 / 30), viewer.point("pane", 8.5 / 12, 19.5 / 30))
    viewer.page.keyboard.up("Shift")
    viewer = reopened(viewer, tmp_path)
    assert viewer.ids("genes") == genes[5:20]
    np.testing.assert_array_equal(viewer.cells(15, 7), cells[5:20, 2:9])
    assert genes[25] not in (tmp_path / "map.html").read_text()

"""Two-colour arrays in Chromium: from scanner files to the spots behind a heatmap's cells."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from portal.spots.models import ArraySet
from tests.analysis.spots.slides import ORIGIN, PIXEL, colour_of, columns, numbered_scan, write_gpr
from tests.browser.test_accessibility import SCREENS, faults
from tests.browser.viewer import Viewer, middles
from tests.browser.waiting import Held
from tests.portal.fixtures import make_result
from tests.portal.spots.arrays import make_set, retrieved_dataset

pytestmark = pytest.mark.usefixtures("eager_jobs")


def cluster_from_the_arrays_page(page):
    page.get_by_role("button", name="Retrieve data").click()
    page.get_by_role("link", name="Analyse", exact=True).click()
    page.locator(".pinned button.primary").click()
    page.wait_for_url("**/results/**")
    return Viewer(page, page.url)


def show(viewer, view):
    viewer.page.get_by_role("radio", name=view).check()
    viewer.page.locator('[data-part=spots][data-complete="true"]').wait_for()


@pytest.fixture
def numbered(owner, tmp_path):
    """Three arrays whose scans spell each spot's number. The genes g0 and g1 are printed twice."""
    ids = [f"g{i % 10}" for i in range(12)]
    for array in range(3):
        given = columns(12, array, ID=ids, Flags=[0] * 10 + [-100, 0])
        write_gpr(tmp_path / f"a{array}.gpr", given)
        numbered_scan(given, ORIGIN, PIXEL, 0).point(lambda v, a=array: v and v + 40 * a).save(
            tmp_path / f"a{array}.png"
        )
    return make_result(retrieved_dataset(make_set(owner, *sorted(tmp_path.glob("a*")))))


@pytest.mark.real_data
def test_the_yeast_arrays_go_from_the_ordinary_drop_zone_to_a_heatmap(owner_page, live_server, real_data):
    page = owner_page
    page.goto(live_server.url)
    page.locator("#files").set_input_files(sorted((real_data / "arrays/yeast_timecourse").iterdir()))
    page.get_by_role("button", name="Open as two-colour arrays").click()
    expect(page.locator('[data-array="A_000"]')).to_contain_text("7.0%")
    expect(page.locator('[data-array="A_000"]')).to_contain_text("TeamUSA-A-0.tif")
    viewer = cluster_from_the_arrays_page(page)
    assert len(viewer.ids("arrays")) == 8
    assert len(np.unique(viewer.pixels().reshape(-1, 3), axis=0)) > 50
    page.mouse.move(*viewer.point("pane", 0.3, 0.3))
    expect(viewer.part("tooltip")).to_contain_text("1 spot")


def test_the_example_previews_filters_and_remembers_the_choices(owner_page, live_server):
    page = owner_page
    page.goto(live_server.url)
    page.get_by_role("button", name="Try simulated arrays").click()
    first = page.locator("[data-array]").first
    expect(first).to_contain_text("See the slide")
    expect(page.get_by_label("simulated_020min is a dye swap")).to_be_checked()
    page.get_by_role("button", name="Add a filter").click()
    page.get_by_label("Value").fill("0.9")
    expect(first).to_contain_text("fails correlation > 0.9")
    page.get_by_role("button", name="Next array").click()
    expect(page.locator("#plotted")).to_have_text("Plots of simulated_010min")
    expect(page.locator(".array-plots canvas")).to_have_count(3)
    for size, scheme in SCREENS:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert not faults(page)
    page.get_by_label("Green image of simulated_000min").select_option("")
    expect(first).to_contain_text("holds one colour only")
    page.get_by_role("button", name="Retrieve data").click()
    page.get_by_role("link", name="Example arrays (simulated)").click()
    expect(page.get_by_label("Value")).to_have_value("0.9")
    assert ArraySet.objects.get().options["swap"] == ["simulated_020min", "simulated_090min"]


def test_each_cell_shows_its_own_spot_alone_and_beside_its_square(owner_page, live_server, numbered):
    viewer = Viewer(owner_page, live_server.url + numbered.get_absolute_url())
    genes, arrays = ([int(id[1:]) for id in viewer.ids(side)] for side in ("genes", "arrays"))
    single = [place for place, gene in enumerate(genes) if gene > 1]
    expected = np.array([[np.add(colour_of(gene), 40 * array) for array in arrays] for gene in genes])[single]
    squares = viewer.cells(10, 3)
    show(viewer, "Spots")
    np.testing.assert_allclose(viewer.cells(10, 3)[single], expected, atol=3)
    show(viewer, "Both")
    owner_page.reload()
    owner_page.locator('[data-part=spots][data-complete="true"]').wait_for()
    halves = middles(viewer.pixels(), 10, 6)
    np.testing.assert_array_equal(halves[:, ::2], squares)
    np.testing.assert_allclose(halves[single, 1::2], expected, atol=3)
    exported = np.asarray(Image.open(io.BytesIO(viewer.export("png").path().read_bytes())))
    assert all((exported == colour).all(axis=2).any() for colour in expected.reshape(-1, 3))


def test_a_cell_pointed_at_before_the_spots_are_known_tells_of_them_too(owner_page, live_server, numbered):
    state = Held(owner_page, "**/spots/state?*")
    viewer = Viewer(owner_page, live_server.url + numbered.get_absolute_url())
    owner_page.mouse.move(*viewer.point("pane", 1 / 6, (viewer.ids("genes").index("g0") + 0.5) / 10))
    expect(viewer.part("tooltip").locator(".value")).to_contain_text(".")
    state.release()
    expect(viewer.part("tooltip")).to_contain_text("2 spots, 1 used")


def test_a_collapsed_cell_tells_of_all_its_spots_and_a_click_shows_the_slide(
    owner_page, live_server, numbered
):
    viewer = Viewer(owner_page, live_server.url + numbered.get_absolute_url())
    show(viewer, "Spots")
    cell = viewer.point("pane", 1 / 6, (viewer.ids("genes").index("g0") + 0.5) / 10)
    owner_page.mouse.move(*cell)
    for text in ("2 spots, 1 used", "block 1, row 2, column 5", "Left out: flagged", "correlation 0.9"):
        expect(viewer.part("tooltip")).to_contain_text(text)
    owner_page.mouse.click(*cell)
    owner_page.get_by_role("button", name="row 2, column 5").click()
    assert not faults(owner_page)
    owner_page.get_by_role("button", name="Whole slide").click()
    ring = owner_page.locator(".slide-dialog .ring")
    assert ring.evaluate("ring => [ring.style.left, ring.style.top]") == ["200px", "80px"]

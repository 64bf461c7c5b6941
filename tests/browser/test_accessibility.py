"""Every page: axe-core, the keyboard, and a laptop's and a tablet's screens."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from portal.genelists.lists import save_list
from portal.results.work import start_method
from portal.viewer.heatmaps import tiles_of
from tests.browser.viewer import Viewer
from tests.browser.waiting import drawn
from tests.portal.viewer.results import sample_heatmap, store_result

# Each screen is tried in one theme, since layout does not depend on colour.
SCREENS = [({"width": 1280, "height": 720}, "light"), ({"width": 768, "height": 1024}, "dark")]
BUSY = "#search=SYM1,nothing&genes.selected=[3,9]&genes.clusters=3&arrays.clusters=2&genes.zoom=[0,30]"


@pytest.fixture(params=SCREENS, ids=("laptop", "tablet"))
def screen(request, page):
    page.set_viewport_size(request.param[0])
    page.emulate_media(color_scheme=request.param[1])


def violations(page):
    """All that axe-core finds, once the page has its stylesheets and has been drawn."""
    page.wait_for_load_state()
    drawn(page)
    return Axe().run(page).response["violations"]


def faults(page):
    found = [
        f"{page.url}: {violation['id']} at {node['target']}"
        for violation in violations(page)
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append(f"{page.url} scrolls sideways")
    return found


def faults_at(page, urls):
    found = []
    for url in urls:
        page.goto(url)
        found += faults(page)
    return found


def test_the_pages_before_signing_in_have_no_serious_fault(page, live_server, screen):
    assert not faults_at(
        page, [live_server.url + reverse(name) for name in ("account_login", "account_signup")]
    )


def test_a_users_pages_have_no_serious_fault(owner_page, live_server, owner, dataset, result, screen):
    first, second = (save_list(owner, name, ["g1", name], "", result) for name in ("g2", "unknown"))
    paths = [
        *map(reverse, ("home", "account", "account_change_password")),
        dataset.get_absolute_url(),
        reverse("results:analyse", args=[dataset.id]),
        start_method(owner, dataset, "cluster", {}, []).get_absolute_url(),
        f"{reverse('genelists:index')}?a={first.id}&b={second.id}",
        second.get_absolute_url(),
        "/no-such-page",
    ]
    assert not faults_at(owner_page, [live_server.url + path for path in paths])


def test_on_a_phone_names_and_fields_keep_their_room(owner_page, live_server, dataset):
    owner_page.set_viewport_size({"width": 390, "height": 800})
    parts = {
        "/": ".listing tbody th",
        f"/datasets/{dataset.id}/analyse": ".pinned h1",
        f"/share/datasets/{dataset.id}": "#user",
    }
    for path, part in parts.items():
        owner_page.goto(live_server.url + path)
        assert owner_page.locator(part).bounding_box()["width"] > 140
        assert owner_page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_viewer_and_its_dialogs_have_no_serious_fault(owner_page, live_server, owner, screen):
    viewer = Viewer(
        owner_page, live_server.url + store_result(owner, sample_heatmap()).get_absolute_url() + BUSY
    )
    pane = viewer.part("pane").bounding_box()
    assert min(pane["width"], pane["height"]) > 350
    for side in ("genes", "arrays"):
        viewer.open_settings(side)
    found = faults(owner_page)
    for opener in ("Export…", "Save as list…", "How to use the viewer"):
        owner_page.get_by_role("button", name=opener).click()
        found += faults(owner_page)
        owner_page.keyboard.press("Escape")
    assert not found


def test_cells_are_read_and_genes_saved_by_keyboard_alone(owner_page, live_server, result):
    heatmap, keyboard = tiles_of(result).heatmap, owner_page.keyboard
    viewer = Viewer(owner_page, live_server.url + result.get_absolute_url())

    def tab_to(part):
        for _ in range(40):
            keyboard.press("Tab")
            if owner_page.evaluate("document.activeElement.dataset.part") == part:
                return
        pytest.fail(f"Tab never reaches {part}")

    tab_to("pane")
    for key in ("Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowRight"):
        keyboard.press(key)
    value = heatmap.dataset.values[heatmap.gene_order[1], heatmap.array_order[1]]
    expect(viewer.part("tooltip").locator(".value")).to_have_text(str(value))
    for key in ("Enter", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+Enter"):
        keyboard.press(key)
    viewer.settle()
    tab_to("open-save-list")
    keyboard.press("Enter")
    keyboard.press("Enter")
    expect(viewer.part("status")).to_contain_text("Saved 3 ids")

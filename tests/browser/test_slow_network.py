"""What a user sees and does while a page is still waiting."""

import pytest
from playwright.sync_api import expect

from portal.viewer import extensions
from tests.browser.test_accessibility import faults
from tests.browser.viewer import Viewer
from tests.browser.waiting import Held, drawn
from tests.portal.fixtures import table

MEASURING = """export function extend(viewer) {
  viewer.addAction(`Styled ${getComputedStyle(document.body).getPropertyValue("--styled")}`, () => {});
}"""


def test_a_file_chosen_before_the_script_has_come_is_uploaded(owner_page, live_server, eager_jobs):
    script = Held(owner_page, "**/upload.js")
    owner_page.goto(live_server.url, wait_until="commit")
    file = {"name": "early.txt", "mimeType": "text/plain", "buffer": table()}
    owner_page.get_by_label("Choose files").set_input_files(file)
    script.release()
    expect(owner_page.get_by_role("heading", level=1)).to_have_text("early")


def test_a_button_pressed_before_its_script_has_come_acts_once_it_has(owner_page, live_server, result):
    script, names = Held(owner_page, "**/page.js"), Held(owner_page, "**/genes?*")
    owner_page.goto(live_server.url + result.get_absolute_url(), wait_until="commit")
    export = owner_page.get_by_role("button", name="Export…")
    export.click()
    expect(export).to_have_css("cursor", "progress")
    script.release()
    expect(owner_page.get_by_role("dialog")).to_be_visible()
    expect(owner_page.locator("[data-part=fit]")).to_be_disabled()
    names.release()
    expect(owner_page.locator("[data-part=fit]")).to_be_enabled()


def test_a_search_typed_before_the_names_have_come_is_kept(owner_page, live_server, result):
    names = Held(owner_page, "**/genes?*")
    owner_page.goto(live_server.url + result.get_absolute_url())
    owner_page.get_by_label("Find genes").fill("gene 2")
    names.release()
    expect(owner_page.locator("[data-part=next-hit]")).to_have_text("11 hits")


def test_an_extension_starts_only_once_it_has_its_stylesheet(owner_page, live_server, result, monkeypatch):
    offer = extensions.Extension("late.js", {}, "late.css")
    monkeypatch.setattr(extensions, "_offers", [lambda job, part, user: offer])
    monkeypatch.setattr(extensions, "static", lambda name: f"/{name}")
    owner_page.route(
        "**/late.js", lambda route: route.fulfill(body=MEASURING, content_type="text/javascript")
    )
    styles = Held(owner_page, "**/late.css")
    owner_page.goto(f"{live_server.url}{result.get_absolute_url()}#genes.selected=[3,9]", wait_until="commit")
    styles.wait()
    owner_page.evaluate("import('/late.js').then(() => {})")
    drawn(owner_page)
    styles.routes.pop().fulfill(body="body { --styled: yes }", content_type="text/css")
    expect(owner_page.get_by_role("button", name="Styled")).to_have_text("Styled yes")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_busy_button_stays_readable(owner_page, live_server, result, theme):
    owner_page.emulate_media(color_scheme=theme)
    Viewer(owner_page, live_server.url + result.get_absolute_url())
    export = Held(owner_page, "**/exports")
    owner_page.get_by_role("button", name="Export…").click()
    owner_page.get_by_role("button", name="Export", exact=True).click()
    expect(owner_page.get_by_role("progressbar")).to_be_visible()
    assert not faults(owner_page)
    export.release()

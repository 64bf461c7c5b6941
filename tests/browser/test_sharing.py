"""Sharing in Chromium: an owner, a colleague and a reviewer."""

from django.core.signals import request_started
from playwright.sync_api import expect

from portal.sharing.models import Access
from portal.sharing.shares import share
from tests.browser.test_accessibility import faults, faults_at
from tests.browser.viewer import Viewer
from tests.browser.waiting import loaded
from tests.portal.fixtures import client_of


def become(page, url, user):
    page.context.clear_cookies()
    session = client_of(user).cookies["concolor_session"]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": url}])


def test_a_reviewer_follows_a_link_until_it_is_revoked(owner_page, live_server, owner, result, eager_jobs):
    page = owner_page
    page.goto(live_server.url + result.get_absolute_url())
    page.get_by_role("link", name="Share…").click()
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("Copy this now").input_value()
    assert not faults(page)
    loaded(page.get_by_label("Copy this now"))
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)

    page.context.clear_cookies()
    sent, refused = [], []

    def note(environ, **_):
        sent.append(str(environ))

    request_started.connect(note)  # weakly, so it ends with the test
    page.on("response", lambda response: response.status >= 400 and refused.append(response.url))
    page.goto(link)
    page.wait_for_url(live_server.url + result.get_absolute_url())
    Viewer(page, page.url + "#genes.selected=[3,9]")
    expect(page.locator("[data-part=gene-actions] button")).to_have_text(
        ["Copy ids", "Download values", "Correlated genes"]
    )
    page.get_by_label("Palette").select_option("blue-yellow")
    with page.expect_download():
        page.get_by_role("button", name="Download values").click()
    page.get_by_role("button", name="Export…").click()
    page.get_by_label("Format").select_option("html")
    with page.expect_download():
        page.get_by_role("button", name="Export", exact=True).click()
    assert not refused
    assert sent and link.split("#")[1] not in str(sent)

    client_of(owner).post(f"/links/{result.links.get().id}/revoke")
    page.goto(link)
    expect(page.get_by_role("status")).to_contain_text("has been revoked")


def test_a_colleague_joins_a_lab_and_views_its_dataset(owner_page, live_server, dataset, stranger, lab):
    page, site = owner_page, live_server.url
    share(dataset, Access.EDIT, lab=lab.id)
    page.goto(site + lab.get_absolute_url())
    page.get_by_label("A person's user name").fill("stranger")
    page.get_by_role("button", name="Invite").click()
    expect(page.get_by_role("status")).to_contain_text("Invited stranger")
    assert not faults(page)

    become(page, site, stranger)
    assert not faults_at(page, [f"{site}/labs/"])
    page.get_by_role("button", name="Join").click()
    page.get_by_role("link", name="yeast").click()
    expect(page.get_by_text("From owner · you may view")).to_be_visible()
    page.get_by_role("link", name="Gene table").click()
    expect(page.get_by_role("cell", name="gene 3", exact=True)).to_be_visible()
    expect(page.locator("#sheet td input")).to_have_count(0)
    assert not faults_at(page, [site])

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from analysis.limits import Limits
from portal.datasets.models import Dataset
from portal.results.work import start_method
from tests.browser.test_accessibility import violations
from tests.portal.fixtures import table
from tests.server import PASSWORD

DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "dropped.txt"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_a_file_dropped_anywhere_is_uploaded(owner_page, live_server, eager_jobs):
    owner_page.goto(live_server.url)
    owner_page.evaluate(DROP, table().decode())
    owner_page.get_by_role("link", name="Analyse").wait_for()
    assert Dataset.objects.get().name == "dropped"


def test_a_file_over_the_limit_is_refused_in_the_drop_zone(owner_page, live_server, settings):
    settings.LIMITS = Limits(upload_bytes=100)
    owner_page.goto(live_server.url)
    owner_page.evaluate(DROP, table().decode())
    expect(owner_page.get_by_role("alert")).to_contain_text("can be at most")


def test_a_pasted_table_becomes_a_dataset(owner_page, live_server, eager_jobs):
    owner_page.goto(live_server.url)
    owner_page.get_by_role("button", name="Paste a table").click()
    owner_page.get_by_label("Cells from a spreadsheet").fill(table().decode())
    owner_page.get_by_role("button", name="Read it").click()
    owner_page.get_by_role("link", name="Analyse").wait_for()
    assert (Dataset.objects.get().name, Dataset.objects.get().revision.load().shape) == (
        "Pasted table",
        (30, 6),
    )


def test_progress_is_live_and_an_expired_session_comes_back_to_it(owner_page, live_server, dataset):
    job = start_method(dataset.owner, dataset, "cluster", {}, [])
    owner_page.goto(live_server.url + job.get_absolute_url())
    job.claim()
    job.this_attempt().update(stage="Clustering genes", share=0.25)
    expect(owner_page.get_by_role("status")).to_have_text("Clustering genes")
    expect(owner_page.get_by_role("progressbar")).to_have_attribute("value", "0.25")

    Session.objects.all().delete()
    owner_page.get_by_label("Username").fill("owner")
    owner_page.get_by_label("Password").fill(PASSWORD)
    owner_page.get_by_role("button", name="Sign in").click()
    expect(owner_page).to_have_url(live_server.url + job.get_absolute_url())


def test_the_chosen_theme_is_remembered(owner_page, live_server):
    owner_page.goto(live_server.url)
    owner_page.get_by_label("Switch between light and dark").click()
    owner_page.reload()
    expect(owner_page.locator("html")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_pages_pass_axe(owner_page, live_server, dataset, result, theme):
    def broken_rules(path):
        owner_page.goto(live_server.url + path)
        expect(owner_page.locator(".asking, #cells:not(:has(td input))")).to_have_count(0)
        return [(path, found["id"]) for found in violations(owner_page)]

    waiting = start_method(dataset.owner, dataset, "cluster", {}, [])
    owner_page.emulate_media(color_scheme=theme)
    own = [f"/datasets/{dataset.id}/{part}" for part in ("", "analyse", "genes")]
    paths = ["/", "/accounts/", "/datasets/combine", *own]
    found = [violation for path in (*paths, waiting.get_absolute_url()) for violation in broken_rules(path)]
    owner_page.goto("about:blank")
    owner_page.context.clear_cookies()
    assert found + broken_rules("/accounts/login/") + broken_rules("/accounts/signup/") == []

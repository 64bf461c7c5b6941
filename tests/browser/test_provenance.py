from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.test_accessibility import faults
from tests.browser.waiting import timers_stopped
from tests.portal.fixtures import make_result


def test_each_button_copies_what_the_api_tells_on_a_faultless_page(
    owner_page, live_server, dataset, as_owner
):
    job, page = make_result(dataset, ["quantile"]), owner_page
    told = as_owner.get(f"/api/jobs/{job.id}/provenance").json()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(live_server.url + reverse("provenance:result", args=[job.id]))
    for name, text in (
        ("the paragraph", told["methods"]),
        ("the references", "\n".join(told["literature"])),
        ("the replay command", told["replay"]),
        ("the method's command", told["command"]),
    ):
        button = page.get_by_role("button", name=f"Copy {name}")
        with timers_stopped(page):
            button.press("Enter")
            expect(button).to_have_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()") == text
    assert not faults(page)

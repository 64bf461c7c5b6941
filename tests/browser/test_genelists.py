from playwright.sync_api import expect

from portal.genelists.models import GeneList
from tests.browser.viewer import Viewer
from tests.browser.waiting import loaded


def test_a_selection_is_copied_downloaded_saved_and_clustered_again(
    owner_page, live_server, result, eager_jobs
):
    page = owner_page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    viewer = Viewer(page, f"{live_server.url}{result.get_absolute_url()}#genes.selected=[4,10]")
    chosen = viewer.ids("genes")[4:10]

    page.get_by_role("button", name="Copy ids").click()
    expect(viewer.part("status")).to_have_text("Copied 6 ids.")
    assert page.evaluate("navigator.clipboard.readText()").split() == chosen
    with page.expect_download() as download:
        page.get_by_role("button", name="Download values").click()
    assert [line.split("\t")[0] for line in download.value.path().read_text().splitlines()[1:]] == chosen

    page.get_by_role("button", name="Save as list").click()
    page.get_by_label("Name of the list").fill("<b>six</b>")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="<b>six</b>").click()
    expect(page.get_by_label("Gene ids")).to_have_value("\n".join(chosen))
    expect(page.get_by_text("30 genes that could have been in it")).to_be_visible()
    loaded(page.get_by_role("link", name="Show in the heatmap")).click()
    expect(viewer.part("next-hit")).to_have_text("6 hits")

    page.get_by_role("button", name="Cluster again").click()
    expect(viewer.part("range")).to_have_text("6 genes × 6 arrays")
    assert sorted(viewer.ids("genes")) == sorted(chosen)


def test_lists_are_pasted_combined_renamed_and_deleted(owner_page, live_server):
    page = owner_page
    for name, text in (("first", "ACT1, TP53, MYC"), ("second", "myc\nEGFR")):
        page.goto(f"{live_server.url}/gene-lists/")
        page.get_by_label("Gene ids").fill(text)
        page.get_by_label("Name").fill(name)
        page.get_by_role("button", name="Save the list").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
    page.get_by_role("link", name="Gene lists").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".combinations td:nth-child(2)")).to_have_text(["4", "1", "1", "2"])
    page.get_by_label("only in first").click()
    expect(page.get_by_label("Gene ids")).to_have_value("ACT1\nTP53")

    page.get_by_text("More", exact=True).click()
    loaded(page.get_by_role("button", name="Rename…")).click()
    page.get_by_label("Name", exact=True).fill("the rest")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("the rest")
    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Move to the trash").click()
    expect(page.get_by_role("status")).to_contain_text("is in the trash")
    assert sorted(GeneList.objects.filter(trashed=None).values_list("name", flat=True)) == ["first", "second"]

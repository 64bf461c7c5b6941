"""Correcting a reading, editing a sheet and combining, in the browser."""

import pytest
from playwright.sync_api import expect

from portal.datasets.models import Dataset
from tests.portal.fixtures import make_dataset, table

PASTE = """(input, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def samples(owner_page, live_server, dataset):
    owner_page.goto(f"{live_server.url}/datasets/{dataset.id}/samples")
    expect(owner_page.locator("#cells tbody tr")).to_have_count(6)
    return owner_page


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")
    return Dataset.objects.get().revision.load().arrays.annotations


def test_roles_are_corrected_among_thousands_of_columns(owner_page, live_server, owner, eager_jobs):
    owner_page.goto(live_server.url + make_dataset(owner, table(5, 5000)).get_absolute_url())
    owner_page.get_by_role("button", name="Correct…").click()
    owner_page.get_by_label("Role of NAME").select_option("Gene id")
    owner_page.get_by_label("Find columns").fill("a49")
    owner_page.get_by_label("Take every column").select_option("Left out")
    owner_page.get_by_role("button", name="Read again").click()
    expect(owner_page.locator(".figures dd").nth(1)).to_have_text(f"{5000 - 111:,}")
    assert Dataset.objects.get().revision.load().genes.ids[0] == "gene 0"


def test_cells_are_typed_and_pasted_and_columns_renamed(samples):
    samples.get_by_role("button", name="Add a column").click()
    samples.keyboard.type("Group\n")
    expect(samples.get_by_label("Group of a0")).to_be_focused()
    samples.keyboard.type("control\nheat\n")
    samples.get_by_label("Group of a4").evaluate(PASTE, 'cold\t"two\nlines"\r\n"say ""so"""\t\r\n')
    expect(samples.get_by_label("Column 2 of a4")).to_have_value("two lines")
    samples.get_by_label("Rename or delete Column 2").click()
    samples.get_by_role("dialog").get_by_label("Name").fill("Note")
    samples.keyboard.press("Enter")
    expect(samples.get_by_label("Note of a4")).to_be_visible()
    assert saved(samples) == {
        "Group": ["control", "heat", "", "", "cold", 'say "so"'],
        "Note": ["", "", "", "", "two lines", ""],
    }

    samples.get_by_label("Group of a5").evaluate(PASTE, "one\ntoo many\n")
    expect(samples.get_by_label("Group of a5")).to_have_value('say "so"')
    samples.get_by_role("button", name="Undo").click()
    expect(samples.get_by_label("Column 2 of a4")).to_be_visible()


def test_a_sheets_leftovers_are_paired_by_hand(samples):
    file = {"name": "s.csv", "mimeType": "text/csv", "buffer": b"name,dose\na0,1\na1fb,2\nother,3\n"}
    samples.get_by_label("Add from a file").set_input_files(file)
    expect(samples.get_by_label("Row for a1")).to_have_value("a1fb")
    samples.get_by_label("Row for a3").select_option("other")
    samples.get_by_role("button", name="Pair these").click()
    expect(samples.get_by_label("dose of a3")).to_have_value("3")
    assert saved(samples) == {"dose": ["1", "2", "", "3", "", ""]}


def test_datasets_are_combined(owner_page, live_server, dataset, eager_jobs):
    make_dataset(dataset.owner, table(20, 4), "more.txt")
    owner_page.goto(f"{live_server.url}/datasets/combine?with={dataset.id}")
    owner_page.get_by_role("button", name="Combine").click()
    expect(owner_page.get_by_role("alert")).to_contain_text("Choose from 2")
    owner_page.get_by_label("more").check()
    owner_page.get_by_role("button", name="Combine").click()
    expect(owner_page.locator(".figures dd")).to_have_text(["20", "10", "none", "log ratio"])

"""The Analyse page, as it is typed into."""

import json

import pytest
from playwright.sync_api import expect

from portal.datasets.models import Dataset
from portal.datasets.sheets import add_array_column
from portal.genelists.lists import save_list
from portal.jobs.models import Job
from tests.browser.test_accessibility import faults
from tests.browser.waiting import Held, timers_stopped


@pytest.fixture
def analyse(owner_page, live_server, dataset):
    add_array_column(dataset, "Group", dict(enumerate("xxxxyy")))
    save_list(dataset.owner, "Five", ["g1", "g2", "g3", "g4", "g5"], "", dataset)
    owner_page.goto(f"{live_server.url}/datasets/{dataset.id}/analyse")
    expect(owner_page.locator("#outlook")).to_have_text("30 genes × 6 arrays")
    return owner_page


def add(page, name):
    page.get_by_text("Add a step").click()
    page.locator(f"[data-add={name}]").click()
    return page.locator(f"#recipe [data-step={name}]")


def choose(page, entry):
    page.locator("#recipe-menu summary").click()
    page.get_by_role("button", name=entry).click()


def test_steps_are_added_moved_and_removed_and_back_finds_them(analyse):
    add(analyse, "center")
    add(analyse, "top").get_by_label("Genes", exact=True).fill("12")
    expect(analyse.locator("#recipe h3")).to_have_text(
        ["Enough good values", "Most variable genes", "Center"]
    )
    analyse.locator("#recipe [data-move=up]").last.click()
    analyse.locator("#recipe [data-remove]").first.click()
    expect(analyse.locator("#plan:not(.asking) [data-left]")).to_have_text(["30 genes", "12 genes"])
    analyse.get_by_role("button", name="Run").click()
    analyse.get_by_role("button", name="Cancel").wait_for()
    center, top = Job.objects.results().get().spec["recipe"]
    assert (top["n"], center["step"]) == (12, "center")
    analyse.go_back()
    expect(analyse.locator("#recipe [data-left]")).to_have_text(["30 genes", "12 genes"])


def test_the_histogram_follows_the_threshold_and_an_empty_step_is_marked(analyse):
    step = add(analyse, "spread")
    step.get_by_label("Above").fill("99")
    expect(step.locator(".plot-guides text")).to_have_text("99")
    expect(step.locator("[data-refusal]")).to_contain_text("This leaves none of the 30 genes")
    expect(analyse.locator("#refusal")).to_have_text("Step 2 stops the recipe.")
    step.get_by_label("Above").fill("x")
    expect(step.locator(".field-error:visible")).to_contain_text("Should be a valid number")
    step.get_by_label("Above").fill("0")
    expect(analyse.locator("#refusal")).to_be_hidden()


def test_an_answer_to_an_older_form_is_never_shown(analyse):
    genes = add(analyse, "top").get_by_label("Genes", exact=True)
    expect(analyse.locator("#plan.asking")).to_have_count(0)
    previews = Held(analyse, "**/preview")
    genes.fill("11")
    genes.fill("22")
    previews.release()
    previews.wait()
    expect(analyse.locator("#outlook")).to_have_text("30 genes × 6 arrays")
    previews.release()
    expect(analyse.locator("#outlook")).to_have_text("22 genes × 6 arrays")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_counts_stay_readable_while_an_answer_is_awaited(analyse, theme):
    analyse.emulate_media(color_scheme=theme)
    previews = Held(analyse, "**/preview")
    add(analyse, "top")
    expect(analyse.locator("#plan.asking")).to_have_count(1)
    analyse.evaluate("Promise.all(document.getAnimations().map((fading) => fading.finished))")
    assert not faults(analyse)
    previews.release()


def test_arrays_are_ticked_and_genes_come_from_a_saved_list(analyse):
    step = add(analyse, "arrays")
    step.get_by_label("Choose by").select_option("Group")
    step.get_by_role("button", name="Pick from a list").click()
    analyse.get_by_role("dialog").get_by_label("x", exact=True).check()
    analyse.get_by_role("button", name="Use these").click()
    add(analyse, "genes").get_by_label("Add the genes of a saved list").select_option(label="Five")
    expect(analyse.locator("#outlook")).to_have_text("5 genes × 4 arrays")
    analyse.get_by_role("button", name="k-means").click()
    expect(analyse.get_by_role("button", name="k-means")).to_have_attribute("aria-current", "true")
    expect(analyse.locator("#outlook")).to_have_text("5 genes × 4 arrays")


def test_a_recipe_is_saved_and_reused_and_its_selection_taken_away(analyse, eager_jobs):
    step = add(analyse, "top")
    step.get_by_label("Genes", exact=True).fill("12")
    choose(analyse, "Save this recipe")
    analyse.get_by_role("dialog").get_by_label("Name").fill("Dozen")
    with timers_stopped(analyse):
        analyse.keyboard.press("Enter")
        expect(analyse.locator("#toast")).to_contain_text("Saved")
    step.get_by_role("button", name="Remove").click()
    expect(analyse.locator("#outlook")).to_have_text("30 genes × 6 arrays")
    choose(analyse, "Use “Dozen”")
    expect(analyse.locator("#outlook")).to_have_text("12 genes × 6 arrays")

    with analyse.expect_download() as recipe:
        choose(analyse, "Download this recipe")
    assert json.loads(recipe.value.path().read_text())[1] == {"step": "top", "n": 12}
    with analyse.expect_download() as data:
        choose(analyse, "Download the selected data")
    assert data.value.path().read_text().count("\ng") == 12
    choose(analyse, "Keep the selected data")
    analyse.get_by_role("button", name="Keep", exact=True).click()
    expect(analyse.get_by_text("Selected from “yeast”")).to_be_visible()
    assert Dataset.objects.get(name="yeast (selection)").revision.load().shape == (12, 6)

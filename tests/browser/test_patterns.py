"""The pages of partitions, correlated genes and principal components."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from analysis.dataset import Axis
from analysis.formats import write
from portal.genelists.models import GeneList
from portal.jobs.models import Job
from tests.browser.test_accessibility import faults, screen  # noqa: F401
from tests.browser.viewer import Viewer
from tests.portal.fixtures import make_dataset, make_result
from tests.portal.patterns.results import finished
from tests.portal.viewer.results import MARKUP
from tests.samples import dataset_of, random_values


@pytest.fixture
def slopes(owner, tmp_path):
    """Ten genes that rise, then ten that fall."""
    values = np.repeat([[1], [-1]], 10, axis=0) * np.linspace(-3, 3, 8) + random_values(20, 8) / 20
    genes = Axis.of(
        [f"{way}{i}" for way in ("up", "down") for i in range(10)], annotations={"NAME": [MARKUP] * 20}
    )
    arrays = Axis.of([f"t{j}" for j in range(8)], annotations={"batch": ["early"] * 4 + [MARKUP] * 4})
    write(dataset_of(values, genes=genes, arrays=arrays), tmp_path / "slopes.gct")
    return make_dataset(owner, (tmp_path / "slopes.gct").read_bytes(), "slopes.gct")


@pytest.fixture
def visit(owner_page, live_server):
    def go(job, rest=""):
        owner_page.goto(live_server.url + job.get_absolute_url() + rest)
        return owner_page

    return go


def corner(canvas):
    """The colour of a small heatmap's first cell, once it is painted."""
    expect(canvas).to_have_attribute("width", "8")
    return canvas.evaluate("canvas => [...canvas.getContext('2d').getImageData(0, 0, 1, 1).data]")[:3]


def listed(page):
    return page.locator("#ranking tbody td:first-child")


def test_a_map_keeps_its_shape_and_leads_to_a_partitions_tree_and_list(visit, slopes):
    page = visit(finished(slopes, "som", grid="4x2", steps=60))
    cards = page.locator(".partition")
    expect(cards.nth(5)).to_contain_text("(1, 1)")
    expect(page.locator("[data-profile] svg").first).to_be_visible()
    above, below = cards.nth(1).bounding_box(), cards.nth(5).bounding_box()
    assert above["x"] == below["x"] and above["y"] < below["y"]
    expect(page.locator(".vacant").first).to_contain_text("Empty")
    card = page.locator(".partition:not(.vacant)").first
    size, colour = int(re.search(r"(\d+) gene", card.inner_text())[1]), corner(card.locator("canvas"))
    card.click(position={"x": 5, "y": 5})
    page.wait_for_url(re.compile("part="))
    ids = Viewer(page, page.url).ids("genes")
    assert len(ids) == size and np.argmax(colour) == (1 if ids[0].startswith("up") else 0)
    page.get_by_role("link", name="All", exact=True).click()
    card.get_by_role("button", name="Save as list").click()
    page.get_by_role("heading", name=re.compile("slopes, partition")).wait_for()
    assert GeneList.objects.get().ids == ids


def test_choose_for_me_runs_the_gap_statistic_and_shows_its_curve(
    owner_page, live_server, slopes, eager_jobs
):
    owner_page.goto(f"{live_server.url}/datasets/{slopes.id}/analyse?method=kmeans")
    choose, k = owner_page.get_by_label("Choose for me"), owner_page.get_by_label("Partitions (k)")
    k.fill("5")
    expect(choose).not_to_be_checked()
    choose.check()
    owner_page.get_by_label("Stability runs").fill("2")
    owner_page.get_by_role("button", name="Run", exact=True).click()
    expect(owner_page.get_by_role("img", name=re.compile("gap statistic.*2 was chosen"))).to_be_visible()
    expect(owner_page.locator(".stability")).to_contain_text(["1.00", "1.00"])
    assert Job.objects.results().get().spec["params"]["k"] == "auto"


def test_a_gene_in_the_viewer_leads_to_its_correlated_genes_which_can_be_saved(visit, slopes):
    page = visit(make_result(slopes), "#search=down3")
    page.get_by_role("button", name="Correlated genes").click()
    expect(listed(page)).to_have_text([re.compile("down[^3]")] * 9)
    page.get_by_label("Direction").select_option("negative")
    expect(listed(page)).to_have_text([re.compile("up")] * 10)
    assert np.argmax(corner(page.locator("#ranking canvas").first)) == 1
    page.get_by_role("button", name="Save as list").click()
    page.get_by_role("link", name="Mirroring down3").wait_for()
    assert GeneList.objects.get().ids == listed(page).all_inner_texts()
    page.get_by_role("link", name="up4").click()
    expect(listed(page)).to_have_text([re.compile("down")] * 10)
    page.go_back()
    expect(page.locator("#asked")).to_have_text(f"down3 · {MARKUP}")


def test_several_genes_of_a_partition_are_searched_for_by_their_mean(visit, slopes):
    page = visit(finished(slopes, "kmeans", centroids=["up0", "down0"]), "?part=1#genes.selected=[0,4]")
    page.get_by_role("button", name="Correlated genes").click()
    expect(listed(page)).to_have_text([re.compile("down")] * 10)


def test_a_drawn_profile_finds_its_genes_and_a_wrong_name_says_so(visit, slopes):
    page = visit(finished(slopes, "correlate"))
    box = page.locator("#sketch svg").bounding_box()
    page.mouse.move(box["x"] + 45, box["y"] + 180)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 20, box["y"] + 20, steps=2)
    page.mouse.up()
    expect(listed(page)).to_have_text([re.compile("up")] * 10)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download table").click()
    assert len(download.value.path().read_text().splitlines()) == 11
    page.get_by_label("Gene", exact=True).fill("sideways")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No gene has the id or name 'sideways'")
    expect(page.locator("#answer")).to_be_hidden()


def test_components_and_colours_are_chosen_and_survive_a_reload(visit, slopes):
    page = visit(finished(slopes, "pca"))
    expect(page.locator("#scatter .plot-legend li")).to_have_text([MARKUP, "early"])
    page.get_by_label("Up", exact=True).select_option("3")
    page.get_by_label("Colour by").select_option("")
    page.get_by_label("Mark arrays").fill("T7")
    page.reload()
    expect(page.get_by_role("img", name=re.compile(r"along PC1 \(100%\) and PC3"))).to_be_visible()
    expect(page.locator("#scatter .plot-rings text")).to_have_text(["t7"])
    expect(page.locator("#scatter .plot-legend")).to_have_count(0)
    page.get_by_role("button", name="genes that lead PC1").click()
    page.get_by_role("link", name="Leading PC1").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Leading PC1")


def test_a_partition_of_arrays_counts_the_groups_of_the_sample_sheet(visit, slopes):
    page = visit(finished(slopes, "kmeans", axis="arrays", k=2))
    assert sorted(page.locator(".tally").all_inner_texts()) == [f"batch: {MARKUP} × 4", "batch: early × 4"]


def test_the_pages_have_no_serious_fault(visit, slopes, screen):  # noqa: F811
    found = []
    for method, params, drawn in (
        ("som", {"grid": "6x2", "steps": 60, "stability_runs": 1}, "[data-profile] svg"),
        ("kmeans", {"axis": "arrays"}, "#gap-curve svg"),
        ("correlate", {"gene": "up1"}, "#ranking canvas"),
        ("pca", {}, "#scatter canvas"),
    ):
        page = visit(finished(slopes, method, **params))
        page.locator(drawn).first.wait_for()
        found += faults(page)
    assert not found

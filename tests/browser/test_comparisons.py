"""Comparisons, time courses and networks, as a user meets them."""

import re
from urllib.parse import urlsplit

import numpy as np
import pytest
from django.urls import reverse
from playwright.sync_api import expect

from portal.genelists.models import GeneList
from portal.jobs.models import Job
from tests.analysis.statistics.experiments import numbers, read_table
from tests.analysis.statistics.test_network import feedback_loop
from tests.browser.test_accessibility import faults, screen  # noqa: F401
from tests.portal.comparisons.studies import MARKUP, analysed, comparison, study, upload


@pytest.fixture
def visit(owner_page, live_server):
    def open_result(job):
        owner_page.goto(live_server.url + job.get_absolute_url())
        expect(part(owner_page, "count")).not_to_be_empty()
        return owner_page

    return open_result


def part(page, name):
    return page.locator(f"[data-part={name}]")


def saved_ids(page):
    page.get_by_role("button", name="Save as gene list").click()
    expect(part(page, "saved")).to_contain_text("Saved")
    return set(GeneList.objects.latest("created").ids)


def newest_run(page, button):
    before = urlsplit(page.url).path
    page.get_by_role("button", name=button, exact=isinstance(button, str)).click()
    # Only another path counts: a page also rewrites its own address as its form changes.
    page.wait_for_url(lambda url: urlsplit(url).path != before)
    job = Job.objects.results().latest("created")
    assert job.is_done, job.error
    return job


def test_thresholds_make_the_list_that_is_saved_and_downloaded(owner, visit):
    page = visit(job := comparison(owner))
    rows = read_table(job.folder / "genes.tsv")
    page.get_by_label("Direction").select_option("up")
    page.get_by_label("Fold change at least").fill("4")
    page.get_by_label("Difference at least").fill("100")
    passes = (
        (numbers(rows, "q") < 0.05)
        & (numbers(rows, "log2_fold_change") >= 2)
        & (numbers(rows, "difference") >= 100)
    )
    expected = {rows[at]["gene"] for at in np.flatnonzero(passes)}
    assert 2 < len(expected) < 20
    assert saved_ids(page) == expected
    with page.expect_download() as download:
        page.get_by_role("button", name="Download hits").click()
    assert {row["gene"] for row in read_table(download.value.path())} == expected
    page.reload()
    expect(part(page, "count")).to_contain_text(f"{len(expected)} genes of 199")


def test_a_gene_picked_in_the_table_is_marked_everywhere(owner, visit):
    page = visit(comparison(owner))
    page.get_by_label("Find a hit").fill("img")
    page.get_by_role("button", name=MARKUP).click()
    for name in ("gene-name", "volcano", "ma", "heatmap"):
        expect(part(page, name)).to_contain_text(MARKUP)
    expect(part(page, "bands").locator("small")).to_have_text(["untreated (8)", "drug (8)"])


def test_hits_are_clustered_though_the_recipe_had_a_top_step(owner, visit, eager_jobs):
    page = visit(comparison(owner, ["top:n=3"]))
    job = newest_run(page, "Cluster hits")
    assert len(read_table(job.folder / "study.pcl")) - 1 == GeneList.objects.get().size > 15


def test_one_click_adjusts_for_an_unbalanced_column(owner, visit, eager_jobs):
    page = visit(comparison(owner))
    expect(part(page, "balance")).to_contain_text("site is unbalanced")
    assert newest_run(page, re.compile("Adjust for site")).spec["params"]["batch"] == ["site"]
    expect(part(page, "count")).not_to_be_empty()
    expect(part(page, "balance")).to_be_hidden()


def test_arrays_are_marked_from_the_sheet_and_refined_by_hand(owner, owner_page, live_server, eager_jobs):
    page = owner_page
    page.goto(live_server.url + reverse("results:analyse", args=[study(owner).id]) + "?method=compare")
    page.get_by_label("Mark arrays").select_option("treatment")
    expect(page.get_by_label("untreated: Baseline")).to_be_checked()
    assert not faults(page)
    page.get_by_label("Mark arrays").select_option("")
    page.get_by_label("a1: Not used").click()
    page.get_by_label("a14: Not used").click(modifiers=["Shift"])
    params = newest_run(page, "Run").spec["params"]
    assert (params["by"], params["baseline"], params["experiment"]) == (None, ["a0"], ["a15"])
    expect(page.get_by_label("Fold change at least")).to_have_value("2")
    expect(page.get_by_label("q below")).to_have_count(0)


def test_a_shape_of_a_time_course_becomes_a_gene_list(owner, visit):
    page = visit(analysed(study(owner), "timecourse", by="treatment"))
    page.get_by_label("Test", exact=True).select_option("time")
    page.get_by_role("button", name="peaks / peaks").click()
    assert saved_ids(page) == {f"g{gene}" for gene in range(30, 35)}
    expect(part(page, "gene").locator("circle")).to_have_count(16)
    expect(part(page, "gene").locator(".plot-line")).to_have_count(2)


def test_confidence_thins_the_graph_whose_genes_become_a_list(owner, visit):
    page = visit(analysed(upload(owner, feedback_loop()), "network"))
    page.get_by_label("Confidence at least").fill("0.95")
    expect(page.locator(".edge")).to_have_count(3)
    assert saved_ids(page) == {"g0", "g1", "g2"}
    page.locator(".node").first.press("Enter")
    expect(part(page, "count")).to_contain_text("2 edges")
    expect(page.locator(".edge.dim")).to_have_count(1)


@pytest.mark.usefixtures("screen")
def test_the_pages_have_no_serious_fault(owner, visit):
    dataset = study(owner)
    jobs = [
        analysed(dataset, "compare", by="treatment"),
        analysed(dataset, "timecourse"),
        analysed(dataset, "network", clusters=5),
    ]
    assert not [fault for job in jobs for fault in faults(visit(job))]

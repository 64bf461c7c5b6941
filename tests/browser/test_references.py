"""From ids to what they mean, in the browser."""

import pytest
from playwright.sync_api import expect

from analysis.example import example_dataset
from analysis.formats import write
from analysis.sheets import read_sheet
from portal.datasets.sheets import editing
from portal.references.indexing import add_example_references
from portal.results.work import start_method
from tests.browser.test_accessibility import violations
from tests.portal.fixtures import make_dataset, make_result, run_jobs

pytestmark = pytest.mark.usefixtures("eager_jobs")


def check(page, name):
    """Clean under axe, in light and dark."""
    for theme in ("dark", "light"):
        page.evaluate("theme => { document.documentElement.dataset.theme = theme }", theme)
        assert not violations(page), f"{name}, {theme}"


def upload(page, url, *paths):
    page.goto(f"{url}/references/")
    page.get_by_label("Files").set_input_files(paths)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("heading", name="What it holds")).to_be_visible()


def run(page):
    page.get_by_role("button", name="Run on").click()
    page.locator("[data-part=table] tbody tr").first.wait_for()


@pytest.fixture
def example(owner, tmp_path):
    write(example_dataset(), tmp_path / "example.pcl")
    add_example_references(owner)
    return make_dataset(owner, (tmp_path / "example.pcl").read_bytes(), "example.pcl")


def test_the_example_goes_from_a_named_branch_to_its_terms_and_motifs(owner_page, live_server, example):
    page = owner_page
    page.goto(live_server.url + make_result(example).get_absolute_url())
    names = page.locator("[data-part=branch-names] button")
    names.first.wait_for()
    assert {"ribosomal protein (simulated)", "respiration (simulated)"} <= set(names.all_inner_texts())
    check(page, "tree")
    page.get_by_role("button", name="general stress response (simulated)").click()
    page.get_by_role("button", name="Enrichment").click()
    expect(page.get_by_label("Annotations")).to_contain_text("matches 100% of the ids")
    expect(page.get_by_role("link", name="Branch: general stress response")).to_be_visible()
    check(page, "options")
    run(page)
    expect(page.locator("[data-part=term] h2")).to_have_text("general stress response (simulated)")
    page.get_by_role("button", name="Save as gene list").click()
    page.get_by_role("link", name="general stress response").click()
    expect(page.get_by_text("2,000 genes that could have been in it")).to_be_visible()
    check(page, "list")

    page.get_by_role("link", name="Upstream motifs").click()
    run(page)
    expect(page.locator("[data-part=motif] h2")).to_have_text("AGGGGC")
    expect(page.get_by_text("Closest known: simSTRESS factor")).to_be_visible()
    expect(page.get_by_role("heading", name="1 motif at q < 0.05")).to_be_visible()
    check(page, "motifs")
    page.get_by_label("Find a word").fill("aggggx")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no IUPAC letter")
    page.get_by_label("Find a word").fill("rggggc")
    page.keyboard.press("Enter")
    expect(page.locator("[data-part=motif] h2")).to_have_text("RGGGGC")


def test_partitions_are_named(owner_page, live_server, example):
    job = start_method(example.owner, example, "som", {"grid": "3x2"}, [])
    run_jobs()
    owner_page.goto(live_server.url + job.get_absolute_url())
    expect(owner_page.locator("[data-partition-name]", has_text="(simulated)")).to_have_count(6)
    check(owner_page, "partitions")


@pytest.mark.real_data
def test_gaschs_tree_gets_finer_names_on_zooming_in(owner_page, live_server, owner, real_data):
    page = owner_page
    upload(
        page,
        live_server.url,
        *(real_data / "annotation" / name for name in ("sgd_converted.gaf.gz", "go-basic.obo.gz")),
    )
    gasch = make_dataset(
        owner, (real_data / "matrices/gasch2000_6152x173.tsv.gz").read_bytes(), "gasch.tsv.gz"
    )
    page.goto(live_server.url + make_result(gasch).get_absolute_url())
    broad, fine = (
        page.get_by_role("button", name=name, exact=True)
        for name in ("cytoplasmic translation", "cytosolic ribosome")
    )
    broad.wait_for()
    expect(fine).to_have_count(0)
    check(page, "gasch")
    broad.click()
    expect(fine.first).to_be_visible()
    page.get_by_role("button", name="Enrichment").click()
    page.set_viewport_size({"width": 820, "height": 1100})
    run(page)
    expect(page.locator("[data-part=term] h2")).to_have_text("cytoplasmic translation")
    check(page, "tablet")


@pytest.mark.real_data
def test_airways_ensembl_ids_lead_to_symbols_and_reactome_terms(owner_page, live_server, owner, real_data):
    page = owner_page
    dataset = make_dataset(
        owner, (real_data / "counts/airway_counts_writecsv.csv").read_bytes(), "airway.csv"
    )
    upload(page, live_server.url, real_data / "annotation/ReactomePathways_human.gmt")
    upload(page, live_server.url, real_data / "annotation/human_ids.tsv.gz")
    check(page, "reference")
    page.get_by_role("button", name="Add the names").click()
    expect(page.get_by_text("Added GeneID, Symbol to the gene annotations")).to_be_visible()
    with editing(dataset, "arrays") as draft:
        draft.attach(read_sheet(real_data / "counts/airway_samples.tsv"))
    design = {"by": "treatment", "baseline": "untreated", "experiment": "dexamethasone", "pair": "cell_line"}
    page.goto(live_server.url + start_method(owner, dataset, "compare", design, []).get_absolute_url())
    expect(page.get_by_role("cell", name="SPARCL1").first).to_be_visible()
    page.get_by_role("button", name="Save as gene list").click()
    page.locator("[data-part=saved] a").click()
    page.get_by_role("link", name="Enrichment").click()
    expect(page.get_by_label("Annotations")).to_contain_text("through human_ids")
    run(page)
    check(page, "airway")
    expect(page.locator("[data-part=term] a")).to_contain_text("R-HSA-")
    page.get_by_label("Find a term or gene").fill("matrix")
    expect(page.locator("[data-part=table]")).to_contain_text("Extracellular matrix organization")


@pytest.mark.real_data
def test_gds507s_probes_lead_to_cytobands(owner_page, live_server, owner, real_data):
    page = owner_page
    dataset = make_dataset(owner, (real_data / "geo/GDS507.soft.gz").read_bytes(), "GDS507.soft.gz")
    upload(page, live_server.url, real_data / "geo/GPL97.annot.gz")
    upload(page, live_server.url, real_data / "annotation/gene_cytoband.tsv.gz")
    genes = dataset.revision.load().genes
    zinc_fingers = [
        id for id, name in zip(genes.ids, genes.annotations["NAME"], strict=True) if name.startswith("ZNF")
    ]
    page.goto(f"{live_server.url}/gene-lists/")
    page.get_by_label("Gene ids").fill("\n".join(zinc_fingers))
    page.get_by_role("button", name="Save the list").click()
    page.get_by_role("link", name="Enrichment").click()
    cytobands = page.get_by_role("option", name="gene_cytoband (matches").get_attribute("value")
    page.get_by_label("Annotations").select_option(cytobands)
    page.get_by_label("Background").select_option(label="The genes of GDS507")
    page.get_by_label("Source").select_option("cytoband")
    run(page)
    expect(page.locator("[data-part=term] h2")).to_contain_text("19q")
    page.get_by_text("Ids left out").click()
    expect(page.get_by_role("group", name="Of more than one gene")).to_contain_text("_at")
    check(page, "cytobands")
    page.goto(f"{live_server.url}/references/")
    check(page, "references")

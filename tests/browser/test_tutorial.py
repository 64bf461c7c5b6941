"""Follows docs/tutorial.md. Every control that it presses must be named in bold there."""

import re

import pytest
from playwright.sync_api import expect

from portal.manual.book import FOLDER
from tests.browser.waiting import loaded

pytestmark = [pytest.mark.real_data, pytest.mark.usefixtures("eager_jobs")]

TUTORIAL = " ".join((FOLDER / "tutorial.md").read_text().split())
CLUSTERS = re.findall(r"\| ([a-z][^|]+) \| [^|]+ \| (\d+) \| ([^|]+) \|", TUTORIAL)
REFERENCES = [
    ("annotation/go-basic.obo.gz", "annotation/sgd_converted.gaf.gz"),
    ("sequences/genome_S288C.fa.gz", "sequences/genes.gff3"),
    ("sequences/JASPAR2024_CORE_fungi.jaspar",),
]


class Reader:
    def __init__(self, page):
        self.page = page

    def press(self, words):
        assert f"**{words}**" in TUTORIAL
        loaded(self.page.locator("main :is(a, button, summary):visible", has_text=words).first).click()

    def field(self, words):
        assert f"**{words}**" in TUTORIAL
        return loaded(self.page.get_by_label(re.compile(f"^{words}")).first)

    def part(self, name):
        return self.page.locator(f"[data-part={name}]")


def test_the_tutorial_leads_to_spellmans_clusters_and_their_motif(owner_page, live_server, real_data):
    page, reader = owner_page, Reader(owner_page)
    page.goto(live_server.url)
    for number, files in enumerate(REFERENCES):
        reader.press("Add another reference" if number else "Add a reference")
        reader.field("Files").set_input_files([real_data / file for file in files])
        reader.press("Upload")

    page.get_by_role("link", name="Home").click()
    reader.field("Choose files").set_input_files(real_data / "matrices/spellman_6178x77.txt")
    for words in ("Add its gene names", "Analyse", "Add a step", "Choose genes"):
        reader.press(words)
    ids = (real_data / "truth/orf800.txt").read_text()
    reader.field("Names").evaluate("(box, ids) => { box.value = ids }", ids)  # typing 800 lines is slow
    reader.field("Arrays").select_option(label="None")
    reader.press("Run")

    expect(reader.part("range")).to_have_text("757 genes × 77 arrays")
    reader.field("Contrast").fill("2")
    assert len(CLUSTERS) == 5
    for name, size, symbols in CLUSTERS:
        page.get_by_role("button", name=name, exact=True).click()
        expect(reader.part("summary")).to_contain_text(f"{size} genes")
        for symbol in symbols.split(", "):
            expect(reader.part("gene-list")).to_contain_text(symbol)
        reader.press("Whole map")

    reader.field("Find genes").fill("CLN2")
    for _ in range(6):
        reader.press("Widen")
    reader.press("Enrichment")
    reader.press("Run on 67 ids")
    expect(page.get_by_role("heading", level=1)).to_have_text("Branch around CLN2")
    expect(reader.part("term").locator("h2")).to_have_text("DNA replication")

    reader.press("Gene list")
    reader.press("Upstream motifs")
    reader.press("Run on 67 ids")
    expect(reader.part("motif").locator("h2")).to_have_text("ACGCG")
    expect(reader.part("motif")).to_contain_text("Closest known: MBP1::SWI6")

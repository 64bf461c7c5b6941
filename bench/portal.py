"""A running portal: previews through HTTP, and in Chromium the way from "Run" to a painted heatmap."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from analysis.formats import write
from analysis.scale import Scale
from bench.harness import Row, best_of, real_file
from bench.selection import simulated
from tests.server import PASSWORD, Portal, chromium_path, environment, serving

GASCH = "matrices/gasch2000_6152x173.tsv.gz"
PAINTED = """() => {
  const [mark] = performance.getEntriesByName("heatmap-painted");
  return mark && performance.timeOrigin + mark.startTime;
}"""


def rows() -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as folder,
        environment(Path(folder, "data")) as variables,
        serving(variables) as portal,
    ):
        portal.add_user("bench")
        if path := real_file(GASCH):
            yield _painting(portal, _uploaded(portal, path))
        for genes, arrays, limit in ((20_000, 100, 0.2), (60_000, 500, 1.0)):
            path = Path(folder, "counts.tsv")
            write(simulated(genes, arrays, Scale.COUNT), path)
            seconds = _previewing(portal, _uploaded(portal, path))
            yield Row(f"Counts after a keystroke, through HTTP, {genes:,} × {arrays}", seconds, limit=limit)


def _uploaded(portal: Portal, path: Path) -> str:
    dataset = portal.upload(path.name, path.read_bytes())[1]["id"]
    return str(portal.ended(f"/api/datasets/{dataset}")["id"])


def _previewing(portal: Portal, dataset: str) -> float:
    """The first step is the one that changes, so no earlier answer is of any use."""
    least_counts = itertools.count(5)

    def ask() -> None:
        recipe = [f"expressed:min_count={next(least_counts)}", "log-cpm", "top:n=2000", "center"]
        answer = portal.call(f"/api/datasets/{dataset}/preview", {"recipe": recipe, "method": "cluster"})[1]
        assert answer["genes"] == 2000

    return best_of(ask, 4)


def _painting(portal: Portal, dataset: str) -> Row:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page()
        page.set_default_timeout(300_000)
        page.goto(portal.url)
        page.get_by_label("Username").fill("bench")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(portal.url + "/")
        # The first run may meet a server that is still warming up.
        seconds = min(_run_to_paint(page, portal, dataset) for _ in range(4))
    return Row("Gasch in the portal, from Run to a painted heatmap", seconds, limit=2)


def _run_to_paint(page: Page, portal: Portal, dataset: str) -> float:
    page.goto(f"{portal.url}/datasets/{dataset}/analyse")
    page.get_by_role("button", name="Run").focus()
    start = time.time()
    page.keyboard.press("Enter")
    return page.wait_for_function(PAINTED, polling=100).json_value() / 1000 - start

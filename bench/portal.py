"""Gasch's yeast matrix through a running portal, in Chromium: from "Run" to a painted heatmap."""

import tempfile
import time
from collections.abc import Iterator

from playwright.sync_api import Page, sync_playwright

from bench.harness import Row, real_file
from tests.server import PASSWORD, Portal, chromium_path, environment, serving

GASCH = "matrices/gasch2000_6152x173.tsv.gz"
PAINTED = """() => {
  const [mark] = performance.getEntriesByName("heatmap-painted");
  return mark && performance.timeOrigin + mark.startTime;
}"""


def rows() -> Iterator[Row]:
    path = real_file(GASCH)
    if path is None:
        return
    with (
        tempfile.TemporaryDirectory() as folder,
        environment(folder) as variables,
        serving(variables) as portal,
        sync_playwright() as playwright,
    ):
        portal.add_user("bench")
        dataset = portal.upload(path.name, path.read_bytes())[1]["id"]
        portal.ended(f"/api/datasets/{dataset}")
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page()
        page.set_default_timeout(300_000)
        page.goto(portal.url)
        page.get_by_label("Username").fill("bench")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(portal.url + "/")
        # The first run may meet a server that is still warming up.
        seconds = min(_run_to_paint(page, portal, dataset) for _ in range(4))
    yield Row("Gasch in the portal, from Run to a painted heatmap", seconds, limit=2)


def _run_to_paint(page: Page, portal: Portal, dataset: str) -> float:
    page.goto(f"{portal.url}/datasets/{dataset}/analyse")
    page.get_by_role("button", name="Run").focus()
    start = time.time()
    page.keyboard.press("Enter")
    return page.wait_for_function(PAINTED, polling=100).json_value() / 1000 - start

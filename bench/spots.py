"""Two-colour arrays: reading and normalising beside limma, memory with scans, and a screenful of spots."""

import gzip
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from analysis.spots.crops import write_crops
from analysis.spots.options import SpotOptions
from analysis.spots.reading import read_arrays
from analysis.spots.retrieval import retrieve
from bench.harness import Row, best_of, in_fresh_process, real_file
from tests.analysis.spots.slides import channels, gpr_columns
from tests.r import run_r
from tests.server import PASSWORD, Portal, chromium_path, environment, serving

ARRAYS, SCANNED = 100, 40
LIMMA = """library(limma)
files <- list.files("{folder}", "gpr$", full.names = TRUE)
work <- function() normalizeWithinArrays(read.maimages(files, "genepix"), method = "{method}")
give(seconds = system.time(work())[["elapsed"]])"""
# From the click to the end of the frame that shows the last tile.
SHOW_SPOTS = """async () => {
  const start = performance.now();
  document.querySelector("[name=cells][value=spots]").click();
  while (!document.querySelector("[data-complete=true]")) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done));
  return performance.now() - start;
}"""


def rows() -> Iterator[Row]:
    source = real_file("arrays/yeast_timecourse")
    if source is None:
        return
    originals = sorted(source.iterdir())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"slide{number}.gpr" for number in range(ARRAYS)]
        for number, path in enumerate(paths):
            path.write_bytes(gzip.decompress(originals[number % len(originals)].read_bytes()))
        yield from _beside_limma(folder, paths)
        for number, original in enumerate(originals):
            red, green = channels(*gpr_columns(original))
            red.save(
                folder / f"{number}.scan", "TIFF", append_images=[green], compression="tiff_adobe_deflate"
            )
        for number, path in enumerate(paths[:SCANNED]):
            path.with_suffix(".tif").hardlink_to(folder / f"{number % len(originals)}.scan")
        few, many = (in_fresh_process(_crop, paths[:count])[1] for count in (4, SCANNED))
        yield Row(
            f"Spots of {SCANNED} full scans, peak memory (limit: 1.2 × that of 4)",
            many,
            "MB",
            limit=1.2 * few,
        )
        files = [file for path in paths[:SCANNED] for file in (path, path.with_suffix(".tif"))]
        yield Row(f"A screenful of spots, {SCANNED} arrays", _screenful(folder, files), "ms", limit=500)


def _beside_limma(folder: Path, paths: list[Path]) -> Iterator[Row]:
    for ours, theirs in (("loess", "loess"), ("print-tip", "printtiploess")):
        [peer] = run_r(LIMMA.format(folder=folder, method=theirs))["seconds"]
        seconds = best_of(lambda ours=ours: _retrieve(paths, ours), 2)
        yield Row(f"Read {ARRAYS} GenePix arrays, {ours}", seconds, peers={"limma": float(peer)}, speedup=3)


def _retrieve(paths: list[Path], method: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        retrieve(read_arrays(paths, Path(scratch)).arrays, SpotOptions.parse({"normalize": method}))


def _crop(paths: list[Path]) -> None:
    for path in paths:
        with tempfile.TemporaryDirectory() as scratch:
            found = read_arrays([path, path.with_suffix(".tif")], Path(scratch))
            assert not write_crops(found.arrays[0], found.images, Path(scratch)).problem


def _screenful(folder: Path, files: list[Path]) -> float:
    with (
        environment(folder / "data") as variables,
        serving(variables) as portal,
        sync_playwright() as playwright,
    ):
        portal.add_user("bench")
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page()
        page.set_viewport_size({"width": 1440, "height": 900})
        page.set_default_timeout(200_000)
        result = _clustered(page, portal, files)
        times = []
        for start in (0, 2000, 4000):
            page.goto("about:blank")
            page.goto(f"{portal.url}{result}#genes.zoom=[{start},{start + 40}]")
            page.get_by_role("radio", name="Spots").wait_for()
            times.append(page.evaluate(SHOW_SPOTS))
    return max(times)


def _clustered(page: Page, portal: Portal, files: list[Path]) -> str:
    page.goto(f"{portal.url}/arrays/")
    page.get_by_label("Username").fill("bench")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.locator("#files").set_input_files(files)
    page.get_by_role("button", name="Retrieve data").wait_for()
    arrays = "/api/arrays/" + portal.call("/api/arrays")[1]["items"][0]["id"]
    dataset = portal.call(f"{arrays}/datasets", {})[1]["id"]
    job = portal.call("/api/jobs", {"method": "cluster", "dataset": dataset, "params": {}})[1]
    portal.ended(f"/api/jobs/{job['id']}")
    page.get_by_role("link", name="See the slide").nth(SCANNED - 1).wait_for()
    return job["page"]

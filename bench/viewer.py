"""The viewer in Chromium on 60,000 genes × 500 arrays, against a running portal."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from playwright.sync_api import Page

from analysis.dataset import Axis
from analysis.render.tiles import Bins
from bench.data import with_random_trees
from bench.harness import MEGABYTE, Row, sized
from bench.serving import SCREEN, USER, fetch, in_shell, running, signed_in
from tests.portal.viewer.results import store_result
from tests.samples import dataset_of, random_values
from tests.server import Portal

GENES, ARRAYS = sized(60_000), 500
CASE = f"{GENES:,} × {ARRAYS}"
READERS = 4  # who ask for tiles at once, without a pause
# Milliseconds before the page is asked for. A new window keeps the cores busy for a while.
OPENINGS = {"while its window opens": 0, "once its window is open": 1500}

FIRST_PAINT = """() => {
  const { startTime } = performance.getEntriesByName("heatmap-painted")[0];
  const before = performance.getEntries().filter((entry) => entry.responseEnd <= startTime);
  return [startTime, before.reduce((bytes, entry) => bytes + entry.transferSize, 0)];
}"""
# A turn of the wheel in every frame: in to the labels, sideways, along the genes, and out again.
FRAMES = """async () => {
  const pane = document.querySelector("[data-part=pane]");
  const { x, y, width, height } = pane.getBoundingClientRect();
  const place = { clientX: x + width / 3, clientY: y + height / 3 };
  const wheel = (turn) => new WheelEvent("wheel", { ...turn, ...place });
  const moves = [
    ...Array.from({ length: 130 }, () => wheel({ deltaY: -25 })),
    ...Array.from({ length: 60 }, () => wheel({ deltaX: 25 })),
    ...Array.from({ length: 80 }, () => new KeyboardEvent("keydown", { key: "ArrowDown" })),
    ...Array.from({ length: 130 }, () => wheel({ deltaY: 25 })),
  ];
  const frames = [];
  let last = await new Promise(requestAnimationFrame);
  for (const move of moves) {
    pane.dispatchEvent(move);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""
# From the input to the end of the frame that shows it.
RESPONSE = """async (field, value) => {
  const start = performance.now();
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def rows() -> Iterator[Row]:
    with running() as portal:
        small, large = in_shell(portal, "from bench.viewer import store; store(100); store()")
        # This loads the averaging kernel, as any earlier visit to the server would have.
        _fetch(portal, small, Bins(0, 100, 1), Bins(0, ARRAYS, 1))
        with signed_in(portal) as page:
            yield from _in_browser(page, portal, large)
        slow = np.percentile(_tile_times(portal, large), 95)
        yield Row(f"{CASE}: 95% of tiles, {READERS} readers at once", float(slow), "ms", limit=50)


def store(genes: int = GENES) -> None:
    """Runs in the portal's own shell."""
    from portal.accounts.models import User

    names = [f"SYM{i} member {i % 97} of family {i * 7919 % 5003}, a protein" for i in range(genes)]
    axis = Axis.of([f"ENSG{i:011}" for i in range(genes)], annotations={"NAME": names})
    heatmap = with_random_trees(dataset_of(random_values(genes, ARRAYS, missing=0.03), genes=axis))
    print(store_result(User.objects.get(username=USER), heatmap).get_absolute_url())


def _in_browser(page: Page, portal: Portal, result: str) -> Iterator[Row]:
    browser = page.context.browser
    page.goto(portal.url + result)
    page.locator("[data-settled=true]").wait_for()
    cookies = page.context.storage_state()
    for when, pause in OPENINGS.items():
        visits = []
        for _ in range(3):
            page.context.close()
            page = browser.new_page(viewport=SCREEN, storage_state=cookies)
            page.wait_for_timeout(pause)
            page.goto(portal.url + result)
            page.locator("[data-settled=true]").wait_for()
            visits.append(page.evaluate(FIRST_PAINT))
        painted, transferred = min(visits)
        yield Row(f"{CASE}: first paint in a new browser profile, {when}", painted, "ms", limit=500)
    yield Row(f"{CASE}: sent before first paint", transferred / MEGABYTE, "MB", limit=2)
    slow = np.percentile(page.evaluate(FRAMES), 95)
    yield Row(f"{CASE}: 95% of frames, panning and zooming", float(slow), "ms", limit=20)
    yield Row(f"{CASE}: recolouring", _response(page, "Palette", "blue-yellow"), "ms", limit=100)
    yield Row(f"{CASE}: search for a phrase", _response(page, "Find genes", "family 12"), "ms", limit=100)
    pasted = "\n".join(f"sym{i}" for i in range(0, 70_000, 70))
    yield Row(f"{CASE}: search for 1,000 names", _response(page, "Find genes", pasted), "ms", limit=100)
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [psutil.Process(p["id"]).memory_info() for p in processes if p["type"] == "renderer"]
    tab = max(renderers, key=lambda memory: memory.rss)
    # As in Chromium's task manager, the tab's own memory leaves out the program that all tabs share.
    yield Row(
        f"{CASE}: the tab's own memory", (tab.rss - getattr(tab, "shared", 0)) / MEGABYTE, "MB", limit=300
    )
    yield Row(f"{CASE}: the tab with Chromium's shared code", tab.rss / MEGABYTE, "MB")


def _response(page: Page, label: str, value: str) -> float:
    page.locator("[data-settled=true]").wait_for()
    return page.get_by_label(label).evaluate(RESPONSE, value)


def _tile_times(portal: Portal, result: str) -> list[float]:
    """Tiles of the viewer's own shape, spread evenly over the zooms."""
    rng = np.random.default_rng(0)
    sizes = 2 ** rng.integers(0, 8, 200)
    starts = rng.integers(0, GENES, 200) // (128 * sizes) * (128 * sizes)
    wanted = [
        Bins(start, min(start + 128 * size, GENES), size) for start, size in zip(starts, sizes, strict=True)
    ]
    with ThreadPoolExecutor(READERS) as pool:
        return list(pool.map(lambda genes: _fetch(portal, result, genes, Bins(0, ARRAYS, 1)), wanted))


def _fetch(portal: Portal, result: str, genes: Bins, arrays: Bins) -> float:
    query = "genes={},{},{}&arrays={},{},{}".format(*vars(genes).values(), *vars(arrays).values())
    return fetch(f"{portal.url}{result}view/tile?{query}", Authorization=f"Bearer {portal.token}")

"""The shared plots and the table, each drawn into an otherwise empty page."""

import pytest
from django.templatetags.static import static
from playwright.sync_api import expect

from tests.browser.test_accessibility import violations
from tests.browser.waiting import drawn

GALLERY = """async (folder) => {
  const names = ["dom", "histogram", "lines", "scatter", "heatmap", "table"];
  const all = Object.assign({}, ...(await Promise.all(names.map((name) => import(`${folder}${name}.js`)))));
  const main = Object.assign(document.querySelector("main"), { className: "page" });
  const [grid, heading] = [all.element("div", { className: "columns" }), all.element("h1", {}, "Plots")];
  main.replaceChildren(heading, grid);
  const box = (id) => grid.appendChild(all.element("div", { id }));
  const range = (length, value) => Array.from({ length }, (_, i) => value(i));
  window.heard = [];

  all.histogram(box("histogram"), {
    label: "Intensity", edges: range(41, (i) => 2 ** (i / 3)), counts: range(40, (i) => i * (40 - i) * 30),
    log_axis: true, thresholds: [100], kept: (value) => value > 100, unit: "genes",
  });
  const wave = (shift) => range(12, (i) => (i === 7 ? null : Math.sin(i / 2) + shift));
  all.lines(box("lines"), {
    label: "Profiles", x: { names: range(12, (i) => `heat shock ${i * 5}`) }, y: { title: "Log ratio" },
    series: [{ name: "Mean", y: wave(0), low: wave(-1), high: wave(1), points: true }, { y: wave(2) }],
  });
  const [xs, ys] = [range(60000, Math.sin), range(60000, (i) => Math.cos(i * i) ** 4)];
  [xs[5], ys[5]] = [0, 2];
  all.scatter(box("scatter"), {
    label: "Volcano", xs, ys, x: { title: "Fold change" }, y: { guides: [{ value: 0.9, text: "q = 0.05" }] },
    groups: [{ name: "Same", colour: "var(--plot-dropped)" }, { name: "Up", colour: "var(--plot-up)" }],
    groupOf: (i) => Number(xs[i] > 0.5), describe: (i) => [`<b>g${i}`],
    onClick: (i) => heard.push(i), onSelect: (points) => heard.push(points),
  }).highlight([5]);
  const arrays = range(12, (i) => `array ${i}`);
  const values = range(12, (r) => range(12, (c) => (r + c === 3 ? null : Math.cos((r - c) / 3))));
  all.heatmap(box("heatmap"), { label: "Correlations", values, rows: arrays, columns: arrays, title: "r" });
  all.table(main.appendChild(all.element("div", { id: "table" })), {
    label: "Genes", rows: range(60000, (i) => i), pageSize: 5, search: "Find a gene",
    onPick: (i) => heard.push(i),
    columns: [
      { title: "Gene", value: (i) => `g${i}` },
      { title: "p", value: (i) => (i === 1 ? null : 10 ** -(i % 300)), numeric: true },
    ],
  });
}"""


@pytest.fixture
def gallery(page, live_server):
    page.goto(f"{live_server.url}/accounts/login/")
    page.evaluate(GALLERY, static("plots/dom.js").removesuffix("dom.js"))
    drawn(page)  # each new box has narrowed the earlier ones
    return page


def test_every_plot_is_drawn_and_passes_axe(gallery):
    expect(gallery.locator("#histogram .plot-bar.dropped")).to_have_count(19)
    expect(gallery.locator("#lines .plot-line")).to_have_count(4)  # each is broken at its gap
    expect(gallery.locator("#heatmap .plot-legend")).to_have_text("r−11")
    assert not violations(gallery)


def test_a_point_is_named_clicked_and_boxed(gallery):
    ring = gallery.locator("#scatter .plot-rings path").bounding_box()
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    gallery.mouse.click(x, y)
    expect(gallery.locator(".tooltip")).to_have_text("<b>g5")
    gallery.mouse.move(x - 30, y - 10)
    gallery.mouse.down()
    gallery.mouse.move(x + 30, y + 30)
    gallery.mouse.up()
    gallery.get_by_role("application").focus()
    gallery.keyboard.press("ArrowDown")
    gallery.keyboard.press("Enter")
    assert gallery.evaluate("heard") == [5, [5], 5]


def test_the_table_sorts_searches_and_pages(gallery):
    genes = gallery.locator("#table tbody td:first-child")
    gallery.get_by_label("Find a gene").fill("G5999")
    gallery.get_by_role("button", name="p", exact=True).click()
    expect(genes.last).to_have_text("g59996")
    gallery.get_by_role("button", name="Next").click()
    genes.first.click()
    assert gallery.evaluate("heard") == [59995]

"""What is on the screen against the data."""

import numpy as np
import pytest
from playwright.sync_api import expect

from analysis.heatmap import Heatmap
from analysis.render.arrange import cut
from analysis.render.palettes import cluster_colour
from analysis.render.tracks import track
from tests.browser.viewer import Viewer, assert_colours, middles, red_green
from tests.portal.viewer.results import MARKUP, chain, sample_heatmap, store_result
from tests.samples import dataset_of, random_values
from tests.server import wait_for

SMALL, TALL = sample_heatmap(30, 12), sample_heatmap(900, 12)


@pytest.fixture
def show(owner_page, live_server, owner):
    def show(heatmap, address=""):
        return Viewer(
            owner_page, f"{live_server.url}{store_result(owner, heatmap).get_absolute_url()}#{address}"
        )

    return show


def drawn(heatmap):
    return heatmap.dataset.values[heatmap.gene_order][:, heatmap.array_order]


def ids_in(axis, order):
    return [axis.ids[entry] for entry in order]


def rgb(colours):
    return [list(bytes.fromhex(colour[1:])) for colour in colours]


def assert_screen_matches(viewer, dataset):
    """Every labelled cell has its value's colour, and the one in the middle has its value as a tooltip."""
    genes, arrays = (
        [(axis.ids.index(texts[0]), share) for texts, share in viewer.labels(side) if 0.01 < share < 0.99]
        for side, axis in (("genes", dataset.genes), ("arrays", dataset.arrays))
    )
    viewer.page.mouse.move(0, 0)
    pixels = viewer.pixels()
    found = [[pixels[int(y * len(pixels)), int(x * pixels.shape[1])] for _, x in arrays] for _, y in genes]
    assert_colours(
        found, red_green([[dataset.values[gene, array] for array, _ in arrays] for gene, _ in genes])
    )
    (gene, y), (array, x) = genes[len(genes) // 2], arrays[len(arrays) // 2]
    viewer.page.mouse.move(*viewer.point("pane", x, y))
    value = dataset.values[gene, array]
    expect(viewer.part("tooltip").locator(".value")).to_have_text(
        "missing" if np.isnan(value) else str(value)
    )
    expect(viewer.part("tooltip")).to_contain_text(dataset.genes.ids[gene])
    return len(genes), len(arrays)


def test_colours_labels_and_tooltips_match_the_data_at_every_zoom(show):
    viewer = show(TALL)
    assert viewer.labels("genes") == []
    viewer.page.mouse.move(*viewer.point("pane", 0.3, 0.6))
    viewer.page.mouse.wheel(0, -1400)
    wheeled = assert_screen_matches(viewer, TALL.dataset)
    viewer.page.get_by_label("Zoom arrays in").click()
    buttoned = assert_screen_matches(viewer, TALL.dataset)
    assert buttoned[0] == wheeled[0] and buttoned[1] < wheeled[1]
    before = viewer.ids("genes")
    viewer.drag(viewer.point("pane", 0.5, 0.9), viewer.point("pane", 0.45, 0.2))
    assert_screen_matches(viewer, TALL.dataset)
    assert viewer.ids("genes")[0] in before[len(before) // 2 :]
    viewer.part("pane").press("g")
    assert assert_screen_matches(viewer, TALL.dataset)[0] < wheeled[0]


def test_zoomed_out_cells_are_averaged_and_not_sampled(show):
    values = np.tile([[3.0, 3], [0, np.nan], [0, np.nan], [1, np.nan]], (2048, 1))
    viewer = show(Heatmap(dataset_of(values)))
    assert_colours(viewer.cells(50, 2), red_green([[1, 3]] * 50))
    assert_colours(middles(viewer.pixels("overview"), 50, 2), red_green([[1, 3]] * 50))


def test_a_dense_screen_gets_a_bin_for_each_of_its_own_pixels(show, owner_page):
    screen = {"width": 1280, "height": 800, "deviceScaleFactor": 2, "mobile": False}
    owner_page.context.new_cdp_session(owner_page).send("Emulation.setDeviceMetricsOverride", screen)
    viewer = show(Heatmap(dataset_of([[3], [-3]] * 400)))
    column = "canvas => [...canvas.getContext('2d').getImageData(0, 0, 1, canvas.height).data]"
    reds = np.array(viewer.part("cells").evaluate(column)[::4])
    assert np.count_nonzero(np.diff(reds)) == 799


def test_a_pinch_along_one_axis_zooms_only_that_axis(show):
    viewer = show(TALL)
    touch = viewer.page.context.new_cdp_session(viewer.page)
    for type, spread in (("touchStart", 0.1), ("touchMove", 0.2), ("touchMove", 0.4), ("touchEnd", None)):
        points = [viewer.point("pane", 0.5, 0.5 + side * spread) for side in (-1, 1)] if spread else []
        touch.send(
            "Input.dispatchTouchEvent", {"type": type, "touchPoints": [{"x": x, "y": y} for x, y in points]}
        )
    wait_for(lambda: viewer.setting("genes.zoom") == pytest.approx([337.5, 562.5], abs=3))
    assert viewer.setting("arrays.zoom") is None


def test_each_leaf_of_both_trees_ends_at_its_cell(show):
    viewer = show(SMALL, "genes.zoom=[8,23]")
    for side, count in (("genes", 15), ("arrays", 12)):
        pixels = viewer.pixels(f"{side}-tree")
        edge = pixels[:, -2] if side == "genes" else pixels[-2]
        inked = np.flatnonzero((edge.max(axis=1) < 110) & (np.ptp(edge, axis=1) < 15))
        np.testing.assert_allclose(inked, (np.arange(count) + 0.5) * len(edge) / count, atol=1.5)


def test_colours_and_row_scaling_change_in_place(show):
    viewer, values = show(SMALL), drawn(SMALL)
    viewer.page.get_by_label("Row scaling").select_option("z-score")
    viewer.page.get_by_label("Contrast", exact=True).fill("1.5")
    scores = (values - np.nanmean(values, 1, keepdims=True)) / np.nanstd(values, 1, ddof=1, keepdims=True)
    assert_colours(viewer.cells(30, 12), red_green(scores, 1.5))
    expect(viewer.part("key-caption")).to_contain_text("z-score")

    viewer.page.get_by_label("Missing cells").select_option("dark")
    with viewer.page.expect_response("**/palette"):
        viewer.page.get_by_label("Palette").select_option("blue-yellow")
    cells = viewer.cells(30, 12)
    assert {*map(tuple, cells[scores > 1.5])} == {(255, 255, 0)}
    assert {*map(tuple, cells[np.isnan(scores)])} == {(0x5C,) * 3}
    expect(show(TALL).page.get_by_label("Palette")).to_have_value("blue-yellow")


def test_a_branch_is_clicked_walked_and_flipped(show):
    viewer, tree = show(TALL), TALL.gene_tree
    first, second = tree.children[-1]

    def span(node):
        return [tree.starts[node], tree.starts[node] + tree.sizes[node]]

    root_bar = viewer.pixels("genes-tree")[:, 9:12].min(axis=(1, 2)) < 110
    viewer.page.mouse.click(*viewer.point("genes-tree", 0.12, np.flatnonzero(root_bar)[0] / len(root_bar)))
    assert viewer.setting("genes.selected") == span(first)
    for key, node in (
        ("ArrowDown", second),
        ("ArrowRight", tree.children[second - 900, 0]),
        ("ArrowLeft", second),
    ):
        viewer.page.keyboard.press(key)
        assert viewer.setting("genes.selected") == span(node)
    assert viewer.setting("genes.zoom")[1] - viewer.setting("genes.zoom")[0] < 1.1 * tree.sizes[second]

    node = second
    while tree.sizes[node] > 25:
        viewer.page.keyboard.press("ArrowRight")
        node = tree.children[node - 900, 0]
    viewer.page.keyboard.press("f")
    flipped = ids_in(TALL.dataset.genes, tree.flipped([node - 900]).order[slice(*span(node))])
    assert "\n".join(flipped) in "\n".join(viewer.ids("genes"))
    viewer.page.keyboard.press("Escape")
    assert_screen_matches(viewer, TALL.dataset)


def test_a_tree_is_cut_by_count_by_height_and_by_dragging(show):
    viewer, tree = show(SMALL), SMALL.gene_tree
    viewer.open_settings("genes")
    viewer.page.get_by_label("Clusters of genes").fill("5")
    strip = middles(viewer.pixels("genes-tracks"), 30, 1)[:, 0]
    assert strip.tolist() == rgb(map(cluster_colour, cut(tree, 5)[tree.order]))
    viewer.page.get_by_label("Cut at height, genes").fill(str(tree.heights[-3:-1].mean()))
    assert viewer.setting("genes.clusters") == 3

    viewer.settle()
    viewer.drag(viewer.point("arrays-cut", 0.5, 0.5), viewer.point("arrays-tree", 0.5, 0.31))
    heights = SMALL.array_tree.heights
    assert viewer.setting("arrays.clusters") == 1 + (heights > 0.75 * heights[-1]).sum()


def test_arrays_follow_the_tree_the_file_or_an_annotation_with_their_tracks(show):
    viewer, arrays = show(SMALL), SMALL.dataset.arrays
    viewer.open_settings("arrays")
    for choice, order in (
        ("File", range(12)),
        ("By minutes", range(11, -1, -1)),
        ("Tree", SMALL.array_order),
    ):
        viewer.page.get_by_label("Order of the arrays").select_option(label=choice)
        assert viewer.ids("arrays") == ids_in(arrays, order)
        assert_colours(viewer.cells(30, 12), red_green(SMALL.dataset.values[SMALL.gene_order][:, order]))
        colours = track(arrays, "strain").colours
        assert middles(viewer.pixels("arrays-tracks"), 1, 12)[0].tolist() == rgb(colours[j] for j in order)
    viewer.page.get_by_label("minutes as labels").check()
    assert [MARKUP, "60"] in [texts for texts, _ in viewer.labels("arrays")]
    expect(viewer.part("arrays-legends")).to_contain_text(MARKUP)


def test_search_marks_hits_in_the_overview_and_names_misses(show):
    viewer = show(TALL)
    search = viewer.page.get_by_label("Find genes")
    search.fill("PROTEIN 77")
    expect(viewer.part("next-hit")).to_have_text("11 hits")
    search.fill("yal005c\nSYM77\nNOSUCH1\n")
    expect(viewer.part("misses")).to_have_text("Not found: NOSUCH1")
    assert sorted(viewer.ids("genes")) == ["YAL005C", "YAL077C"]
    marks = viewer.pixels("overview-marks")[:, 5]
    for position in TALL.gene_tree.starts[[5, 77]]:
        assert marks[position * len(marks) // 900 + 1].tolist() == [0xE0, 0x7B, 0]
    expect(viewer.page.get_by_label("YAL005C at SGD")).to_have_attribute(
        "href", "https://www.yeastgenome.org/locus/YAL005C"
    )
    expect(viewer.part("profile-high")).to_have_text(f"{np.nanmax(TALL.dataset.values[[5, 77]]):.3g}")
    search.press("Enter")
    assert_screen_matches(viewer, TALL.dataset)


def test_a_pasted_column_is_shown_as_a_row_and_crowded_hits_are_counted(show):
    viewer = show(TALL)
    neighbours = ids_in(TALL.dataset.genes, TALL.gene_order[400:403])
    viewer.page.get_by_label("Find genes").fill("\n".join([*neighbours, ""]))
    assert viewer.ids("genes") == neighbours[:1]
    expect(viewer.part("genes-labels").locator(".label")).to_have_attribute("data-more", "2")
    expect(viewer.page.get_by_label("Find genes")).to_have_value("\t".join([*neighbours, ""]))


def test_crowded_arrays_are_named_in_part_and_found_by_what_matches_no_gene(show):
    viewer = show(sample_heatmap(10, 300))
    signposts = viewer.labels("arrays")
    assert 20 < len(signposts) < 60
    viewer.page.mouse.move(*viewer.point("arrays-labels", signposts[9][1], 0.5))
    expect(viewer.part("tooltip").locator("strong")).to_have_text(signposts[9][0][0])
    viewer.page.get_by_label("Find genes").fill("A217, nosuch")
    expect(viewer.part("summary")).to_have_text("1 array found")
    expect(viewer.part("misses")).to_have_text("Not found: nosuch")
    viewer.page.keyboard.press("Enter")
    assert len(viewer.ids("arrays")) == 31 and "a217" in viewer.ids("arrays")


def test_a_click_among_twigs_takes_a_branch_that_can_be_seen(show):
    viewer = show(TALL)
    viewer.page.mouse.click(*viewer.point("genes-tree", 0.99, 0.5))
    start, stop = viewer.setting("genes.selected")
    assert (stop - start) * viewer.part("pane").bounding_box()["height"] / 900 >= 3


@pytest.mark.parametrize(
    ("id", "name", "url"),
    [
        ("ENSG00000141510.17", "TP53", "https://www.ensembl.org/id/ENSG00000141510"),
        ("7157", "TP53", "https://www.ncbi.nlm.nih.gov/gene/7157"),
        ("12", "YBR009C HHF1", "https://www.yeastgenome.org/locus/YBR009C"),
        ("A&B", "", "https://www.ncbi.nlm.nih.gov/gene/?term=A%26B"),
    ],
)
def test_links_go_to_the_database_that_the_id_belongs_to(page, live_server, settings, id, name, url):
    page.goto(live_server.url)
    link = "async ([module, id, name]) => (await import(module)).linkOut(id, [name]).url"
    assert page.evaluate(link, [f"{settings.STATIC_URL}viewer/links.js", id, name]) == url


def test_reload_back_and_a_copied_link_show_the_same_view(show):
    viewer = show(TALL)
    whole = viewer.pixels("map")
    viewer.page.get_by_label("Find genes").fill("protein 1")
    viewer.page.get_by_label("Row scaling").select_option("center")
    for key in ("ArrowRight", "ArrowRight", "f"):
        viewer.part("genes-tree").press(key)
    viewer.part("genes-tree").blur()
    changed = viewer.pixels("map")
    assert (changed != whole).mean() > 0.1
    viewer.page.reload()
    np.testing.assert_array_equal(viewer.pixels("map"), changed)
    linked = Viewer(viewer.page.context.new_page(), viewer.page.url)
    np.testing.assert_array_equal(linked.pixels("map"), changed)
    while "=" in viewer.page.evaluate("location.hash"):
        viewer.page.go_back()
    np.testing.assert_array_equal(viewer.pixels("map"), whole)


def test_an_address_that_makes_no_sense_opens_the_whole_map(show):
    address = "palette=x&contrast=-1&genes=3&genes.zoom=[9,2&genes.flips=[99]"
    address += "&arrays.tracks=[%22age%22]&arrays.order=annotation"
    assert_colours(show(SMALL, address).cells(30, 12), red_green(drawn(SMALL)))


@pytest.mark.parametrize("shape", [(2, 1), (1, 3), (20, 1215)])
def test_tiny_and_wide_maps_without_trees_are_drawn(show, shape):
    dataset = dataset_of(random_values(*shape).round(3))
    viewer = show(Heatmap(dataset), "arrays.zoom=[500,530]")  # across the edge of a tile, where there is one
    assert assert_screen_matches(viewer, dataset) == (shape[0], min(shape[1], 30))


def test_a_chain_sixty_thousand_deep_is_painted_before_its_names_and_can_be_walked(show):
    viewer = show(Heatmap(dataset_of(random_values(60_000, 3)), chain(60_000)))
    painted, asked = viewer.page.evaluate(
        """() => [performance.getEntriesByName("heatmap-painted")[0].startTime,
                  performance.getEntries().find(({ name }) => name.includes("/genes")).startTime]"""
    )
    assert painted <= asked
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        viewer.part("genes-tree").press(key)
    assert viewer.setting("genes.selected") == [59_999, 60_000]
    assert viewer.ids("genes")[-1] == "g59999"


def test_a_cut_of_the_arrays_is_saved_in_the_sample_sheet(owner_page, live_server, dataset, result):
    viewer = Viewer(owner_page, f"{live_server.url}{result.get_absolute_url()}#arrays.clusters=3")
    viewer.open_settings("arrays")
    owner_page.get_by_role("button", name="Save in the sample sheet").click()
    owner_page.keyboard.press("Enter")
    expect(viewer.part("status")).to_contain_text("Added “Array cluster”")
    dataset.refresh_from_db()
    arrays = dataset.revision.load().arrays
    saved = [arrays.annotations["Array cluster"][arrays.ids.index(id)] for id in viewer.ids("arrays")]
    assert saved == sorted(saved) and len(set(saved)) == 3

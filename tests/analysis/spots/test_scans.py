import numpy as np
import pytest
from PIL import Image

from analysis.clustering.axes import cluster_axes
from analysis.clustering.options import Clustering
from analysis.selection import Recipe
from analysis.selection.apply import apply_recipe
from analysis.spots import scans
from analysis.spots.cells import CellSpots
from analysis.spots.crops import load_crops, write_crops
from tests.analysis.spots import slides
from tests.analysis.spots.slides import ORIGIN, PIXEL, channels, colour_of, columns, read, write_gpr

GIVEN = columns()
RED, GREEN = channels(GIVEN)
PREVIEW = RED.resize((20, 20))
GREY = np.array([144] * 3)


def cropped(folder, images, *remarks, given=GIVEN):
    """`images` are each file's pages."""
    for name, content in images.items():
        if isinstance(content, bytes):
            (folder / name).write_bytes(content)
        else:
            content[0].save(folder / name, append_images=content[1:])
    [array] = read(folder, write_gpr(folder / "a.gpr", given, *remarks)).arrays
    return write_crops(array, {name: folder / name for name in images}, folder)


def middles(folder, count=24):
    crops = load_crops(folder, np.arange(count))
    return crops[:, crops.shape[1] // 2, crops.shape[2] // 2].astype(float)


@pytest.mark.parametrize(
    ("images", "remarks"),
    [
        ({"a_635.tif": [RED], "a_532.tif": [GREEN]}, []),
        ({"first.tif": [GREEN], "second.tif": [RED]}, []),
        ({"a.tif": [RED, GREEN]}, []),
        ({"a.tif": [GREEN, RED]}, []),
        ({"a.tif": [PREVIEW, PREVIEW, GREEN, RED]}, ["ImageFiles=a.tif 3\ta.tif 2"]),
        ({"a.tif": [RED, GREEN]}, ["ImageFiles=a.tif 2\ta.tif 3"]),
    ],
)
def test_each_channel_gets_its_own_colour(tmp_path, images, remarks):
    cropping = cropped(tmp_path, images, *remarks)
    assert not cropping.problem + cropping.doubt
    red, green, _ = middles(tmp_path).T
    assert np.corrcoef(np.log(red / green), slides.log_ratios(GIVEN))[0, 1] > 0.9


@pytest.mark.parametrize(
    ("name", "origin"), [("a.jpg", (1100, 5100)), ("a.png", (1100, 5100)), ("a.png", ORIGIN)]
)
def test_a_picture_is_placed_by_whichever_origin_it_was_cut_to(tmp_path, name, origin):
    picture = slides.numbered_scan(GIVEN, origin, PIXEL)
    assert not cropped(tmp_path, {name: [picture]}, "JpegOrigin=1100, 5100").problem
    np.testing.assert_allclose(
        middles(tmp_path), list(map(colour_of, range(24))), atol=25 * (name == "a.jpg")
    )


@pytest.mark.parametrize(
    ("images", "message"),
    [
        ({"a.tif": [RED]}, "one colour only"),
        ({"r.tif": [RED], "g.tif": [PREVIEW]}, "differ in size"),
        ({"a.tif": [PREVIEW, PREVIEW]}, "20 × 20 pixels, but the spots of a.gpr need 241 × 161 pixels"),
        ({"a.tif": [each.resize((810, 570)) for each in (RED, GREEN)]}, "far more than the spots"),
        ({"a.png": [Image.new("RGB", (1100, 1000))]}, "1,100 × 1,000 pixels, more than the limit"),
        ({"a.tif": b"II*\0 and no more"}, "damaged"),
    ],
)
def test_a_scan_that_cannot_be_used_says_why(tmp_path, monkeypatch, images, message):
    monkeypatch.setattr(scans, "MOST_PIXELS", 10**6)
    assert message in cropped(tmp_path, images).problem


def test_another_arrays_scan_raises_a_doubt(tmp_path):
    other = channels(
        columns(**{name: GIVEN[name].max() - GIVEN[name] + 200 for name in ("F635 Mean", "F532 Mean")})
    )
    assert "do not look like" in cropped(tmp_path, {"a.tif": other}).doubt


@pytest.mark.real_data
def test_on_a_full_scan_every_crop_is_the_right_spot_after_filtering_collapsing_and_clustering(
    real_data, tmp_path
):
    paths = sorted((real_data / "arrays/yeast_timecourse").iterdir())[3:5]
    paths.append(real_data / "arrays/other/testGPR14.gpr.gz")  # another print, pixel size and origin
    expected, folders = [], [tmp_path / str(number) for number in range(3)]
    for number, (array, path) in enumerate(zip(read(tmp_path, *paths).arrays, paths, strict=True)):
        given, origin, pixel = slides.gpr_columns(path)
        slides.numbered_scan(given, origin, pixel, 7000 * number).save(tmp_path / "scan.tif")
        folders[number].mkdir()
        write_crops(array, {"scan.tif": tmp_path / "scan.tif"}, folders[number])
        expected.append({})
        for spot, id in enumerate(given["Name" if number == 2 else "ID"]):
            if given["Flags"][spot] >= 0:
                expected[-1].setdefault(id.lower(), []).append(colour_of(7000 * number + spot))
    found = slides.retrieved(tmp_path, *paths, filter=["correlation > 0.3"])
    steps = [
        {"step": "present", "percent": 100},
        {"step": "arrays", "names": [p.name[:-7] for p in paths[::-1]]},
    ]
    selected = apply_recipe(found.dataset, Recipe.from_json([*steps, {"step": "top", "n": 2500}])).dataset
    heatmap, _ = cluster_axes(selected, Clustering(), lambda stage, done: None)
    cells, order = CellSpots(heatmap.dataset, found.provenance, folders), heatmap.gene_order
    assert len(order) == 2500
    for array, known in enumerate(expected[::-1]):
        # The first spot of a cell is a good one: alone, or on the left of two.
        for gene, square in zip(order, cells.strip(order, array, 32, GREY), strict=True):
            first = square[16, 8 if array == 0 else 16].tolist()
            assert first in known[selected.genes.ids[gene].lower()]


@pytest.mark.real_data
def test_the_real_scans_spots_are_in_the_middle_of_their_crops(real_data, tmp_path):
    folder = real_data / "arrays/scans"
    _, _, x, y, diameter = np.loadtxt(folder / "vantwout_spots_ESTIMATED.tsv", skiprows=1).T
    given = columns(X=ORIGIN[0] + PIXEL * x, Y=ORIGIN[1] + PIXEL * y, **{"Dia.": PIXEL * diameter})
    images = {f"{dye}.tif": (folder / f"vantwout_{dye}.tif").read_bytes() for dye in ("Cy5", "Cy3")}
    assert not cropped(tmp_path, images, given=given).problem
    brightness = load_crops(tmp_path, np.arange(24)).sum(axis=3)
    distance = np.hypot(*(np.indices(brightness.shape[1:]) - brightness.shape[1] // 2))
    assert (
        brightness[:, distance < 8].mean(axis=1) > 2 * brightness[:, distance > 13].mean(axis=1)
    ).sum() >= 22


def test_a_cell_draws_every_spot_after_any_recipe_and_greys_those_left_out(tmp_path):
    given = columns(Name=["pair"] * 2 + ["four"] * 4 + [f"n{i}" for i in range(18)], Flags=[-50] + [0] * 23)
    cropped(tmp_path, {"a.png": [slides.numbered_scan(given, ORIGIN, PIXEL)]}, given=given)
    found = slides.retrieved(tmp_path, tmp_path / "a.gpr", swap=["a"])
    merged = apply_recipe(found.dataset, Recipe.from_json([{"step": "collapse", "by": "Name"}])).dataset
    pair, four = CellSpots(merged, found.provenance, [tmp_path]).strip(np.arange(2), 0, 32, GREY)
    swapped = [np.array(colour_of(spot))[[1, 0, 2]].tolist() for spot in range(6)]
    assert four[8::16, 8::16].reshape(4, 3).tolist() == swapped[2:]
    assert pair[16, 8].tolist() == swapped[1]
    assert len(set(pair[16, 24])) == 1 and pair[16, 24, 0] > 100

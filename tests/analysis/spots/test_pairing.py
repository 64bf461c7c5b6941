import pytest

from analysis.spots.array import Header
from analysis.spots.pairing import pair


def header(file, *images):
    stated = [(image, None) for image in images]
    return Header(name=file, file=file, key="", format="GenePix", id_columns=[], images=stated)


@pytest.mark.parametrize(
    ("images", "expected"),
    [
        (["s1_532.tif", "s1_635.tif", "s10_635.tif", "s10_532.tif"], ["s1_635.tif", "s1_532.tif"]),
        (["S1Cy3.TIF", "S1Cy5.TIF"], ["S1Cy5.TIF", "S1Cy3.TIF"]),
        (["s1-green.tif", "s1-red.tif", "s1.jpg"], ["s1-red.tif", "s1-green.tif"]),
        (["635_s1.tif", "532_s1.tif"], ["635_s1.tif", "532_s1.tif"]),
        (["s1.jpg", "s1.tiff"], ["s1.tiff"]),
        (["scans/s1.png"], ["scans/s1.png"]),
        (["s10.jpg", "s11.jpg", "s1_2.jpg"], []),
        (["monday b.tif", "monday a.tif"], ["monday a.tif", "monday b.tif"]),
    ],
)
def test_images_pair_by_name_or_by_header(images, expected):
    headers = [header("s1.gpr", "monday a.tif", "monday b.tif"), header("s10.gpr")]
    assert pair(headers, images)["s1.gpr"] == expected


def test_a_stale_header_does_not_take_another_arrays_scan():
    headers = [header("a.gpr", "b.tif", "b.tif"), header("b.gpr")]
    assert pair(headers, ["b.tif"]) == {"a.gpr": [], "b.gpr": ["b.tif"]}


def test_files_of_one_name_pair_within_their_folders():
    pairs = pair([header("1/slide.gpr"), header("2/slide.gpr")], ["2/slide.tif", "1/slide.tif"])
    assert pairs == {"1/slide.gpr": ["1/slide.tif"], "2/slide.gpr": ["2/slide.tif"]}

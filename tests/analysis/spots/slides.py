"""Small scanner files and scans, made up or drawn from a file's own numbers."""

import gzip
import re

import numpy as np
from PIL import Image

from analysis.spots.example import draw_channel
from analysis.spots.options import SpotOptions
from analysis.spots.reading import read_arrays
from analysis.spots.retrieval import retrieve

ORIGIN, PIXEL = (1000, 5000), 5


def columns(count=24, seed=0, **changed):
    """GenePix's, for spots in rows of six."""
    rng, place = np.random.default_rng(seed), np.arange(count)
    green = np.rint(2 ** rng.uniform(8, 14, count))
    return {
        "Block": place * 0 + 1,
        "Column": place % 6 + 1,
        "Row": place // 6 + 1,
        "Name": [f"gene {i}" for i in place],
        "ID": [f"g{i}" for i in place],
        "X": ORIGIN[0] + 200 + place % 6 * 200,
        "Y": ORIGIN[1] + 200 + place // 6 * 200,
        "Dia.": place * 0 + 100,
        "F635 Mean": (50 + np.rint(green * 2 ** rng.normal(0, 0.7, count))).astype(int),
        "B635 Median": place * 0 + 50,
        "F532 Mean": (80 + green).astype(int),
        "B532 Median": place * 0 + 80,
        "F635 % Sat.": place * 0,
        "F532 % Sat.": place * 0,
        "Rgn R2 (635/532)": np.full(count, 0.81),
        "Flags": place * 0,
    } | changed


def log_ratios(given):
    return np.log2(np.subtract(given["F635 Mean"], 50) / np.subtract(given["F532 Mean"], 80))


def table_text(given):
    return "".join("\t".join(map(str, row)) + "\n" for row in [given, *zip(*given.values(), strict=True)])


def write_gpr(path, given=None, *remarks):
    given = given or columns()
    remarks = ["Type=GenePix Results 3", f"PixelSize={PIXEL}", "ImageOrigin={}, {}".format(*ORIGIN), *remarks]
    head = f"ATF\t1.0\n{len(remarks)}\t{len(given)}\n" + "".join(f'"{remark}"\n' for remark in remarks)
    path.parent.mkdir(exist_ok=True)
    path.write_text(head + table_text(given))
    return path


def read(folder, *paths):
    (folder / "scratch").mkdir(exist_ok=True)
    return read_arrays(paths, folder / "scratch")


def retrieved(folder, *paths, **options):
    return retrieve(read(folder, *paths).arrays, SpotOptions.parse({"normalize": "none"} | options))


def channels(given, origin=ORIGIN, pixel=PIXEL):
    """The red and the green scan of these columns, 16 bits each."""
    x, y = (given["X"] - origin[0]) / pixel, (given["Y"] - origin[1]) / pixel
    size = int(x.max() + 150 / pixel), int(y.max() + 150 / pixel)
    drawn = (draw_channel(size, x, y, given["Dia."] / pixel, given[f"F{w} Mean"], 40) for w in (635, 532))
    return [Image.fromarray(pixels.clip(0, 65_535).astype(np.uint16)) for pixels in drawn]


def gpr_columns(path):
    """A real file's header and numbers, read apart from the product's own reader."""
    text = gzip.decompress(path.read_bytes()).decode("latin-1")
    lines = text.splitlines()
    names, *rows = (line.replace('"', "").split("\t") for line in lines[2 + int(lines[1].split()[0]) :])
    given = dict(zip(names, zip(*rows, strict=True), strict=True))
    origin = tuple(map(int, re.search(r"ImageOrigin=(\d+), (\d+)", text).groups()))
    numbers = {
        name: np.array(given[name], float) for name in ("X", "Y", "Dia.", "F635 Mean", "F532 Mean", "Flags")
    }
    return given | numbers, origin, int(re.search(r"PixelSize=(\d+)", text)[1])


def numbered_scan(given, origin, pixel, start=0):
    """A colour picture in which each spot's colour spells its number, counted from `start`."""
    x, y = (given["X"] - origin[0]) / pixel, (given["Y"] - origin[1]) / pixel
    pixels = np.zeros((int(y.max()) + 60, int(x.max()) + 60, 3), np.uint8)
    reach = 40 // pixel
    for spot, (left, top) in enumerate(zip(x.astype(int), y.astype(int), strict=True), start):
        pixels[top - reach : top + reach, left - reach : left + reach] = colour_of(spot)
    return Image.fromarray(pixels)


def colour_of(number):
    return [100 + 4 * (number // 32**place % 32) for place in range(3)]

"""A simulated time course on two-colour arrays, as GenePix files with their scans.

Each gene is printed twice. The dyes are biased by brightness and by print tip, two arrays are dye swaps, one
has a smear that nobody flagged, and each has some dust that somebody did.
"""

from pathlib import Path

import numpy as np
import polars as pl
from PIL import Image

from analysis.dataset import Floats

MINUTES = (0, 10, 20, 40, 60, 90, 120, 180)
SWAPPED = ("simulated_020min", "simulated_090min")
SMEARED = "simulated_060min"

_GENES, _ROWS, _COLUMNS = 420, 14, 16  # in each of four blocks
_PIXEL, _PITCH, _ORIGIN, _SIZE = 10, 200, (1500, 12_000), (720, 640)
_COURSES = {
    "early response": (0, 2.2, 2.6, 1.6, 0.8, 0.3, 0, 0),
    "late response": (0, 0, 0.2, 0.7, 1.5, 2.2, 2.5, 2.4),
    "growth": (0, -0.8, -1.7, -2.3, -2, -1.3, -0.7, -0.3),
    "cycling": (0, 1.2, 0.2, -1.4, 0.1, 1.4, -0.2, -1.2),
    "steady": (0,) * 8,
}


def write_example(folder: Path) -> list[Path]:
    rng = np.random.default_rng(6)
    block, row, column = (place.ravel() for place in np.indices((4, _ROWS, _COLUMNS)))
    gene = rng.permutation(np.concatenate([np.arange(_GENES).repeat(2), [-1] * 24, [-2] * 32]))
    course = np.minimum(gene % 10, len(_COURSES) - 1)  # normalising assumes that most genes are steady
    names = [f"{list(_COURSES)[kind]} {g + 1}" for g, kind in zip(gene, course, strict=True)]
    layout = {
        "Block": block + 1,
        "Column": column + 1,
        "Row": row + 1,
        "Name": np.where(gene >= 0, names, np.where(gene == -1, "salmon sperm DNA", "EMPTY")),
        "ID": [f"SIM{g + 1:03}" if g >= 0 else "control" if g == -1 else "EMPTY" for g in gene],
    }
    x = _ORIGIN[0] + 300 + (block % 2 * (_COLUMNS + 2) + column) * _PITCH
    y = _ORIGIN[1] + 300 + (block // 2 * (_ROWS + 2) + row) * _PITCH
    brightness = np.where(gene == -2, 0, rng.normal(11, 1.5, _GENES)[gene])
    changes = (
        np.array([*_COURSES.values()])[course] * ((gene >= 0) * rng.uniform(0.6, 1.2, _GENES)[gene])[:, None]
    )
    for minutes, change in zip(MINUTES, changes.T, strict=True):
        name = f"simulated_{minutes:03}min"
        bias = 0.07 * (brightness - 13) ** 2 * (gene != -2) - 0.9 + rng.normal(0, 0.15, 4)[block]
        ratios = (-change if name in SWAPPED else change) + bias + rng.normal(0, 0.2, len(x))
        if name == SMEARED:
            ratios -= 2 * np.exp(-((x - x.min() - 1200) ** 2 + (y - y.max() + 900) ** 2) / 900**2)
        _write_array(folder, name, layout, x, y, brightness + np.array([ratios, -ratios]) / 2, rng)
    return sorted(folder.glob("simulated_*"))


def draw_channel(
    size: tuple[int, int], x: Floats, y: Floats, diameters: Floats, levels: Floats, ground: float
) -> Floats:
    """Soft-edged discs on an even ground. Lengths are in pixels."""
    reach = int(diameters.max() / 2) + 2
    pixels, offsets = np.full(size[::-1], ground, np.float32), np.arange(-reach, reach + 1)
    rows = (np.rint(y).astype(int)[:, None, None] + offsets[:, None]).clip(0, size[1] - 1)
    columns = (np.rint(x).astype(int)[:, None, None] + offsets).clip(0, size[0] - 1)
    distances = np.sqrt((rows - y[:, None, None]) ** 2 + (columns - x[:, None, None]) ** 2)
    cover = (diameters[:, None, None] / 2 + 0.5 - distances).clip(0, 1)
    shades = (ground + cover * (levels[:, None, None] - ground)).astype(np.float32)
    np.maximum.at(pixels.ravel(), (rows * size[0] + columns).ravel(), shades.ravel())  # quick only when flat
    return pixels


def _write_array(
    folder: Path, name: str, layout: dict, x: Floats, y: Floats, signals: Floats, rng: np.random.Generator
) -> None:
    count = len(x)
    x, y = (at + _PIXEL * rng.integers(-1, 2, count) for at in (x, y))
    diameters, dusty = _PIXEL * rng.integers(11, 15, count), rng.random(count) < 0.015
    columns = {**layout, "X": x, "Y": y, "Dia.": diameters}
    across, down = (x - _ORIGIN[0]) / _PIXEL, (y - _ORIGIN[1]) / _PIXEL
    for wavelength, signal, ground in zip((635, 532), np.exp2(signals), (60, 90), strict=True):
        pixels = draw_channel(_SIZE, across, down, diameters / _PIXEL, ground + signal, ground)
        if wavelength == 532:
            specks = np.full(count, 5.0)
            pixels += draw_channel(_SIZE, across + 3, down - 2, specks, np.where(dusty, 60_000.0, 0), 0)
            signal = signal + dusty * 9_000
        grainy = (pixels * rng.normal(1, 0.15, pixels.shape)).clip(0, 65_535)
        Image.fromarray(grainy.astype(np.uint16)).save(folder / f"{name}_{wavelength}.tif")
        columns[f"F{wavelength} Mean"] = (
            np.rint(ground + signal + rng.normal(0, 3, count)).clip(0, 65_535).astype(int)
        )
        columns[f"B{wavelength} Median"] = ground + rng.integers(-2, 3, count)
        columns[f"F{wavelength} % Sat."] = dusty * (wavelength == 532) * 8
    weaker = np.exp2(signals.min(axis=0))
    columns["Rgn R2 (635/532)"] = np.where(dusty, 0.1, weaker / (weaker + 200)).round(3)
    columns["Flags"] = np.where(dusty, -100, np.where(weaker < 10, -75, 0))
    remarks = [
        "Type=GenePix Results 3",
        "Comment=Simulated by Concolor",
        f"PixelSize={_PIXEL}",
        "Wavelengths=635\t532",
        f"ImageFiles={name}_635.tif 0\t{name}_532.tif 0",
        f"ImageOrigin={_ORIGIN[0]}, {_ORIGIN[1]}",
    ]
    head = f"ATF\t1.0\n{len(remarks)}\t{len(columns)}\n" + "".join(f'"{remark}"\n' for remark in remarks)
    table = pl.DataFrame(columns).write_csv(separator="\t", quote_style="non_numeric")
    (folder / f"{name}.gpr").write_text(head + table, encoding="utf-8")

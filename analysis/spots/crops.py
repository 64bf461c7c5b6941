"""A scan as it is cached: a small picture of each spot, and one of the whole slide."""

import math
from collections.abc import Mapping
from functools import partial
from operator import call
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from pydantic import BaseModel

from analysis.compute import in_parallel, spans
from analysis.errors import InputError
from analysis.spots.array import Array
from analysis.spots.scans import Scan, open_scan
from analysis.store import FORMAT_VERSION, map_array

SLIDE_FILE = "slide.jpg"
_LARGEST_CROP = 48  # pixels a side; larger spots are scaled down
_LONGEST_SLIDE = 8_000


class Cropping(BaseModel, frozen=True):
    format: int = FORMAT_VERSION
    problem: str = ""  # why there are no crops
    doubt: str = ""
    side: float = 0  # of a spot's square, in the slide's pixels


def write_crops(array: Array, images: Mapping[str, Path], folder: Path) -> Cropping:
    """A scan that cannot be used leaves only its message."""
    try:
        scan = open_scan(array, images)
    except InputError as error:
        cropping = Cropping(problem=str(error))
    else:
        factor = math.ceil(max(scan.pixels.shape) / _LONGEST_SLIDE)
        in_parallel(
            call, [partial(_write_squares, scan, folder), partial(_write_slide, scan, factor, folder)]
        )
        np.save(folder / "centres.npy", np.column_stack([scan.x, scan.y]).astype(np.float32) / factor)
        cropping = Cropping(doubt=scan.doubt, side=scan.side / factor)
    (folder / "cropping.json").write_text(cropping.model_dump_json(), encoding="utf-8")
    return cropping


def load_cropping(folder: Path) -> Cropping | None:
    """None until the scan has been tried."""
    path = folder / "cropping.json"
    return Cropping.model_validate_json(path.read_bytes()) if path.exists() else None


def has_crops(folder: Path | None) -> bool:
    return bool(folder and (folder / "crops.npy").exists())


def load_crops(folder: Path, spots: np.ndarray) -> np.ndarray:
    """Spots × rows × columns × RGB."""
    return map_array(folder / "crops.npy")[spots]


def centre_on_slide(folder: Path, spot: int) -> list[float]:
    return np.nan_to_num(map_array(folder / "centres.npy")[spot]).tolist()


def _write_slide(scan: Scan, factor: int, folder: Path) -> None:
    Image.fromarray(_reduced(scan.pixels, factor)).save(folder / SLIDE_FILE, quality=85, subsampling=0)


def _write_squares(scan: Scan, folder: Path) -> None:
    """What lies outside the scan is black."""
    factor = math.ceil(scan.side / _LARGEST_CROP)
    side = scan.side // factor
    framed = np.pad(_reduced(scan.pixels, factor), ((side, side), (side, side), (0, 0)))
    squares = sliding_window_view(framed, (side, side, 3))[:, :, 0]
    tops, lefts = (
        (np.rint(np.nan_to_num(at / factor, nan=-side)) + side - side // 2).clip(0, count - 1).astype(int)
        for at, count in zip((scan.y, scan.x), squares.shape, strict=False)
    )
    header = {"descr": "|u1", "fortran_order": False, "shape": (len(tops), side, side, 3)}
    with (folder / "crops.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for part in spans(len(tops), 2_000):
            file.write(squares[tops[part], lefts[part]].tobytes())


def _reduced(pixels: np.ndarray, factor: int) -> np.ndarray:
    return np.asarray(Image.fromarray(pixels).reduce(factor)) if factor > 1 else pixels

"""A scan as it is cached: a small picture of each spot, and one of the whole slide."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from analysis.compute import spans
from analysis.errors import InputError
from analysis.spots.array import Array
from analysis.spots.scans import Scan, open_scan
from analysis.store import FORMAT_VERSION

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
        _write_squares(scan, folder / "crops.npy")
        factor = math.ceil(max(scan.picture.size) / _LONGEST_SLIDE)
        scan.picture.reduce(factor).save(folder / SLIDE_FILE, quality=85, subsampling=0)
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
    return np.load(folder / "crops.npy", mmap_mode="r")[spots]


def centre_on_slide(folder: Path, spot: int) -> list[float]:
    return np.nan_to_num(np.load(folder / "centres.npy", mmap_mode="r")[spot]).tolist()


def _write_squares(scan: Scan, path: Path) -> None:
    factor = math.ceil(scan.side / _LARGEST_CROP)
    pixels, side = np.asarray(scan.picture.reduce(factor)), scan.side // factor
    crops = np.lib.format.open_memmap(path, "w+", np.uint8, (len(scan.x), side, side, 3))
    offsets = np.arange(side) - side // 2
    for part in spans(len(crops), 2_000):
        x, y = scan.x[part] / factor, scan.y[part] / factor
        rows, columns = (
            np.rint(np.nan_to_num(at, nan=-side)).astype(int)[:, None] + offsets for at in (y, x)
        )
        kept_rows, kept_columns = rows.clip(0, pixels.shape[0] - 1), columns.clip(0, pixels.shape[1] - 1)
        squares = pixels[kept_rows[:, :, None], kept_columns[:, None, :]]
        squares[(rows != kept_rows)[:, :, None] | (columns != kept_columns)[:, None, :]] = 0
        crops[part] = squares
    crops.flush()

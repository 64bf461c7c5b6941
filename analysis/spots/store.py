"""Array sets and provenance as folders: JSON, Parquet and .npy files."""

import hashlib
import json
from pathlib import Path

import numpy as np
import polars as pl
from pydantic import BaseModel

from analysis.compute import in_parallel
from analysis.dataset import Sources
from analysis.errors import InputError
from analysis.spots.array import Array, Header
from analysis.spots.pairing import pair
from analysis.spots.reading import ArraySet
from analysis.spots.retrieval import Provenance
from analysis.store import FORMAT_VERSION, load_arrays, map_array

_MATRICES = ("spots", "values", "faults")
_SIDES = ("rows", "columns")


class Contents(BaseModel, frozen=True):
    format: int = FORMAT_VERSION
    headers: list[Header]
    images: dict[str, str]  # each one's checksum, which names its file
    pairs: dict[str, list[str]]  # by the array's file
    notes: list[str]


def save_arrays(found: ArraySet, folder: Path) -> Contents:
    """The images must lie on the folder's own disk."""

    def save(number: int) -> None:
        array = found.arrays[number]
        array.spots.write_parquet(folder / f"{number}.spots.parquet")
        array.labels.write_parquet(folder / f"{number}.labels.parquet")
        array.table().collect().write_parquet(folder / f"{number}.table.parquet", compression="lz4")

    in_parallel(save, range(len(found.arrays)))
    images = dict(zip(found.images, in_parallel(_checksum, found.images.values()), strict=True))
    for checksum, name in {checksum: name for name, checksum in images.items()}.items():
        (folder / checksum).hardlink_to(found.images[name])
    headers = [array.header for array in found.arrays]
    contents = Contents(headers=headers, images=images, pairs=pair(headers, images), notes=found.notes)
    (folder / "arrays.json").write_text(contents.model_dump_json(), encoding="utf-8")
    return contents


def load_contents(folder: Path) -> Contents:
    return Contents.model_validate(_described(folder / "arrays.json"))


def load_array(folder: Path, number: int, header: Header) -> Array:
    spots, labels, table = (
        pl.scan_parquet(folder / f"{number}.{part}.parquet", glob=False)
        for part in ("spots", "labels", "table")
    )
    return Array(header, spots.collect(), labels.collect(), lambda: table)


def save_provenance(provenance: Provenance, folder: Path) -> None:
    folder.mkdir()
    for name in _MATRICES:
        np.save(folder / f"{name}.npy", getattr(provenance, name))
    for side in _SIDES:
        np.savez(folder / f"{side}.npz", **vars(getattr(provenance, side)))
    described = {name: getattr(provenance, name) for name in ("fault_names", "keys", "swapped")}
    (folder / "provenance.json").write_text(
        json.dumps({"format": FORMAT_VERSION, **described}), encoding="utf-8"
    )


def load_provenance(folder: Path) -> Provenance:
    described = _described(folder / "provenance.json")
    del described["format"]
    for side in _SIDES:
        described[side] = Sources(**load_arrays(folder / f"{side}.npz"))
    described |= {name: map_array(folder / f"{name}.npy") for name in _MATRICES}
    return Provenance(**described)


def _described(path: Path) -> dict:
    described = json.loads(path.read_bytes())
    if described["format"] > FORMAT_VERSION:
        raise InputError("These arrays were stored by a newer Concolor. Upgrade to open them.")
    return described


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

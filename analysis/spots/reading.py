"""Reads an upload of two-colour arrays: scanner files, their array lists, and their scans."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from analysis.compute import in_parallel, spans
from analysis.errors import InputError
from analysis.formats.cells import distinct_names
from analysis.formats.foreign import is_image, is_scanner_file
from analysis.formats.text import as_utf8
from analysis.formats.upload import File, Upload
from analysis.limits import Limits
from analysis.spots.array import Array, Geometry, Header, find_heading, stem_of
from analysis.spots.gal import PLACE, ArrayList, list_for
from analysis.spots.layout import GAL
from analysis.spots.scanner_file import Cells, ScannerFile, open_scanner_file, read_cells
from analysis.spots.scanners import DIALECTS, USUAL_PIXEL, Dialect
from analysis.wording import listed

POSITION = "Position"  # heads the ids of spots that nothing names
_SIGNALS = ["red", "green", "red_background", "green_background"]
_BATCH_BYTES = 4 << 20
_KNOWN = "GenePix results, SMD, Agilent Feature Extraction, ScanAlyze or Spot output, as text"


@dataclass(frozen=True)
class ArraySet:
    arrays: list[Array]
    images: dict[str, Path]  # by name
    notes: list[str]


def read_arrays(paths: Sequence[Path], scratch: Path, limits: Limits | None = None) -> ArraySet:
    """The arrays' tables and the images may lie in `scratch`, which must last as long as they are used."""
    upload = Upload(scratch, limits or Limits(), whole=True)
    files = upload.files(paths)
    if len(files) > len(paths):  # an archive's own order means nothing
        files.sort(key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(12), file.name.lower()))
    files = [
        replace(f, name=name) for f, name in zip(files, distinct_names(f.name for f in files), strict=True)
    ]
    images = {file.name: file.path for file in files if _is_scan(file)}
    others = [file for file in files if file.name not in images]
    batches = in_parallel(lambda part: [_open(file, upload) for file in others[part]], _batches(others))
    opened = list(chain.from_iterable(batches))
    lists = [ArrayList(file) for file in opened if file and file.format == GAL]
    results = [file for file in opened if file and file.format != GAL]
    if not results:
        raise InputError(f"No scanner file is among {listed([file.name for file in files])}. Give {_KNOWN}.")
    arrays = _read_results(results, lists)
    upload.limits.check_cells(max(map(len, arrays)), len(arrays))
    notes = []
    if unused := [file.name for file, found in zip(others, opened, strict=True) if not found]:
        notes.append(f"Files that were not used: {listed(unused)}.")
    if unnamed := [array.name for array in arrays if array.header.id_columns == [POSITION]]:
        notes.append(
            f"The spots of {listed(unnamed)} are named by block, row and column. Add a GAL file for gene ids."
        )
    return ArraySet(arrays, images, notes)


def _batches(files: Sequence[File | ScannerFile]) -> list[slice]:
    """Runs of files that are worth a thread and a query."""
    largest = max((file.path.stat().st_size for file in files), default=0)
    return spans(len(files), _BATCH_BYTES // (largest + 1) + 1)


def _is_scan(file: File) -> bool:
    """A damaged image counts too, so that it gets a message of its own."""
    return is_image(file.start) or file.name.lower().endswith((".tif", ".tiff", ".jpg", ".jpeg", ".png"))


def _open(file: File, upload: Upload) -> ScannerFile | None:
    binary = b"\0" in file.start and not file.start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if binary or file.start.startswith(b"%PDF"):
        found = None
    else:
        path = file.path if _is_windows_ascii(file) else as_utf8(file, upload)[0]
        found = open_scanner_file(file.name, path, upload.new_path)
    if not found and (re.search(r"(?i)\.(gpr|spot|gal)$", file.name) or is_scanner_file(file.start)):
        cause = "holds NUL bytes" if binary else "has no row of headings that Concolor knows"
        raise InputError(f"{file.name} {cause if file.start else 'is empty'}. Give {_KNOWN}.")
    return found


def _is_windows_ascii(file: File) -> bool:
    """As scanners write it. It can be parsed where it lies, which saves a fifth of the time."""
    with file.path.open("rb") as stream:
        return b"\r\n" in file.start and all(map(bytes.isascii, iter(lambda: stream.read(1 << 20), b"")))


def _names(files: list[str]) -> list[str]:
    """Each file's stem, with its folder where stems repeat."""
    repeats = Counter(map(stem_of, files))
    return distinct_names(
        f"{Path(file).parent.name} {stem_of(file)}".strip() if repeats[stem_of(file)] > 1 else stem_of(file)
        for file in files
    )


def _read_results(files: list[ScannerFile], lists: list[ArrayList]) -> list[Array]:
    names, dialects = _names([file.name for file in files]), [DIALECTS[file.format](file) for file in files]
    alike, arrays = defaultdict(list), {}
    for at, (file, dialect) in enumerate(zip(files, dialects, strict=True)):
        texts = tuple(filter(None, map(file.find, (*dialect.id_columns, *dialect.annotations))))
        numeric = tuple(dict.fromkeys(filter(None, dialect.columns.values())))
        alike[file.layout, texts, numeric].append(at)

    def read(batch: tuple[list[int], Sequence[str], Sequence[str]]) -> None:
        chosen, texts, numeric = batch
        for at, cells in zip(chosen, read_cells([files[at] for at in chosen], texts, numeric), strict=True):
            arrays[at] = _array(names[at], files[at], dialects[at], cells, lists)

    batches = [
        (group[part], texts, numeric)
        for (_, texts, numeric), group in alike.items()
        for part in _batches([files[at] for at in group])
    ]
    in_parallel(read, batches)
    return [arrays[at] for at in range(len(files))]


def _array(name: str, file: ScannerFile, dialect: Dialect, cells: Cells, lists: list[ArrayList]) -> Array:
    given = {quantity: cells.numbers[heading] for quantity, heading in dialect.columns.items() if heading}
    spots, labels, about = _spots(given | dialect.derive(given)), cells.texts, dialect.header
    ids = list(filter(None, map(file.find, dialect.id_columns)))
    if lists and not any((labels[column] != "").any() for column in ids):
        gal = list_for(file.name, spots, lists)
        labels = gal.labels(spots)
        ids = [heading for wanted in ("ID", "Name") if (heading := find_heading(labels.columns, wanted))]
        if "x" not in spots.columns:
            spots = spots.with_columns(**gal.positions(spots))
            about = about | {"geometry": Geometry(pixel_size=USUAL_PIXEL, nominal=True)}
    if not ids:
        labels, ids = (
            _named_by_place(b"".join(spots[each].to_numpy().tobytes() for each in PLACE)),
            [POSITION],
        )
    telling = [
        spots[quantity].to_numpy().tobytes() for quantity in ("red", "green", "x") if quantity in spots
    ]
    key = hashlib.sha256(b"".join([file.name.encode(errors="replace"), *telling])).hexdigest()
    header = Header(
        name=name, file=file.name, key=key, format=file.format, id_columns=ids, decimal=file.decimal, **about
    )
    return Array(header, spots, labels, file.table)


@lru_cache(1)  # the arrays of a print have the same places
def _named_by_place(places: bytes) -> pl.DataFrame:
    numbers = pl.DataFrame(np.frombuffer(places).reshape(len(PLACE), -1), PLACE, orient="col")
    name = pl.format("B{}R{}C{}", *(pl.col(each).cast(pl.Int64, strict=False) for each in PLACE))
    return numbers.select(name.fill_null("").alias(POSITION))


def _spots(given: dict[str, np.ndarray]) -> pl.DataFrame:
    count = len(given["red"])
    place = {"block": np.ones(count), "row": np.ones(count), "column": np.arange(1.0, count + 1)}
    kept = (*PLACE, *_SIGNALS, "x", "y", "diameter", "correlation", "saturation", "flag")
    flagged = np.abs(given.get("bad", given.get("flag", np.zeros(count)))) > 0
    columns = place | {name: given[name] for name in kept if name in given} | {"flagged": flagged}
    return pl.DataFrame([pl.Series(name, values) for name, values in columns.items()])

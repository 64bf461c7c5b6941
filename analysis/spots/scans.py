"""Opens an array's scan as a red and green picture, and finds where each spot lies in it."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

from analysis.compute import in_parallel, row_blocks
from analysis.dataset import Floats
from analysis.errors import InputError
from analysis.spots.array import Array, Header
from analysis.spots.pairing import stated_channel
from analysis.wording import listed

MOST_PIXELS = 150_000_000  # a whole slide at 3 µm
_MOST_PAGES = 16
_LIMIT = f"the limit of {MOST_PIXELS // 10**6} million pixels. Export the arrayed area alone."


@dataclass(frozen=True, eq=False)
class Scan:
    pixels: np.ndarray  # rows × columns × RGB
    x: Floats  # each spot's centre, in pixels
    y: Floats
    side: int  # of the square that shows one spot
    doubt: str = ""


@dataclass(frozen=True, eq=False)
class _Placing:
    """The spots laid over the pixels from one origin, with each channel's brightness on and between them."""

    x: Floats
    y: Floats
    centres: Floats  # red, then green
    gaps: Floats


def open_scan(array: Array, images: Mapping[str, Path]) -> Scan:
    """`images` is one file with both colours, or the red and the green one."""
    header, names = array.header, listed(list(images))
    if not {"x", "y"} <= set(array.spots.columns) or np.isnan(array["x"] + array["y"]).all():
        raise InputError(
            f"{header.file} does not say where its spots lie, so they cannot be found in {names}."
        )
    source, in_order = _read(header, images)
    is_picture = isinstance(source, np.ndarray)
    channels = [source[..., 0], source[..., 1]] if isinstance(source, np.ndarray) else source
    side = _side(array)
    placing = _best_placing(array, channels, side, names, is_picture)
    doubt = _doubt(array, placing, channels[0].shape, names)
    if isinstance(source, np.ndarray):
        return Scan(source, placing.x, placing.y, side, doubt)
    tables = _brightness_tables(placing)
    if not in_order and _seems_reversed(array, placing):
        channels, tables = channels[::-1], tables[::-1]
    return Scan(_coloured(channels, tables), placing.x, placing.y, side, doubt)


def _coloured(channels: list[np.ndarray], tables: list[np.ndarray]) -> np.ndarray:
    pixels = np.zeros((*channels[0].shape, 3), np.uint8)

    def fill(rows: slice) -> None:
        for colour, (channel, table) in enumerate(zip(channels, tables, strict=True)):
            pixels[rows, :, colour] = table.take(channel[rows])

    in_parallel(fill, row_blocks(pixels))
    return pixels


def _read(header: Header, images: Mapping[str, Path]) -> tuple[np.ndarray | list[np.ndarray], bool]:
    """A colour picture or two channels, and whether the red one is known to come first."""
    stated = [page for _, page in header.images] or [None, None]
    if len(images) == 1:
        [(name, path)] = images.items()
        with _opened(name, path) as image:
            pages = _grey_pages(image)
            if not pages:
                return np.asarray(image.convert("RGB")), True
            if len(pages) == 1:
                raise InputError(
                    f"{name} holds one colour only. Pair the array with the other one's image too."
                )
            in_order = stated[0] != stated[1] and set(stated) <= set(pages)
            return [_channel(image, page or 0) for page in (stated if in_order else pages[:2])], in_order
    channels = []
    for (name, path), page in zip(images.items(), stated, strict=True):
        with _opened(name, path) as image:
            pages = _grey_pages(image) or [0]
            channels.append(_channel(image, page if page in pages else pages[0]))
    if channels[0].shape != channels[1].shape:
        sizes = (f"{name} is {_size(channel.shape)}" for name, channel in zip(images, channels, strict=True))
        raise InputError(f"The two colours differ in size: {', and '.join(sizes)}.")
    return channels, any(stated_channel(header, name) is not None for name in images)


@contextmanager
def _opened(name: str, path: Path) -> Iterator[Image.Image]:
    # Pillow warns of scanners' private tags, and of sizes that are checked here.
    with warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(path, formats=("TIFF", "JPEG", "PNG")) as image:
                for page in islice(ImageSequence.Iterator(image), _MOST_PAGES):
                    if page.width * page.height > MOST_PIXELS:
                        raise InputError(f"{name} is {_size(page.size[::-1])}, more than {_LIMIT}")
                image.seek(0)
                yield image
        except InputError:
            raise
        except Image.DecompressionBombError:
            raise InputError(f"{name} has more than {_LIMIT}") from None
        except (OSError, ValueError, SyntaxError, EOFError, TypeError):
            raise InputError(f"{name} is damaged, cut short, or not a TIFF, JPEG or PNG image.") from None


def _grey_pages(image: Image.Image) -> list[int]:
    """Those of full size: GenePix puts previews before them."""
    pages = islice(ImageSequence.Iterator(image), _MOST_PAGES)
    found = [(page.size, page.mode != "P" and len(page.getbands()) == 1) for page in pages]
    image.seek(0)
    largest = max(size for size, _ in found)
    return [at for at, (size, is_grey) in enumerate(found) if is_grey and size == largest]


def _channel(image: Image.Image, page: int) -> np.ndarray:
    image.seek(page)
    if image.mode == "P" or len(image.getbands()) > 1:  # one channel, in false colour
        return np.asarray(image.convert("RGB")).max(axis=2)
    pixels = np.asarray(image)
    return pixels if pixels.dtype.kind == "u" else np.nan_to_num(pixels).clip(0, 65_535).astype(np.uint16)


def _size(shape: tuple[int, ...]) -> str:
    return f"{shape[1]:,} × {shape[0]:,} pixels"


def _side(array: Array) -> int:
    """A little more than the spot, and no more than the step to its neighbour."""
    steps = np.hypot(np.diff(array["x"]), np.diff(array["y"]))
    sizes = [np.median(steps[steps > 0])] if (steps > 0).any() else []
    if "diameter" in array.spots.columns and (array["diameter"] > 0).any():
        sizes.append(1.4 * np.percentile(array["diameter"][array["diameter"] > 0], 90))
    return int(np.clip(round(min(sizes, default=200) / array.header.geometry.pixel_size), 4, 512))


def _best_placing(
    array: Array, channels: list[np.ndarray], side: int, names: str, is_picture: bool
) -> _Placing:
    geometry, (height, width) = array.header.geometry, channels[0].shape
    # A picture may be GenePix's own JPEG, or one made from the TIFF.
    origins = [geometry.jpeg_origin] * is_picture + [geometry.origin]
    placings = []
    for left, top in filter(None, origins):
        x, y = (array["x"] - left) / geometry.pixel_size, (array["y"] - top) / geometry.pixel_size
        if np.mean((x < 0) | (y < 0) | (x >= width) | (y >= height)) <= 0.005:
            corner = 0.45 * side
            placings.append(
                _Placing(x, y, _sample(channels, x, y), _sample(channels, x + corner, y + corner))
            )
    if not placings:
        before = min(np.nanmin(x), np.nanmin(y)) < 0
        reach = (
            "start outside it" if before else f"need {_size((int(np.nanmax(y)) + 1, int(np.nanmax(x)) + 1))}"
        )
        raise InputError(
            f"The scan {names} is {_size((height, width))}, but the spots of {array.header.file} {reach}. "
            "Use the image that was measured, neither cropped nor resized."
        )
    scores = [_share_on_spots(array, each) + _likeness(array, each) for each in placings]
    return placings[-1] if scores[-1] > scores[0] + 0.1 else placings[0]


def _sample(channels: list[np.ndarray], x: Floats, y: Floats) -> Floats:
    """Each channel's mean over the nine pixels around each point."""
    (height, width), around = channels[0].shape, np.arange(-1, 2)
    rows = (np.nan_to_num(y)[:, None, None] + around[:, None]).clip(0, height - 1).astype(int)
    columns = (np.nan_to_num(x)[:, None, None] + around).clip(0, width - 1).astype(int)
    return np.array([channel[rows, columns].mean(axis=(1, 2)) for channel in channels])


def _share_on_spots(array: Array, placing: _Placing) -> float:
    """Of the spots that the file calls bright, how many outshine their surroundings."""
    bright = np.argsort(np.nan_to_num(array["red"] + array["green"]))[len(array) // 2 :]
    return float(np.mean(placing.centres.sum(axis=0)[bright] > placing.gaps.sum(axis=0)[bright]))


def _likeness(array: Array, placing: _Placing) -> float:
    return _correlation(array["red"] + array["green"], placing.centres.sum(axis=0))


def _seems_reversed(array: Array, placing: _Placing) -> bool:
    first, second = placing.centres + 1
    return _correlation(array["red"] / np.maximum(array["green"], 1), first / second) < -0.3


def _correlation(stated: Floats, seen: Floats) -> float:
    """Of the logarithms."""
    known = (stated > 0) & (seen > 0)
    logs = np.log([stated[known], seen[known]])
    return float(np.corrcoef(logs)[0, 1]) if known.sum() > 2 and np.ptp(logs, axis=1).all() else 0.0


def _doubt(array: Array, placing: _Placing, shape: tuple[int, ...], names: str) -> str:
    """Refuses a scan whose spots are elsewhere for a reason that can be named."""
    file, likeness = array.header.file, _likeness(array, placing)
    found = _share_on_spots(array, placing) > 0.75
    if array.header.geometry.nominal and not (found and likeness > 0.5):
        raise InputError(
            f"{file} gives no positions, and in {names} the spots are not where the GAL puts them."
        )
    if not found and shape[0] > 1.7 * np.nanmax(placing.y) and shape[1] > 1.7 * np.nanmax(placing.x):
        raise InputError(
            f"The scan {names} is {_size(shape)}, far more than the spots of {file} take up, and they are "
            "not where the file says. Use the image that was measured, at the same resolution."
        )
    return (
        ""
        if found and likeness > 0.2
        else f"The spots in {names} do not look like those that {file} measured."
    )


def _brightness_tables(placing: _Placing) -> list[np.ndarray]:
    """From 16 bits to 8, by the square root. The typical spot comes out yellow, as after normalising."""
    floors = np.median(placing.gaps, axis=1, keepdims=True)
    net = np.maximum(placing.centres - floors, 1)
    typical = np.percentile(net, 75, axis=1, keepdims=True)
    tops = typical * np.percentile(net / typical, 90)
    shares = ((np.arange(65_536) - floors) / tops).clip(0, 1)
    return list(np.rint(255 * np.sqrt(shares)).astype(np.uint8))

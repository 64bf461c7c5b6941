"""Every colour of a heatmap, as plain data, so that the screen and the exports agree to the pixel."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

STEPS = 127  # colours on each side of zero
MISSING = 2 * STEPS + 1  # the index after a palette's last colour


def as_rgb(colours: Sequence[str]) -> NDArray[np.uint8]:
    """A row a colour."""
    return np.frombuffer(bytes.fromhex("".join(colours).replace("#", "")), np.uint8).reshape(-1, 3)


def _blend(stops: tuple[str, ...]) -> list[str]:
    channels = as_rgb(stops).T
    places = np.linspace(0, len(stops) - 1, MISSING)
    blended = np.column_stack([np.interp(places, range(len(stops)), channel) for channel in channels])
    return [f"#{bytes(colour).hex()}" for colour in blended.round().astype(np.uint8)]


# From low to high.
PALETTES = {
    "red-green": _blend(("#00ff00", "#000000", "#ff0000")),
    "blue-yellow": _blend(("#0080ff", "#000000", "#ffff00")),
    "blue-white-red": _blend(("#1446b4", "#ffffff", "#c8101e")),
}
# A palette is neutral only at its black or white middle, so the greys keep away from both.
GREYS = {"light": "#c4c4c4", "medium": "#909090", "dark": "#5c5c5c"}
# For categories and clusters. The first six are Okabe and Ito's, which colour-blind readers can tell apart.
CATEGORIES = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#6a3d9a", "#a6b727", "#8c564b", "#1b4d4d", "#f4a6a0", "#a3144f"),
]
OTHER = "#a8a8a8"  # the categories too rare for a colour of their own
BLANK = "#f0f0f0"  # an entry with no annotation
RAMP = _blend(("#e4d9f2", "#9a6fc4", "#32105c"))  # numeric tracks, from least to greatest


def colour_indices(values: NDArray[np.floating], contrast: float) -> NDArray[np.uint8]:
    """The rule, in float64: floor(clamp(value / contrast, −1, 1) × 127 + 127.5), and 255 for NaN."""
    shares = np.clip(values.astype(np.float64), -contrast, contrast) / contrast
    return np.fmin(shares * STEPS + (STEPS + 0.5), MISSING).astype(np.uint8)


def colour_table(palette: str, missing_grey: str) -> list[str]:
    """The 256 colours that `colour_indices` points into."""
    return [*PALETTES[palette], GREYS[missing_grey]]


def cluster_colour(cluster: int) -> str:
    return CATEGORIES[cluster % len(CATEGORIES)]


def as_json() -> dict[str, Any]:
    return {"palettes": PALETTES, "greys": GREYS, "categories": CATEGORIES, "ramp": RAMP, "blank": BLANK}

"""What a page is made of, whatever its format. Lengths are in points, and y runs down."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from PIL import Image

from analysis.dataset import Floats
from analysis.render.font import text_width

POINTS_PER_INCH = 72
INK = "#1a1a1a"
QUIET_INK = "#5f5f5f"
_MOST_PIXELS = 8e6  # to which one picture is enlarged


class Text(NamedTuple):
    """(x, y) is on the line through the middle of the letters."""

    x: float
    y: float
    text: str
    size: float
    anchor: Literal["start", "middle", "end"] = "start"
    turned: bool = False  # reads upwards
    colour: str = INK

    def origin(self) -> tuple[float, float]:
        """Where the baseline begins."""
        share = {"start": 0, "middle": 0.5, "end": 1}[self.anchor]
        back = share and share * text_width(self.text, self.size)
        drop = 0.32 * self.size
        return (self.x + drop, self.y + back) if self.turned else (self.x - back, self.y + drop)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Picture(NamedTuple):
    """An image stretched over a box, each pixel a sharp rectangle."""

    x: float
    y: float
    width: float
    height: float
    image: Image.Image

    def enlarged(self, dpi: float, most_pixels: float = _MOST_PIXELS) -> Image.Image:
        """Some viewers smooth every image; with each pixel repeated, only the cells' very edges blur."""
        columns, rows = self.image.size
        most = min((min(most_pixels, _MOST_PIXELS) / (columns * rows)) ** 0.5, 32)
        across, down = (
            max(int(min(length * dpi / POINTS_PER_INCH / count, most)), 1)
            for length, count in ((self.width, columns), (self.height, rows))
        )
        return self.image.resize((columns * across, rows * down), Image.Resampling.NEAREST)


class Lines(NamedTuple):
    """Level and upright strokes with square ends."""

    segments: Floats  # a row each: left, top, right, bottom
    width: float
    colour: str


Shape = Text | Box | Picture | Lines


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    shapes: list[Shape]

"""The one typeface of every figure, and how wide a text is in it.

Arimo has Arial's and Helvetica's widths, so a layout holds when an SVG viewer puts one of those in its place.
"""

import re
import unicodedata
from functools import cache

import fontpkg_arimo
from PIL import ImageFont

FILE = fontpkg_arimo.ROOT / "files" / "Arimo[wght].ttf"
FAMILIES = "Arial, Helvetica, Arimo, 'Liberation Sans', sans-serif"
LONGEST_LABEL = 200  # characters
_UNITS_PER_EM = 2048
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")
# Marks of no width; some would reverse the text around them.
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


@cache
def face(size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FILE, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def advance(character: str) -> float:
    """In ems. A viewer that finds a wide character in another font gives it a whole em."""
    wide = unicodedata.east_asian_width(character) in "WF"
    return 1.0 if wide else face(_UNITS_PER_EM).getlength(character) / _UNITS_PER_EM


def text_width(text: str, size: float) -> float:
    return size * sum(map(advance, text))


def printable(text: str) -> str:
    """One line that every format can hold."""
    line = _UNPRINTABLE.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text))).strip()
    return line if len(line) <= LONGEST_LABEL else line[: LONGEST_LABEL - 1] + "…"


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines

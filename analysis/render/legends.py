"""The colour key and the tracks' legends, set in rows under the map."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from analysis.render.font import printable, text_width, wrapped
from analysis.render.palettes import GREYS, PALETTES, RAMP, as_rgb
from analysis.render.scaling import Scaling
from analysis.render.scene import QUIET_INK, Box, Picture, Text
from analysis.render.tracks import Track
from analysis.render.view import Colouring

LINE = 1.35  # ems
_SWATCH = 0.95
_ROWS = 4  # of a legend, before it takes another column

Mark = Text | Box | Picture


@dataclass(frozen=True)
class Block:
    """Marks placed from a corner of their own."""

    marks: Sequence[Mark]
    width: float
    height: float

    def at(self, x: float, y: float) -> list[Mark]:
        return [mark._replace(x=mark.x + x, y=mark.y + y) for mark in self.marks]


def colour_key(colouring: Colouring, scaling: Scaling, any_missing: bool, em: float) -> Block:
    limit = f"{scaling.contrast:.6g}"
    width = max(12 * em, _room_for([f"−{limit}"], em))
    key = _ramp(scaling.caption, PALETTES[colouring.palette], (f"−{limit}", "0", f"+{limit}"), width, em)
    if not any_missing:
        return key
    grey = _swatches([("missing", GREYS[colouring.missing_grey])], em)
    x = width + 1.2 * em
    return Block([*key.marks, *grey.at(x, LINE * em)], max(key.width, x + grey.width), key.height)


def legend(track: Track, em: float, room: float) -> Block:
    title = printable(track.name)
    if track.kind == "numeric":
        ticks = [text.replace("-", "−") for text, _ in track.legend]
        return _ramp(title, RAMP, ticks, max(7 * em, _room_for(ticks, em)), em)
    columns = [_swatches(track.legend[i : i + _ROWS], em) for i in range(0, len(track.legend), _ROWS)]
    body = flow(columns, room, em, 0)
    width = max(body.width, text_width(title, em))
    return Block([_title(title, em), *body.at(0, LINE * em)], width, LINE * em + body.height)


def note(text: str, em: float, room: float) -> Block:
    lines = wrapped(text, em, room)
    marks = [Text(0, (i + 0.5) * LINE * em, line, em, colour=QUIET_INK) for i, line in enumerate(lines)]
    return Block(marks, max(text_width(line, em) for line in lines), len(lines) * LINE * em)


def flow(blocks: Sequence[Block], room: float, gap: float, row_gap: float) -> Block:
    """Sets blocks from left to right, starting a new row where `room` runs out."""
    marks: list[Mark] = []
    x = y = width = height = 0.0
    for block in blocks:
        if x and x + block.width > room:
            x, y = 0.0, height + row_gap
        marks += block.at(x, y)
        width, height = max(width, x + block.width), max(height, y + block.height)
        x += block.width + gap
    return Block(marks, width, height)


def _title(title: str, em: float) -> Text:
    return Text(0, LINE * em / 2, title, em, colour=QUIET_INK)


def _swatches(entries: Sequence[tuple[str, str]], em: float) -> Block:
    marks: list[Mark] = []
    indent = (_SWATCH + 0.4) * em
    for row, (text, colour) in enumerate(entries):
        middle = (row + 0.5) * LINE * em
        marks.append(Box(0, middle - _SWATCH * em / 2, _SWATCH * em, _SWATCH * em, colour))
        marks.append(Text(indent, middle, printable(text), em))
    widest = max(text_width(printable(text), em) for text, _ in entries)
    return Block(marks, indent + widest, len(entries) * LINE * em)


def _room_for(ticks: Sequence[str], em: float) -> float:
    return 2 * max(text_width(tick, em) for tick in ticks) + 2 * em


def _ramp(title: str, colours: Sequence[str], ticks: Sequence[str], width: float, em: float) -> Block:
    bar = Picture(
        0, (1.5 * LINE - _SWATCH / 2) * em, width, _SWATCH * em, Image.fromarray(as_rgb(colours)[None])
    )
    low, *middle, high = ticks
    y = 2.5 * LINE * em
    marks: list[Mark] = [_title(title, em), bar, Text(0, y, low, em), Text(width, y, high, em, "end")]
    marks += [Text(width / 2, y, tick, em, "middle") for tick in middle]
    return Block(marks, max(width, text_width(title, em)), 3 * LINE * em)

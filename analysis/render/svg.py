"""Writes a page as SVG, with text as text."""

from base64 import b64encode
from html import escape
from io import BytesIO
from pathlib import Path

from analysis.render.font import FAMILIES, text_width
from analysis.render.scene import Box, Lines, Page, Picture, Shape, Text


def write_svg(page: Page, dpi: int, path: Path) -> None:
    width, height = f"{page.width:.2f}", f"{page.height:.2f}"
    elements = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" font-family="{FAMILIES}" '
        'text-rendering="geometricPrecision">',
        _element(Box(0, 0, page.width, page.height, "#ffffff"), dpi),
        *(_element(shape, dpi) for shape in page.shapes),
        "</svg>\n",
    ]
    path.write_text("\n".join(elements), encoding="utf-8")


def _element(shape: Shape, dpi: int) -> str:
    match shape:
        case Text():
            # With its anchor and length stated, a text keeps its place in whatever font the viewer has.
            x, y = shape._replace(anchor="start").origin()
            turn = f' transform="rotate(-90 {x:.2f} {y:.2f})"' if shape.turned else ""
            style = f'font-size="{shape.size:g}" fill="{shape.colour}" text-anchor="{shape.anchor}"'
            style += f' textLength="{text_width(shape.text, shape.size):.2f}" lengthAdjust="spacingAndGlyphs"'
            return f'<text x="{x:.2f}" y="{y:.2f}" {style}{turn}>{escape(shape.text, quote=False)}</text>'
        case Lines():
            moves = "".join("M{:.2f} {:.2f}L{:.2f} {:.2f}".format(*row) for row in shape.segments.tolist())
            style = f'stroke="{shape.colour}" stroke-width="{shape.width:.2f}" stroke-linecap="square"'
            return f'<path fill="none" {style} d="{moves}"/>'
        case Box():
            return f'<rect {_box(shape)} fill="{shape.colour}"/>'
        case Picture():
            png = BytesIO()
            shape.enlarged(dpi).save(png, "PNG")
            sharp = 'image-rendering="optimizeSpeed" style="image-rendering:pixelated"'
            source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
            return f'<image {_box(shape)} preserveAspectRatio="none" {sharp} xlink:href="{source}"/>'


def _box(shape: Box | Picture) -> str:
    return f'x="{shape.x:.2f}" y="{shape.y:.2f}" width="{shape.width:.2f}" height="{shape.height:.2f}"'

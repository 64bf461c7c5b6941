"""Writes pages as a PDF, with text as text and the font embedded."""

from collections.abc import Iterable
from pathlib import Path

from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from analysis.render import font
from analysis.render.scene import Box, Lines, Page, Picture, Text

_FONT = "Arimo"
_MOST_PIXELS = 50e6  # to which the cells of all pages together are enlarged
_SQUARE_CAP = 2

registerFont(TTFont(_FONT, str(font.FILE)))
rl_config.useA85 = False  # it spells binary streams out in ASCII: slow, and a quarter larger


def write_pdf(pages: Iterable[Page], page_count: int, dpi: int, path: Path) -> None:
    # Without an initial font of ours, the file would name a Helvetica that it does not embed.
    canvas = Canvas(str(path), invariant=True, pageCompression=True, initialFontName=_FONT)
    canvas.setTitle("Heatmap")
    canvas.setCreator("Concolor")
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        canvas.translate(0, page.height)  # from here on, a point's place is (x, −y)
        for shape in page.shapes:
            match shape:
                case Lines():
                    _draw_lines(canvas, shape)
                case Box():
                    canvas.setFillColor(shape.colour)
                    canvas.rect(*_box(shape), stroke=0, fill=1)
                case Picture():
                    image = shape.enlarged(dpi, _MOST_PIXELS / page_count).convert("RGB")
                    canvas.drawImage(ImageReader(image), *_box(shape))
        _draw_texts(canvas, [shape for shape in page.shapes if isinstance(shape, Text)])
        canvas.showPage()
    canvas.save()


def _box(shape: Box | Picture) -> tuple[float, float, float, float]:
    return shape.x, -shape.y - shape.height, shape.width, shape.height


def _draw_lines(canvas: Canvas, lines: Lines) -> None:
    canvas.setStrokeColor(lines.colour)
    canvas.setLineWidth(lines.width)
    canvas.setLineCap(_SQUARE_CAP)
    rows = (lines.segments * (1, -1, 1, -1)).tolist()
    canvas.addLiteral("".join("{:.2f} {:.2f} m {:.2f} {:.2f} l\n".format(*row) for row in rows) + "S")


def _draw_texts(canvas: Canvas, texts: list[Text]) -> None:
    pen, style = canvas.beginText(), None
    for text in texts:
        if style != (text.size, text.colour):
            style = text.size, text.colour
            pen.setFont(_FONT, text.size)
            pen.setFillColor(text.colour)
        x, y = text.origin()
        pen.setTextTransform(*((0, 1, -1, 0) if text.turned else (1, 0, 0, 1)), x, -y)
        pen.textLine(text.text)
    canvas.drawText(pen)

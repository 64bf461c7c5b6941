"""Still pictures of a heatmap: a result's overview, and figures for export."""

from pathlib import Path

from PIL import Image

from analysis.errors import InputError
from analysis.heatmap import Heatmap
from analysis.render.figure_options import FigureOptions
from analysis.render.layout import MILLIMETRE, Layout
from analysis.render.png import write_png
from analysis.render.spots import Spots
from analysis.render.svg import write_svg
from analysis.render.view import Colouring, View

MOST_PIXELS = 120_000_000
LONGEST_PNG_SIDE = 32_767  # pixels; browsers and many editors open nothing longer
MOST_PAGES = 3_000
THUMBNAIL_SIZE = (240, 160)
_OVERVIEW_LABELLED = 6_000  # pixels that the overview's cells may take to fit their labels


def write_overview(heatmap: Heatmap, colouring: Colouring, png_path: Path, thumbnail_path: Path) -> None:
    """The whole map as a picture for the screen, and a thumbnail of its cells."""
    view = View(**{name: getattr(colouring, name) for name in Colouring.model_fields})
    options = FigureOptions(dpi=96, font_size=8)
    layout = Layout(heatmap, view, options, _OVERVIEW_LABELLED)
    write_png(next(layout.pages()), options.dpi, png_path, compression=1)  # every job waits for this
    width, height = THUMBNAIL_SIZE
    cells = layout.cells(slice(None), slice(None), height, width)
    cells.resize(THUMBNAIL_SIZE, Image.Resampling.NEAREST).save(thumbnail_path, "PNG")


def check_figure(heatmap: Heatmap, view: View, options: FigureOptions, spots: Spots | None = None) -> None:
    """Raises the InputError that `write_figure` would, without drawing."""
    _checked_layout(heatmap, view, options, spots)


def write_figure(
    heatmap: Heatmap, view: View, options: FigureOptions, path: Path, spots: Spots | None = None
) -> list[str]:
    """Returns notes for the user."""
    layout = _checked_layout(heatmap, view, options, spots)
    if options.format == "pdf":
        from analysis.render.pdf import write_pdf  # reportlab is slow to import, and no job needs it

        write_pdf(layout.pages(), layout.page_count, options.dpi, path)
    else:
        write = write_png if options.format == "png" else write_svg
        write(next(layout.pages()), options.dpi, path)
    return layout.notes


def _checked_layout(heatmap: Heatmap, view: View, options: FigureOptions, spots: Spots | None) -> Layout:
    layout = Layout(heatmap, view, options, spots=spots)
    if layout.spots:
        layout.spots.check(layout.rows, layout.columns)
    width, height = (round(length / layout.pixel) for length in (layout.sheet.width, layout.sheet.height))
    if options.format == "png" and (width * height > MOST_PIXELS or max(width, height) > LONGEST_PNG_SIDE):
        size = f"{layout.sheet.width / MILLIMETRE:,.0f} × {layout.sheet.height / MILLIMETRE:,.0f} mm"
        raise InputError(
            f"At {options.dpi} dpi this {size} figure is {width:,} × {height:,} pixels; a PNG can have "
            f"{MOST_PIXELS:,}, and {LONGEST_PNG_SIDE:,} a side. Lower the resolution, choose a smaller size "
            "or selection, or export a PDF."
        )
    if layout.page_count > MOST_PAGES:
        raise InputError(
            f"This PDF would have {layout.page_count:,} pages, and the limit is {MOST_PAGES:,}. "
            "Choose larger pages, a smaller font or a selection."
        )
    cells = sum(map(layout.bins, layout.rows)) * sum(map(layout.bins, layout.columns))
    if cells > MOST_PIXELS:
        raise InputError(
            f"This figure would hold {cells:,} cells, and the limit is {MOST_PIXELS:,}. "
            "Choose a selection, or a single, smaller page."
        )
    return layout

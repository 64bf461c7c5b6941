"""The result files of principal components."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from analysis.components.pca import Components
from analysis.dataset import Axis, Dataset, Floats
from analysis.formats import write_table
from analysis.heatmap import Heatmap
from analysis.methods.heatmap_files import VIEW_FOLDER, write_view
from analysis.render.palettes import BLANK, CATEGORIES, RAMP
from analysis.render.tracks import default_tracks, track

_NO_VALUE = "#c9cbcc"
_THUMBNAIL = (480, 256)
_LEADING = 100  # genes of a component that the page offers as a list
_DOT = 6  # pixels of radius


def write_components(dataset: Dataset, found: Components, folder: Path) -> None:
    arrays, names = dataset.arrays.take(found.arrays), [f"PC{i + 1}" for i in range(len(found.shares))]
    scores = {"array": arrays.ids, **dict(zip(names, found.scores.T, strict=True))}
    described = {name: cells for name, cells in arrays.annotations.items() if name not in scores}
    write_table(scores | described, folder / "components.tsv")
    write_table(
        {"component": names, "variance": found.variances, "share": found.shares}, folder / "variance.tsv"
    )
    loadings = dict(zip(names, found.loadings.T.round(8), strict=True))
    write_table({"gene": dataset.genes.ids, **loadings}, folder / "loadings.tsv")
    annotations = [_annotation(arrays, name) for name in arrays.annotations]
    first = min(
        default_tracks(arrays), key=lambda name: track(arrays, name).colours.count(BLANK), default=None
    )
    leading = np.argsort(-np.abs(found.loadings), axis=0, kind="stable")[:_LEADING]
    shown = {
        "arrays": list(arrays.ids),
        "scores": found.scores.T.tolist(),
        "shares": found.shares.tolist(),
        "leading": [[dataset.genes.ids[gene] for gene in genes] for genes in leading.T.tolist()],
        "annotations": annotations,
        "colour_by": first,
        "ramp": RAMP[::127],
    }
    write_view(Heatmap(dataset), folder)  # the values and the background of a gene list
    view = folder / VIEW_FOLDER
    (view / "components.json").write_text(json.dumps(shown, allow_nan=False), encoding="utf-8")
    colours = track(arrays, first).colours if first else [CATEGORIES[0]] * len(arrays)
    _thumbnail(found.scores, list(colours)).save(view / "thumbnail.png")


def _annotation(arrays: Axis, name: str) -> dict[str, Any]:
    """In the colours of its track in the viewer."""
    strip = track(arrays, name)
    # A track leaves an entry with no value almost white, which would not show as a point.
    colours = [_NO_VALUE if colour == BLANK else colour for colour in strip.colours]
    legend = [(text, _NO_VALUE if colour == BLANK else colour) for text, colour in strip.legend]
    return vars(strip) | {"colours": colours, "legend": legend, "values": list(arrays.annotations[name])}


def _thumbnail(scores: Floats, colours: list[str]) -> Image.Image:
    picture = Image.new("RGBA", _THUMBNAIL)
    pen, places = ImageDraw.Draw(picture), np.full((len(scores), 2), 0.5)
    first = scores[:, :2]
    places[:, : first.shape[1]] = (first - first.min(axis=0)) / np.ptp(first, axis=0)
    for (x, y), colour in zip(0.08 + 0.84 * places, colours, strict=True):
        pen.circle((x * picture.width, (1 - y) * picture.height), _DOT, colour)
    return picture

"""What the viewer's scripts send, checked."""

import json
from typing import Literal, TypeVar

from pydantic import Field

from analysis.errors import InputError
from analysis.params import Params
from analysis.render.figure_options import FigureOptions
from analysis.render.scaling import RowScaling
from analysis.render.tiles import Bins
from analysis.render.view import AxisView, View

P = TypeVar("P", bound=Params)


MOST_GENES = 2_000_000


class Export(Params):
    kind: Literal["figure", "html", "gene-tree", "array-tree", "values"] = "figure"
    part: str = ""  # one of the result's further heatmaps
    view: View = View()
    figure: FigureOptions = FigureOptions()
    genes: list[int] | None = Field(None, max_length=MOST_GENES)  # for values: these, not the view's
    address: str = Field("", max_length=1_000_000)  # for html: the view that the file opens with


class Cut(Params):
    name: str = Field(min_length=1, max_length=100)
    part: str = ""
    arrays: AxisView


class Profiles(Params):
    genes: list[int] = Field(min_length=1, max_length=MOST_GENES)
    lines: list[int] = Field(max_length=200)
    row_scaling: RowScaling


def parse_json(model: type[P], text: str | bytes) -> P:
    try:
        given = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("The request is not valid JSON.") from None
    return model.parse(given)


def parse_bins(text: str) -> Bins:
    try:
        start, stop, size = map(int, text.split(","))
    except ValueError:
        raise InputError("Give a tile's genes and arrays as three whole numbers: start,stop,size.") from None
    return Bins(start, stop, size)

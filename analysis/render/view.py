"""How a heatmap is being looked at. The viewer's address, its tiles and every export share this model."""

from typing import Literal

from pydantic import Field

from analysis.params import Params


class Colouring(Params):
    palette: Literal["red-green", "blue-yellow", "blue-white-red"] = Field(
        "red-green", description="The colours for high and low values."
    )
    contrast: float | None = Field(
        None,
        gt=0,
        description="The absolute value drawn at full colour. "
        "By default 3 for log ratios, otherwise the 98th percentile.",
    )
    missing_grey: Literal["light", "medium", "dark"] = Field(
        "medium", title="Missing cells", description="The grey for missing cells."
    )
    row_scaling: Literal["auto", "none", "center", "z-score"] = Field(
        "auto",
        title="Row scaling",
        description="Draw values as they are, or relative to each gene's centre. "
        "Auto centres genes unless the values are log ratios or were centered already.",
    )


class AxisView(Params):
    order: Literal["tree", "file", "annotation"] = Field("tree", description="What orders the entries.")
    sort_by: str | None = Field(None, description="The annotation to order by; ties keep the tree's order.")
    flips: tuple[int, ...] = Field((), description="The merges whose two branches change places.")
    span: tuple[int, int] | None = Field(
        None, description="Only the entries from the first drawn position up to, not including, the second."
    )
    labels: tuple[str, ...] | None = Field(
        None, description='The annotations shown as labels; "" stands for the id.'
    )
    tracks: tuple[str, ...] | None = Field(None, description="The annotations shown as coloured tracks.")
    clusters: int | None = Field(None, ge=2, description="Cut the tree into this many coloured clusters.")


class View(Colouring):
    cells: Literal["squares", "spots", "both"] = Field(
        "squares", description="Even squares of colour, the scanned spots behind them, or both side by side."
    )
    genes: AxisView = Field(AxisView(), description="How the genes are arranged.")
    arrays: AxisView = Field(AxisView(), description="How the arrays are arranged.")

"""What can be chosen about an exported figure. Reading this loads no NumPy."""

from typing import Literal, Self

from pydantic import Field, model_validator

from analysis.params import Params

LONGEST_SIDE = 5000  # millimetres; PDF viewers stop at 5,080


class FigureOptions(Params):
    format: Literal["png", "svg", "pdf"] = Field("png", description="The kind of file.")
    dpi: int = Field(
        300,
        ge=72,
        le=1200,
        title="Resolution (dpi)",
        description="Pixels an inch. In SVG and PDF it applies to the cells only.",
    )
    width: float | None = Field(
        None,
        ge=20,
        le=LONGEST_SIDE,
        title="Width (mm)",
        description="The page's width in millimetres. By default it suits the arrays and labels.",
    )
    height: float | None = Field(
        None,
        ge=20,
        le=LONGEST_SIDE,
        title="Height (mm)",
        description="The page's height in millimetres. By default it suits the genes and labels.",
    )
    font_size: float = Field(7, ge=3, le=36, title="Font size (pt)", description="The size of all text.")
    many_pages: bool = Field(
        False, description="Go on over as many PDF pages as it takes to label every gene and array."
    )

    @model_validator(mode="after")
    def _only_pdf_has_pages(self) -> Self:
        if self.many_pages and self.format != "pdf":
            raise ValueError("Only a PDF can have many pages.")
        return self

"""The steps that keep some genes or arrays, and change no value."""

from typing import Literal, Self

from pydantic import Field, model_validator

from analysis.selection.step import AxisName, Names, Percent, Step


class Arrays(Step):
    """Arrays come in the order of `names`. A name that matches no array is refused."""

    name = "arrays"
    title = "Choose arrays"
    summary = "Keep, leave out or reorder arrays, by name or by annotation."
    computation = "names:choose_arrays"
    annotation_options = ("by", "sort_by")

    names: Names = Field((), description="The arrays' names, or values of an annotation; by default all.")
    by: str | None = Field(None, title="Annotation", description="Look for the names in this annotation.")
    exclude: bool = Field(False, description="Leave these arrays out, and keep the others.")
    sort_by: str | None = Field(None, description="Put the arrays in the order of this annotation.")


class Genes(Step):
    """Genes stay in the file's order. Names that match no gene are listed."""

    name = "genes"
    title = "Choose genes"
    summary = "Keep or leave out genes, by id, by annotation or from a gene list."
    computation = "names:choose_genes"
    annotation_options = ("by",)

    names: Names = Field((), description="Ids or whole annotations such as symbols, in any letter case.")
    contains: str | None = Field(None, description="Also the genes whose id or annotation holds this text.")
    by: str | None = Field(None, title="Annotation", description="Look in this annotation only.")
    exclude: bool = Field(False, description="Leave these genes out, and keep the others.")

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not self.names and not self.contains:
            raise ValueError("give names, or a text that the genes contain")
        return self


class Present(Step):
    """The bound is strict: 8 good values of 10 fail at 80."""

    name = "present"
    title = "Enough good values"
    summary = "Keep the genes, or arrays, with more than a share of good values."
    computation = "filters:present"

    percent: Percent = Field(80, description="The share of good values to exceed; 100 means complete.")
    axis: AxisName = Field("genes", title="Filter", description="Whether genes or arrays are filtered.")


class Calls(Step):
    """Needs a file with presence calls, such as RES."""

    name = "calls"
    title = "Presence calls"
    summary = "Keep the genes called present in more than a share of the arrays."
    computation = "filters:calls"

    percent: Percent = Field(20, description="The share of arrays to exceed; 100 means all.")


class Variation(Step):
    """Uses the sample standard deviation. Meaningless on log ratios and centered values."""

    name = "cv"
    title = "Coefficient of variation"
    summary = "Keep the genes whose standard deviation over their mean lies between two bounds."
    computation = "filters:variation"
    display = True

    min: float = Field(0.5, ge=0, title="Above", description="The lower bound, itself left out.")
    max: float = Field(10, gt=0, title="Below", description="The upper bound, itself left out.")

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if self.min >= self.max:
            raise ValueError(f"min ({self.min:g}) must be below max ({self.max:g})")
        return self


class Level(Step):
    """A missing value is not above the level."""

    name = "level"
    title = "Expression level"
    summary = "Keep the genes that are above a level in enough arrays."
    computation = "filters:level"

    above: float = Field(100, description="The level that a value must exceed.")
    percent: Percent = Field(50, description="The share of arrays to exceed; 100 means all.")
    count: int | None = Field(
        None, ge=1, le=10**9, description="The least number of arrays; if given, it replaces the share."
    )
    absolute: bool = Field(False, description="Ignore the sign, as suits log ratios.")


class Spread(Step):
    """Each measure is taken over the gene's good values."""

    name = "spread"
    title = "Spread"
    summary = "Keep the genes whose standard deviation, range or vector length is above a bound."
    computation = "filters:spread"
    display = True

    measure: Literal["sd", "range", "length"] = Field(
        "sd", description="Sample standard deviation, highest less lowest, or root of the sum of squares."
    )
    above: float = Field(1, ge=0, description="The bound that the measure must exceed.")


class Top(Step):
    """Genes stay in the file's order, which also settles ties. A gene needs two good values."""

    name = "top"
    title = "Most variable genes"
    summary = "Keep the genes of highest standard deviation."
    computation = "filters:top"
    display = True

    n: int = Field(1000, ge=1, title="Genes", description="How many genes to keep.")


class Rank(Step):
    """Percentiles are interpolated between an array's good values."""

    name = "rank"
    title = "Rank within arrays"
    summary = "Keep the genes that are among an array's highest values, in enough arrays."
    computation = "filters:rank"

    percentile: float = Field(
        95, ge=0, lt=100, description="The percentile that a value must exceed: 95 means the top 5%."
    )
    count: int = Field(1, ge=1, le=10**9, description="The least number of arrays.")


class Deviation(Step):
    """The mean and the sample standard deviation are the array's, not the gene's."""

    name = "deviation"
    title = "Deviation within arrays"
    summary = "Keep the genes that lie far from an array's mean, in enough arrays."
    computation = "filters:deviation"

    d: float = Field(2, ge=0, title="Standard deviations", description="The distance to exceed, either way.")
    count: int = Field(1, ge=1, le=10**9, description="The least number of arrays.")


class Expressed(Step):
    """As edgeR's filterByExpr. Without `by`, all arrays are one group."""

    name = "expressed"
    title = "Expressed genes"
    summary = "Keep the genes with enough reads in enough arrays."
    computation = "counts:expressed"
    annotation_options = ("by",)

    by: str | None = Field(
        None, title="Groups", description="An array annotation; its smallest group is enough arrays."
    )
    min_count: float = Field(
        10, ge=0, title="Least count", description="The reads needed in a library of median size."
    )
    min_total: float = Field(15, ge=0, title="Least total", description="The reads needed over all arrays.")

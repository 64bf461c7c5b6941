"""The steps that change values."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from analysis.selection.step import AxisName, Names, Percent, Step

Centre = Literal["mean", "median", "none"]


class Clip(Step):
    """Missing values stay missing."""

    name = "clip"
    title = "Floor and ceiling"
    summary = "Raise low values to a floor, and lower high ones to a ceiling."
    computation = "transforms:clip"

    floor: float | None = Field(None, description="Lower values become this.")
    ceiling: float | None = Field(None, description="Higher values become this.")

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if self.floor is None and self.ceiling is None:
            raise ValueError("give a floor, a ceiling or both")
        if self.floor is not None and self.ceiling is not None and self.floor >= self.ceiling:
            raise ValueError(f"floor ({self.floor:g}) must be below ceiling ({self.ceiling:g})")
        return self


class Log2(Step):
    """Values that are zero or less after the offset become missing, and are counted."""

    name = "log2"
    title = "Log2"
    summary = "Take the logarithm to base 2."
    computation = "transforms:log2"

    offset: float = Field(0, ge=0, le=1e12, description="Added to every value first; 1 keeps zeros.")


class LogCpm(Step):
    """As edgeR's calcNormFactors and cpm(log=TRUE). Library sizes are those before any gene was filtered."""

    name = "log-cpm"
    title = "Log counts per million"
    summary = "Turn read counts into log2 counts per million, normalised between libraries."
    computation = "counts:log_cpm"

    prior_count: float = Field(
        2, gt=0, le=1e6, description="Added to each count, in proportion to its library's size."
    )
    normalize: Literal["tmm", "none"] = Field(
        "tmm", description="Correct library sizes by the trimmed mean of M-values, or use them as they are."
    )


class Quantile(Step):
    """As limma's normalizeQuantiles. Tied values stay tied, and missing ones missing."""

    name = "quantile"
    title = "Quantile normalisation"
    summary = "Give every array the same distribution of values."
    computation = "quantile:normalize_quantiles"


class RemoveBatch(Step):
    """As limma's removeBatchEffect, for log values."""

    name = "remove-batch"
    title = "Remove batch effect"
    summary = "Subtract each gene's differences between batches."
    computation = "batch:remove_batch"
    display = True
    annotation_options = ("by", "keep")

    by: str = Field("batch", title="Batch", description="The array annotation that names the batches.")
    keep: str | None = Field(None, description="An array annotation whose groups' differences must be kept.")


class Center(Step):
    """With both, arrays and genes alternate until no centre is as large as 0.01, for at most 10 rounds.

    Naming only `arrays` leaves the genes as they are.
    """

    name = "center"
    title = "Center"
    summary = "Subtract each gene's mean or median, each array's, or both."
    computation = "transforms:center"
    display = True

    genes: Centre = Field("mean", description="What is subtracted from each gene.")
    arrays: Centre = Field("none", description="What is subtracted from each array.")

    @model_validator(mode="before")
    @classmethod
    def _arrays_alone(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("arrays", "none") != "none":
            return {"genes": "none", **given}
        return given


class Standardize(Step):
    """Uses the sample standard deviation. A profile that does not vary becomes zeros."""

    name = "standardize"
    title = "Standardize"
    summary = "Turn each gene, or each array, into z-scores."
    computation = "transforms:standardize"
    display = True

    axis: AxisName = Field("genes", title="Standardize", description="What gets mean 0 and deviation 1.")


class ZeroTime(Step):
    """A gene with no good value at time zero becomes missing in that series."""

    name = "zero-time"
    title = "Relative to time zero"
    summary = "Subtract each gene's mean over the time-zero arrays."
    computation = "transforms:zero_time"
    display = True
    annotation_options = ("time", "by")

    arrays: Names = Field((), title="Time-zero arrays", description="The names of the time-zero arrays.")
    time: str | None = Field(
        None, description="Instead of names, the array annotation that is 0 at time zero."
    )
    by: str | None = Field(
        None, title="Series", description="An array annotation; each of its series gets its own time zero."
    )

    @model_validator(mode="after")
    def _one_way_to_choose(self) -> Self:
        if bool(self.arrays) == bool(self.time):
            raise ValueError("give either arrays (the time-zero arrays' names) or time (an annotation)")
        return self


class Collapse(Step):
    """Blank, None, EMPTY and the like are not ids, and never collapse."""

    name = "collapse"
    title = "Collapse replicates"
    summary = "Merge the genes, or arrays, that share an id or an annotation."
    computation = "collapse:collapse"
    annotation_options = ("by",)

    axis: AxisName = Field("genes", title="Merge", description="Whether genes or arrays are merged.")
    by: str | None = Field(
        None, title="Annotation", description="Merge by this annotation, which becomes the id."
    )
    method: Literal["mean", "median", "brightest", "sum"] = Field(
        "mean", description="How good values are merged; brightest keeps the one of highest mean."
    )


class Impute(Step):
    """As Bioconductor's impute.knn, searching all genes (Troyanskaya et al. 2001)."""

    name = "impute"
    title = "Impute missing values"
    summary = "Fill each missing value with the mean of the gene's nearest neighbours."
    computation = "impute:impute"
    display = True

    k: int = Field(10, ge=1, le=200, title="Neighbours", description="How many nearest genes are averaged.")
    gene_missing: Percent = Field(
        50,
        title="Most missing in a gene",
        description="A gene that lacks more than this percentage gets the arrays' means instead.",
    )
    array_missing: Percent = Field(
        80,
        title="Most missing in an array",
        description="An array that lacks more than this percentage is refused.",
    )

"""The options of comparisons, time courses and networks."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from analysis.params import Params, Seeded

_TIME_HELP = (
    "The sample-sheet column of times, such as 30 min or 2h; by default Time, or else the arrays' names."
)


def _one_or_more(given: Any) -> Any:
    return () if given in (None, "") else given if isinstance(given, list | tuple) else (given,)


Values = Annotated[tuple[str, ...], BeforeValidator(_one_or_more), Field(max_length=100_000)]


class Logging(Params):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    floor: float | None = Field(
        None,
        gt=0,
        description="Unlogged values are raised to this before the log is taken; "
        "by default 20 for intensities and 1 for TPM.",
    )


class _Groups(Params):
    annotation_options = ("by", "batch", "pair", "subset")

    by: str | None = Field(
        None,
        title="Groups from",
        description="The sample-sheet column that names the groups. Given alone, all are compared.",
    )
    baseline: Values = Field(
        (),
        description="The baseline's value in that column, or several to pool; without a column, its arrays.",
    )
    experiment: Values = Field((), description="The same for the experiment.")
    groups: Values = Field(
        (), description="Instead, the values to compare by an F test; the first is the baseline."
    )
    batch: Values = Field((), title="Adjust for", description="Columns to adjust for, such as a batch.")
    pair: str | None = Field(
        None, title="Pairs from", description="The column that pairs arrays, such as a patient."
    )
    subset: Values = Field(
        (), description="Use only the arrays whose value in these columns occurs in every group."
    )

    @model_validator(mode="after")
    def _names_groups(self) -> Self:
        if self.groups and (self.baseline or self.experiment or not self.by):
            raise ValueError("groups go with by, and replace baseline and experiment")
        if not self.baseline and (self.experiment or not self.by):
            raise ValueError(
                "choose a baseline and an experiment, by a sample-sheet column or array by array"
            )
        if not (self.by or self.experiment):
            raise ValueError("mark at least one array as the experiment")
        return self


class CompareParams(Logging, _Groups):
    """The groups, then how values are logged."""


class _Courses(Params):
    annotation_options = ("time", "by")

    time: str | None = Field(None, description=_TIME_HELP)
    by: str | None = Field(
        None, title="Groups from", description="The column that names groups, whose courses are compared."
    )
    df: int | None = Field(
        None,
        ge=1,
        le=30,
        title="Flexibility",
        description="The spline's degrees of freedom; by default 4, or fewer where the arrays allow no more.",
    )


class TimeCourseParams(Logging, _Courses):
    """The design, then how values are logged."""


class _Nodes(Params):
    annotation_options = ("time", "series")

    time: str | None = Field(None, description=_TIME_HELP)
    series: str | None = Field(
        None,
        description="The column that tells series apart; by default one starts where time starts again.",
    )
    modules: str | None = Field(
        None,
        title="Modules from",
        description="A gene annotation, such as an operon, whose modules are the nodes.",
    )
    clusters: int | None = Field(
        None, ge=2, le=500, description="Instead, cut the genes' tree into this many clusters, as the nodes."
    )

    @model_validator(mode="after")
    def _one_kind_of_module(self) -> Self:
        if self.modules and self.clusters:
            raise ValueError("give either modules or clusters")
        return self


class NetworkParams(Seeded, Logging, _Nodes):
    """The series and nodes, how values are logged, and the sampler's seed."""

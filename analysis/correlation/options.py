"""The options of a search for correlated genes."""

from typing import Literal, Self, cast

from pydantic import Field, model_validator

from analysis.correlation.typed import TypedProfile
from analysis.params import Params

Correlation = Literal["pearson", "uncentered", "spearman", "kendall", "abs-pearson", "abs-uncentered"]
Direction = Literal["positive", "negative", "both"]


class Neighbourhood(Params):
    metric: Correlation = Field("pearson", description="Which correlation. The abs ones look both ways.")
    direction: Direction = Field("positive", description="Look for alike genes, mirror images, or both.")
    threshold: float = Field(
        0.8, ge=-1, lt=1, description="Keep genes whose r is above this; for mirror images, below minus this."
    )
    limit: int = Field(20, ge=1, le=5000, description="At most this many genes, best first.")
    min_overlap: int | None = Field(
        None,
        ge=1,
        title="Least overlap",
        description="Genes that share fewer arrays than this are never neighbours. "
        "By default just over half of what two typical genes share.",
    )

    @property
    def signed_metric(self) -> Correlation:
        return cast(Correlation, self.metric.removeprefix("abs-"))

    @property
    def signs(self) -> tuple[int, ...]:
        """Of the correlations that are looked for."""
        if self.direction == "negative":
            return (-1,)
        return (1,) if self.direction == "positive" and self.metric == self.signed_metric else (1, -1)

    @property
    def least_strength(self) -> float:
        """A threshold for mirror images means the same with or without its minus sign."""
        return abs(self.threshold) if self.signs == (-1,) else self.threshold


class Query(Params):
    gene: str | None = Field(
        None,
        coerce_numbers_to_str=True,  # a script may send an Entrez id as a number
        description="Rank the genes by their correlation with this id or name.",
    )
    profile: TypedProfile | None = Field(
        None, description="Or with these values, one an array, such as 0,1,2,NA,1."
    )

    @model_validator(mode="after")
    def _gene_or_profile(self) -> Self:
        if self.gene is not None and self.profile is not None:
            raise ValueError("give a gene or a profile, not both")
        return self


class Search(Neighbourhood, Query):
    """For one gene or one profile."""

"""The options of any method that builds gene and array trees."""

from typing import Literal, Self

from pydantic import Field, model_validator

from analysis.clustering.names import Linkage, MetricName, Order, check_linkage
from analysis.params import Params, Seeded


class Clustering(Params):
    genes: Literal[MetricName, "none"] = Field(
        "pearson", description="How genes are compared; none keeps them in the file's order."
    )
    arrays: Literal[MetricName, "none"] = Field(
        "pearson", description="How arrays are compared; none keeps them in the file's order."
    )
    linkage: Linkage = Field("average", description="How the distance between two clusters is measured.")
    order: Order = Field(
        "similar",
        title="Leaf order",
        description="Flip branches so that alike neighbours meet, find the best such order (slower), "
        "or stay near the file's order.",
    )
    min_overlap: int | None = Field(
        None,
        ge=1,
        title="Least overlap",
        description="Genes that share fewer arrays than this count as unrelated. "
        "By default just over half of what two typical genes share.",
    )

    @model_validator(mode="after")
    def _linkage_suits_metrics(self) -> Self:
        for metric in (self.genes, self.arrays):
            if metric != "none":
                check_linkage(metric, self.linkage)
        return self


class Bootstrap(Seeded):
    bootstrap: int = Field(
        0,
        ge=0,
        le=1000,
        title="Bootstrap rounds",
        description="Build the trees this many more times from redrawn data, "
        "to show how firmly branches hold. 100 is usual.",
    )

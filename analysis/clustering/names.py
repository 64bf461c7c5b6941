"""The names of the metrics, linkages and leaf orders, and which go together."""

from typing import Literal

from analysis.errors import InputError

MetricName = Literal[
    "pearson",
    "uncentered",
    "abs-pearson",
    "abs-uncentered",
    "spearman",
    "kendall",
    "euclidean",
    "manhattan",
    "mean-square",
]
Linkage = Literal["single", "complete", "average", "ward", "centroid", "divisive"]
Order = Literal["similar", "optimal", "input"]


def is_correlation(metric: MetricName) -> bool:
    return metric not in ("euclidean", "manhattan", "mean-square")


def can_pool(metric: MetricName, linkage: Linkage) -> bool:
    """Whether, with no cell missing, a cluster's mean and spread tell its distance to any other."""
    if metric == "euclidean":
        return linkage == "ward"
    return metric in ("pearson", "uncentered", "spearman", "mean-square") and linkage in ("average", "ward")


def check_linkage(metric: MetricName, linkage: Linkage) -> None:
    if linkage == "ward" and metric != "euclidean" and not is_correlation(metric):
        raise InputError(
            f"Ward linkage is not defined for {metric} distance. Use euclidean or a correlation, "
            "or another linkage."
        )

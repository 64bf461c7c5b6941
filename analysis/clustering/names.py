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
Linkage = Literal["single", "complete", "average", "ward", "centroid"]
Order = Literal["similar", "input"]


def is_correlation(metric: MetricName) -> bool:
    return metric not in ("euclidean", "manhattan", "mean-square")


def check_linkage(metric: MetricName, linkage: Linkage) -> None:
    if linkage == "ward" and metric != "euclidean" and not is_correlation(metric):
        raise InputError(
            f"Ward linkage is not defined for {metric} distance. Use euclidean or a correlation, "
            "or another linkage."
        )

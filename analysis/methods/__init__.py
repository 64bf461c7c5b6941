"""The methods, by name."""

from typing import Any

from analysis.methods import (
    cluster,
    compare,
    correlate,
    enrich,
    kmeans,
    motifs,
    network,
    pca,
    som,
    timecourse,
)
from analysis.methods.method import Method

_MODULES = (cluster, som, kmeans, correlate, pca, compare, timecourse, network, enrich, motifs)

METHODS: dict[str, Method[Any]] = {module.METHOD.name: module.METHOD for module in _MODULES}

"""The methods, by name. Each is the `METHOD` of the module of that name."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from analysis.methods.method import Method

_NAMES = (
    "cluster",
    "som",
    "kmeans",
    "correlate",
    "pca",
    "compare",
    "timecourse",
    "network",
    "enrich",
    "motifs",
)

METHODS: dict[str, Method[Any]] = {
    name: import_module(f"{__name__}.{name}").METHOD for name in _NAMES if find_spec(f"{__name__}.{name}")
}

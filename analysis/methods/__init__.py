"""The methods, by name."""

from typing import Any

from analysis.methods import cluster
from analysis.methods.method import Method

METHODS: dict[str, Method[Any]] = {method.name: method for method in (cluster.METHOD,)}

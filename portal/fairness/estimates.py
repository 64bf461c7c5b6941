"""Estimates a method's time and memory from the matrix's shape, the recipe and the options.

The rates are seconds on one core of a 2023 server, measured on random matrices.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.apps import apps

from analysis.clustering.names import can_pool
from analysis.methods.method import GENE_LIST
from analysis.partitions.options import USUAL_STEPS
from portal.fairness.costs import BASE_BYTES, Cost
from portal.jobs.kinds import cells_of
from portal.jobs.models import Job

Options = Mapping[str, Any]

# Seconds for one pair of profiles in one column: with every value, and with some missing.
_PAIR_RATES = {"kendall": (1.3e-8, 1.6e-8), "spearman": (1e-10, 6e-9), "manhattan": (3.5e-10, 4.5e-10)}
_OTHER_PAIRS, _POOLED_PAIRS = (1.2e-10, 2e-10), 3e-11
_LINKAGE_RATES = {"centroid": 1e-8, "divisive": 2e-8}  # for one pair
_KEEP_THE_SHAPE = {"clip", "log2", "log-cpm", "quantile", "remove-batch", "center", "standardize", "top"}


@dataclass(frozen=True)
class Shape:
    rows: int
    columns: int
    complete: bool
    sure: bool  # otherwise a filter may leave less

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    def turned(self) -> "Shape":
        return replace(self, rows=self.columns, columns=self.rows)


def method_cost(job: Job) -> Cost:
    if job.revision is None:  # it works on a gene list
        return Cost(1.5 if job.spec["method"] == "motifs" else 0.2, 2 * BASE_BYTES)
    selecting, shape = _selection(job.revision.reading, job.spec["recipe"])
    if listed := job.spec["inputs"].get(GENE_LIST.name):
        lists = apps.get_model("genelists", "GeneList").objects.filter(pk=listed)
        shape = replace(shape, rows=min([shape.rows, *lists.values_list("size", flat=True)]), sure=False)
    parts = [selecting, Cost.of_cells(shape.cells)]
    if estimate := _METHODS.get(job.spec["method"]):
        parts += estimate(shape, job.spec["params"])
    return _in_turn(parts, shape.sure)


def recipe_cost(reading: Job | None, recipe: Sequence[Options]) -> Cost:
    """Of selecting from a dataset, and writing out what is left."""
    selecting, shape = _selection(reading, recipe)
    return _in_turn([selecting, Cost.of_cells(shape.cells)], shape.sure)


def _in_turn(parts: Sequence[Cost], sure: bool) -> Cost:
    return Cost(sum(part.seconds for part in parts), max(part.memory for part in parts), sure)


def _selection(reading: Job | None, recipe: Sequence[Options]) -> tuple[Cost, Shape]:
    facts = reading.outcome if reading else {}
    shape = Shape(
        facts.get("genes", 0), facts.get("arrays", 0), not facts.get("missing_percent"), bool(facts)
    )
    seconds = 0.0
    for step in recipe:
        seconds += shape.cells * (5e-8 if step["step"] == "quantile" else 1e-8)
        if step["step"] == "top":
            shape = replace(shape, rows=min(shape.rows, step.get("n", shape.rows)))
        elif step["step"] == "impute" and not shape.complete:
            seconds += shape.rows * shape.cells * 5e-11
            shape = replace(shape, complete=True)
        shape = replace(shape, sure=shape.sure and step["step"] in _KEEP_THE_SHAPE)
    return Cost(seconds, BASE_BYTES + 8 * cells_of(reading) * min(len(recipe), 3)), shape


def _pairs_seconds(shape: Shape, metric: str, pooled: bool = False) -> float:
    rate = _POOLED_PAIRS if pooled else _PAIR_RATES.get(metric, _OTHER_PAIRS)[not shape.complete]
    return shape.rows**2 * (shape.columns + 30) * rate


def _tree(shape: Shape, metric: Any, options: Options) -> Cost:
    from analysis.clustering.memory import bytes_needed

    linkage, order = options.get("linkage", "average"), options.get("order")
    seconds = _pairs_seconds(shape, metric, shape.complete and can_pool(metric, linkage))
    seconds += shape.rows**2 * _LINKAGE_RATES.get(linkage, 0)
    seconds *= 1 + options.get("bootstrap", 0)
    seconds += shape.rows**3 * 1.5e-11 * (order == "optimal")
    return Cost(seconds, bytes_needed(shape.rows, shape.columns, shape.complete, metric, linkage, order))


def _cluster(shape: Shape, options: Options) -> list[Cost]:
    sides = ((shape, options.get("genes", "pearson")), (shape.turned(), options.get("arrays", "pearson")))
    return [_tree(side, metric, options) for side, metric in sides if metric != "none"]


def _partition(shape: Shape, options: Options) -> list[Cost]:
    """For k-means and SOM: choosing the number, the runs themselves, and a tree for each partition."""
    shape = shape.turned() if options["axis"] == "arrays" else shape
    asked = str(options.get("k") or options.get("grid"))
    sides = [int(side) for side in asked.split("x") if side.isdecimal()]
    count = max(1, min(math.prod(sides) if sides else options["max_k"], shape.rows))
    choosing = 0 if sides else shape.cells * count * (options["references"] + 1) * 1.2e-8
    if "grid" in options:
        steps = options["steps"] or USUAL_STEPS[options["schedule"]]
        run = steps * count * shape.columns * 4e-10
    else:
        run = shape.cells * count * options["starts"] * 4e-9
    tree = _tree(replace(shape, rows=shape.rows // count), options["metric"], options)
    seconds = choosing + run * (1 + options["stability_runs"]) + count * (tree.seconds + 0.01)
    return [Cost(seconds, max(tree.memory, BASE_BYTES + 48 * shape.cells))]


def _correlate(shape: Shape, options: Options) -> list[Cost]:
    metric = options["metric"]
    pooled = metric not in _PAIR_RATES or (shape.complete and metric == "spearman")
    return [
        Cost(_pairs_seconds(shape, metric, pooled) * options["all_genes"], 2 * BASE_BYTES + 32 * shape.cells)
    ]


def _pca(shape: Shape, options: Options) -> list[Cost]:
    side = min(shape.rows, shape.columns)
    return [Cost(shape.cells * side * 2e-10, BASE_BYTES + 32 * shape.cells + 24 * side**2)]


def _network(shape: Shape, options: Options) -> list[Cost]:
    nodes = min(options["clusters"] or shape.rows, shape.rows, 2_000)  # more are refused
    return [Cost(nodes**2 * shape.columns * 1e-6, 2 * BASE_BYTES)]


# A method that is not here costs what it takes to go through its matrix and write it out.
_METHODS: dict[str, Callable[[Shape, Options], list[Cost]]] = {
    "cluster": _cluster,
    "kmeans": _partition,
    "som": _partition,
    "correlate": _correlate,
    "pca": _pca,
    "network": _network,
}

"""Trees for both axes of a dataset, with notes on the profiles that could not be compared."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from analysis.clustering.bootstrap import LEAST_COLUMNS, branch_support, cluster_support, redrawn_trees
from analysis.clustering.hierarchy import build_tree
from analysis.clustering.memory import check_fits
from analysis.clustering.names import MetricName, is_correlation
from analysis.clustering.options import Clustering
from analysis.clustering.profiles import Profiles, check_columns, prepare
from analysis.compute import watching
from analysis.dataset import Dataset, Floats
from analysis.errors import InputError
from analysis.heatmap import Heatmap
from analysis.methods.method import Progress
from analysis.tree import Tree


@dataclass(frozen=True)
class _Side:
    rows_are: str
    columns_are: str
    values: Floats
    weights: Floats
    metric: MetricName
    min_overlap: int | None


def check_axes(dataset: Dataset, options: Clustering) -> None:
    for side in _sides(dataset, options):
        try:
            check_columns(side.metric, side.weights, side.min_overlap, side.columns_are)
        except InputError as error:
            raise InputError(f"The {side.rows_are} cannot be clustered. {error}") from None
        check_fits(side.values, side.metric, options.linkage, options.order, side.rows_are)


def cluster_axes(dataset: Dataset, options: Clustering, progress: Progress) -> tuple[Heatmap, list[str]]:
    trees = {}
    notes: list[str] = []
    for side in _sides(dataset, options):
        stage = f"Clustering {len(side.values):,} {side.rows_are}"
        progress(stage, None)
        profiles = prepare(side.values, side.metric, side.weights, side.min_overlap)
        with watching(partial(progress, stage)):
            trees[side.rows_are] = build_tree(profiles, options.linkage, options.order)
        notes.extend(_notes(profiles, side))
    return Heatmap(dataset, trees.get("genes"), trees.get("arrays")), notes


def with_support(
    heatmap: Heatmap, options: Clustering, rounds: int, seed: int, progress: Progress
) -> tuple[Heatmap, list[str]]:
    trees, notes = {"genes": heatmap.gene_tree, "arrays": heatmap.array_tree}, []
    for side in _sides(heatmap.dataset, options):
        tree = trees[side.rows_are]
        if tree is None or np.count_nonzero(side.weights) < LEAST_COLUMNS:
            notes.append(
                f"The {side.rows_are} have no bootstrap support: it needs {LEAST_COLUMNS} {side.columns_are}."
            )
            continue
        others = redrawn_trees(side.values, side.weights, side.metric, options.linkage, rounds, seed)
        score = cluster_support if side.rows_are == "genes" else branch_support
        support = score(
            tree, _reporting(others, rounds, partial(progress, f"Bootstrapping the {side.rows_are}"))
        )
        trees[side.rows_are] = replace(tree, support=support)
    return Heatmap(heatmap.dataset, trees["genes"], trees["arrays"]), notes


def _reporting(trees: Iterator[Tree], count: int, report: Callable[[float], None]) -> Iterator[Tree]:
    for done, tree in enumerate(trees, 1):
        report(done / count)
        yield tree


def _sides(dataset: Dataset, options: Clustering) -> Iterator[_Side]:
    """The axes that get a tree: one entry alone makes none."""
    genes, arrays = dataset.genes, dataset.arrays
    if options.genes != "none" and len(genes) > 1:
        yield _Side("genes", "arrays", dataset.values, arrays.weights, options.genes, options.min_overlap)
    if options.arrays != "none" and len(arrays) > 1:
        yield _Side("arrays", "genes", dataset.values.T, genes.weights, options.arrays, None)


def _notes(profiles: Profiles, side: _Side) -> Iterator[str]:
    few = f"fewer than {profiles.space.min_overlap:,} {side.columns_are}"
    unrelated = "r = 0" if is_correlation(side.metric) else "as far apart as the farthest pair"
    flat = "only zeros" if "uncentered" in side.metric else "no variance"
    for rows, reason in (
        (profiles.sparse, f"with values in {few}, taken as unrelated to all others"),
        (profiles.flat & ~profiles.sparse, f"with {flat}, taken as unrelated to all others"),
        (profiles.partly_related, f"that share {few} with some fuller ones, taken as unrelated to those"),
    ):
        if count := np.count_nonzero(rows):
            yield f"{side.rows_are.capitalize()} {reason} ({unrelated}): {count:,} of {len(rows):,}."

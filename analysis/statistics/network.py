"""Networks from time series, in the style of Ong, Glasner and Page 2002: between genes or modules."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analysis.clustering.hierarchy import build_tree
from analysis.clustering.profiles import prepare
from analysis.dataset import Axis, Dataset, Floats, Positions
from analysis.errors import InputError
from analysis.render.arrange import cut
from analysis.selection import Recipe
from analysis.selection.moments import row_moments
from analysis.selection.names import annotation, is_id, pick_genes
from analysis.statistics.groups import labelled_groups
from analysis.statistics.logs import take_logs
from analysis.statistics.options import NetworkParams
from analysis.statistics.parents import parent_chances
from analysis.statistics.times import times_of
from analysis.wording import count_note, counted, listed

CAVEAT = "Edges are hypotheses: that one profile helps to predict another is no proof of regulation."
MOST_PAIRS = 4_000_000
_LEAST_TRANSITIONS, _FEW_TRANSITIONS = 5, 20
_POWERS = (1.0, 0.75, 0.5, 0.25)

Series = dict[float, Positions]  # the arrays at each time, in order of time


@dataclass(frozen=True, eq=False)
class Network:
    dataset: Dataset  # the genes that took part, logged
    names: list[str]  # of the nodes
    members: list[Positions]  # each node's genes
    regulators: Positions  # among the nodes
    chances: Floats  # nodes × regulators
    signs: Floats
    notes: list[str]
    clustering: Recipe  # logs the values likewise, for a tree of some of the genes


def series_of(arrays: Axis, params: NetworkParams) -> list[Series]:
    times = times_of(arrays, params.time).values
    timed = np.flatnonzero(~np.isnan(times))
    if params.series:
        members = [np.intersect1d(found, timed) for found in labelled_groups(arrays, params.series).values()]
    else:
        members = np.split(timed, np.flatnonzero(np.diff(times[timed]) < 0) + 1)
        # Only runs that all start at the same time are series; anything else is one series, out of order.
        if len({times[run[0]] for run in members if len(run)}) > 1 or min(map(len, members)) < 2:
            members = [timed]
    series = [{time: at[times[at] == time] for time in np.unique(times[at])} for at in members]
    series = [each for each in series if len(each) > 1]
    if (steps := sum(len(each) - 1 for each in series)) < _LEAST_TRANSITIONS:
        raise InputError(
            f"A network needs at least {_LEAST_TRANSITIONS} steps of time, and there are {steps}."
        )
    return series


def check_network(dataset: Dataset, params: NetworkParams) -> None:
    series_of(dataset.arrays, params)
    if params.modules:
        annotation(dataset.genes, params.modules)


def infer_network(
    dataset: Dataset, params: NetworkParams, regulators: Sequence[str] | None = None
) -> Network:
    series = series_of(dataset.arrays, params)
    used = np.concatenate([at for each in series for at in each.values()])
    # For counts, a gene must be expressed in half of the arrays.
    logged = take_logs(dataset, np.arange(len(dataset.arrays)) % 2, params.floor)
    good, _, spread = row_moments(logged.dataset.values.take(used, axis=1))
    usable = (2 * good > len(used)) & (spread > 0)
    if usable.sum() < 2:
        raise InputError("A network needs at least two genes that vary and have most of their values.")
    genes = logged.dataset.take_genes(np.flatnonzero(usable))
    notes = [
        CAVEAT,
        *times_of(dataset.arrays, params.time).notes,
        *_series_notes(series),
        *count_note(len(dataset.arrays) - len(used), "array", "Left out {} that are in no series."),
        *logged.notes,
        *count_note(np.count_nonzero(~usable), "gene", "Left out {} too flat or too sparse."),
        *count_note(int((len(used) - good[usable]).sum()), "missing value", "Filled {} from nearby times."),
    ]
    courses = [_course(genes.values, each) for each in series]
    names, members = _nodes(genes.genes, np.hstack(courses), params, notes)
    chosen = _regulators(genes.genes, names, members, regulators, notes)
    if len(names) * len(chosen) > MOST_PAIRS:
        raise InputError(
            f"{len(chosen):,} regulators of {len(names):,} nodes make over {MOST_PAIRS:,} possible edges. "
            "Keep fewer genes with the top step, give a list of regulators, or use clusters."
        )
    chances, signs = parent_chances(_states(_evened(courses, notes), members), chosen, params.seed)
    return Network(genes, names, members, chosen, chances, signs, notes, logged.clustering)


def _series_notes(series: list[Series]) -> list[str]:
    steps = [later - earlier for each in series for earlier, later in pairwise(each)]
    notes = [f"Learnt from {len(steps):,} steps of time in {len(series):,} series."]
    if any(len(arrays) > 1 for each in series for arrays in each.values()):
        notes.append("Arrays at one time were averaged. If they are separate series, give the series option.")
    if len(steps) < _FEW_TRANSITIONS:
        notes.append("So few steps can hardly tell regulators apart. More series, or modules, would help.")
    if max(steps) > 1.5 * min(steps):
        notes.append("The times are unevenly spaced; each step counts alike, whatever its length.")
    return notes


def _course(values: Floats, series: Series) -> Floats:
    """Genes × times: replicates averaged, and gaps bridged by straight lines."""
    times = np.array([*series])
    course = np.column_stack([row_moments(values.take(at, axis=1)).mean for at in series.values()])
    for gene in np.flatnonzero(np.isnan(course).any(axis=1)):
        known = ~np.isnan(course[gene])
        course[gene] = (
            np.interp(times, times[known], course[gene, known]) if known.any() else np.nanmean(values[gene])
        )
    return course


def _nodes(
    genes: Axis, profiles: Floats, params: NetworkParams, notes: list[str]
) -> tuple[list[str], list[Positions]]:
    if params.clusters:
        if params.clusters > len(genes):
            raise InputError(f"{counted(len(genes), 'gene')} cannot make {params.clusters} clusters.")
        clusters = cut(build_tree(prepare(profiles, "pearson"), "ward"), params.clusters)
        labels: Sequence[str] = [f"Cluster {cluster + 1}" for cluster in clusters]
    elif params.modules:
        labels = annotation(genes, params.modules)
    else:
        return list(genes.ids), list(np.arange(len(genes))[:, None])
    modules: dict[str, list[int]] = {}
    for gene, label in enumerate(labels):
        if is_id(label):
            modules.setdefault(label.strip(), []).append(gene)
    if len(modules) < 2:
        raise InputError(
            f"A network needs two modules, and “{params.modules}” gives {listed([*modules]) or 'none'}."
        )
    notes += count_note(len(genes) - sum(map(len, modules.values())), "gene", "Left out {} of no module.")
    return [*modules], [np.array(found) for found in modules.values()]


def _regulators(
    genes: Axis, names: list[str], members: list[Positions], wanted: Sequence[str] | None, notes: list[str]
) -> Positions:
    """The nodes that are named, or that hold a gene which is."""
    if wanted is None:
        return np.arange(len(names))
    listed_genes, misses = pick_genes(genes, wanted)
    by_name, misses = pick_genes(Axis.of(names), misses)
    is_listed = np.isin(np.arange(len(genes)), listed_genes)
    chosen = np.union1d(by_name, np.flatnonzero([is_listed[found].any() for found in members]))
    if not len(chosen):
        raise InputError(
            f"None of the regulators is among the genes that the recipe leaves: {listed(wanted)}."
        )
    if misses:
        notes.append(f"{counted(len(misses), 'regulator')} matched no gene that took part: {listed(misses)}.")
    return chosen


def _evened(courses: list[Floats], notes: list[str]) -> list[Floats]:
    """Noise often grows with the level. Takes the power under which it is most even (Box and Cox 1964)."""
    if min(course.min() for course in courses) < 0:
        return courses
    offset = max(course.max() for course in courses) / 100  # so that zeros have a finite likelihood
    now = np.hstack([course[:, :-1] for course in courses]) + offset
    then = np.hstack([course[:, 1:] for course in courses]) + offset

    def likelihood(power: float) -> float:
        x, y = (states**power / power for states in (now, then))
        x, y = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
        unexplained = np.vecdot(y, y) - np.vecdot(x, y) ** 2 / np.maximum(np.vecdot(x, x), 1e-100)
        return ((power - 1) * np.log(then).mean(axis=1) - np.log(np.maximum(unexplained, 1e-100)) / 2).sum()

    power = max(_POWERS, key=likelihood)
    if power != 1:
        notes.append(f"Values were raised to the power {power}, under which their noise is most even.")
    return [(course + offset) ** power for course in courses]


def _states(courses: list[Floats], members: list[Positions]) -> list[Floats]:
    """A module is seen through its genes: the mean of their z-scores."""
    whole = np.hstack(courses)
    mean, spread = whole.mean(axis=1, keepdims=True), np.maximum(whole.std(axis=1, keepdims=True), 1e-12)
    scores = [(course - mean) / spread for course in courses]
    return [np.array([each[found].mean(axis=0) for found in members]) for each in scores]

"""Merges the genes, or arrays, that share an id or an annotation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.dataset import Axis, Dataset, Floats, Positions, Sources
from analysis.selection.moments import row_moments, row_quantiles
from analysis.selection.names import annotation, is_id
from analysis.selection.outcome import Outcome, remember_library_sizes, with_values
from analysis.selection.transform_steps import Collapse
from analysis.wording import count_note, counted

_FORMER_IDS = "Collapsed from"


def collapse(dataset: Dataset, step: Collapse) -> Outcome:
    by_gene = step.axis == "genes"
    rows = remember_library_sizes(dataset) if by_gene else dataset.transposed()
    labels = annotation(rows.genes, step.by) if step.by else rows.genes.ids
    groups = _groups(labels)
    if step.method == "brightest":
        brightness = np.nan_to_num(row_moments(rows.values).mean, nan=-np.inf).tolist()
        groups = [[max(members, key=brightness.__getitem__)] for members in groups]
    axis = _merge_axis(rows.genes, groups, labels)
    calls = None if rows.calls is None else _merge(rows.calls, groups, "mean") >= 0.5
    merged = replace(rows, values=_merge(rows.values, groups, step.method), genes=axis, calls=calls)
    sizes = rows.library_sizes
    if not by_gene:
        merged = merged.transposed()
        if dataset.library_sizes is not None:
            sizes = _merge(dataset.library_sizes[:, None], groups, step.method)[:, 0]
    noun = step.axis.removesuffix("s")
    notes = [f"Collapsed {counted(len(labels), noun)} into {len(groups):,}."]
    unnamed = sum(not is_id(label) for label in labels)
    notes += count_note(unnamed, noun, "{} with nothing to be merged by stayed apart.")
    return Outcome(with_values(merged, merged.values, dataset.centered, sizes), notes)


def _groups(labels: Sequence[str]) -> list[list[int]]:
    """In the order of their first members."""
    groups: dict[str | int, list[int]] = {}
    for position, label in enumerate(labels):
        groups.setdefault(label.strip() if is_id(label) else position, []).append(position)
    return list(groups.values())


def _merge(values: np.ndarray, groups: list[list[int]], method: str) -> Floats:
    merged = np.empty((len(groups), values.shape[1]))
    sizes = np.array([len(members) for members in groups])
    # Groups of one size stack into a matrix with a row for each merged cell.
    for size in np.unique(sizes):
        chosen = np.flatnonzero(sizes == size)
        members = np.array([groups[group] for group in chosen])
        cells = np.ascontiguousarray(values[members].transpose(0, 2, 1), dtype=float).reshape(-1, size)
        merged[chosen] = _merge_rows(cells, method).reshape(len(chosen), -1)
    return merged


def _merge_rows(cells: Floats, method: str) -> Floats:
    if cells.shape[1] == 1:
        return cells
    if method == "median":
        return row_quantiles(cells, [0.5])
    if method == "sum":
        return np.where(np.isnan(cells).all(axis=1), np.nan, np.nansum(cells, axis=1))
    return row_moments(cells).mean


def _merge_axis(axis: Axis, groups: list[list[int]], labels: Sequence[str]) -> Axis:
    def joined(column: Sequence[str]) -> list[str]:
        return [" | ".join(dict.fromkeys(column[i] for i in members if column[i])) for members in groups]

    annotations = {name: joined(column) for name, column in axis.annotations.items()}
    if labels is not axis.ids:
        annotations.setdefault(_FORMER_IDS, joined(axis.ids))
    ids = [(labels if is_id(labels[first]) else axis.ids)[first] for first, *_ in groups]
    members: Positions = np.array([member for group in groups for member in group])
    starts = np.cumsum([0, *map(len, groups)])
    weights = np.add.reduceat(axis.weights[members], starts[:-1]) / np.diff(starts)
    sources = axis.sources.take(members)
    return Axis(axis.title, ids, annotations, weights, Sources(sources.starts[starts], sources.positions))

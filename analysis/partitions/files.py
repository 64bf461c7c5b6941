"""The result files of k-means and of a self-organizing map."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from analysis.dataset import Axis, Dataset, Floats, Positions
from analysis.formats import write, write_table
from analysis.formats.cdt import write_treeview
from analysis.heatmap import Heatmap
from analysis.methods.heatmap_files import VIEW_FOLDER, write_view
from analysis.methods.method import Run
from analysis.partitions.result import Partitioned
from analysis.render.averaging import average, even_edges
from analysis.render.figure import write_overview
from analysis.render.scaling import resolve
from analysis.render.view import Colouring

_MOST_PROFILE_POINTS = 240


def write_partitions(result: Partitioned, colouring: Colouring, run: Run) -> None:
    folder, whole = run.folder, _whole(result)
    run.progress("Drawing the heatmaps", None)
    write_view(whole, folder)
    write_overview(whole, colouring, folder / "heatmap.png", folder / VIEW_FOLDER / "thumbnail.png")
    described = json.dumps(_describe(result, whole, colouring), allow_nan=False)
    (folder / VIEW_FOLDER / "partitions.json").write_text(described, encoding="utf-8")
    _write_tables(result, folder)
    if not result.partitions.grid:
        _write_groups(result, whole, folder, run.stem)
    for number, heatmap in result.heatmaps.items():
        run.progress("Writing each partition", number / len(result.sizes))
        write_view(heatmap, folder, str(number))
        write_treeview(heatmap, folder / f"{run.stem}_partition{number}.cdt")


def _whole(result: Partitioned) -> Heatmap:
    """The whole selection in partition order, with the partitions as a track."""
    by_genes = result.axis == "genes"
    dataset = (result.dataset.take_genes if by_genes else result.dataset.take_arrays)(result.order)
    axis = getattr(dataset, result.axis)
    # Bare numbers would be drawn as a ramp, not as groups.
    track = {_track_name(result): [f"P{label}" for label in result.partitions.labels[result.order].tolist()]}
    axis = replace(axis, annotations={**axis.annotations, **track})
    if by_genes:
        return Heatmap(replace(dataset, genes=axis))
    return Heatmap(replace(dataset, arrays=axis), next(iter(result.heatmaps.values())).gene_tree)


def _track_name(result: Partitioned) -> str:
    name = "Partition"
    while name in result.members.annotations:  # the input may be an earlier result
        name = f"New {name.lower()}"
    return name


def _places(result: Partitioned, numbers: Positions) -> dict[str, Any]:
    grid = result.partitions.grid
    return {"partition": numbers} | ({"x": numbers % grid.width, "y": numbers // grid.width} if grid else {})


def _write_tables(result: Partitioned, folder: Path) -> None:
    found, count = result.partitions, len(result.sizes)
    squares = np.where(found.points.sparse, np.nan, found.squares)
    members = {result.axis.removesuffix("s"): result.members.ids, **_places(result, found.labels)}
    members["distance"] = np.sqrt(squares).round(6)
    summary = _places(result, np.arange(count)) | {result.axis: result.sizes}
    summary["sum_of_squares"] = np.bincount(found.labels, np.nan_to_num(squares), count).round(6)
    if found.stability:
        members["stability"] = found.stability.members.round(4)
        summary["stability"] = found.stability.partitions.round(4)
    write_table(members, folder / "partitions.tsv")
    write_table(summary, folder / "summary.tsv")
    numbers = Axis.of([str(number) for number in range(count)], "partition")
    centres = Dataset(
        found.centres.round(6) + 0.0, numbers, Axis.of(result.columns.ids), result.dataset.scale
    )
    write(centres, folder / "centres.tsv")
    if gap := found.gap:
        curve = {"gap": gap.gaps, "standard_error": gap.errors}
        rounded = {name: column.round(6) for name, column in curve.items()}
        write_table({"k": np.arange(len(gap.gaps)) + 1} | rounded, folder / "gap.tsv")


def _write_groups(result: Partitioned, whole: Heatmap, folder: Path, stem: str) -> None:
    """Named as Cluster 3.0 names them, which is how TreeView finds the groups of a .cdt."""
    members, letter = getattr(whole.dataset, result.axis), result.axis[0]
    name = f"{stem}_K_{letter.upper()}{len(result.sizes)}"
    write_treeview(Heatmap(whole.dataset.take_genes(whole.gene_order)), folder / f"{name}.cdt")
    title = (
        "ARRAY" if result.axis == "arrays" else members.title if members.title not in ("", "GROUP") else "ID"
    )
    groups = {title: members.ids, "GROUP": result.partitions.labels[result.order]}
    write_table(groups, folder / f"{name}.k{letter}g")


def _describe(result: Partitioned, whole: Heatmap, colouring: Colouring) -> dict[str, Any]:
    """What the page shows. Profiles are of the values as drawn; a long one is averaged in runs."""
    found, scaling, ends = result.partitions, resolve(whole.dataset, colouring), result.sizes.cumsum()
    edges = {"genes": whole.gene_order, "arrays": whole.array_order}
    bins = [
        (order, even_edges(len(order), len(order) if side == result.axis else _MOST_PROFILE_POINTS))
        for side, order in edges.items()
    ]
    drawn = average(whole.dataset.values, scaling, *bins[0], *bins[1]).astype(float)
    drawn = drawn if result.axis == "genes" else drawn.T
    partitions = []
    for number, (start, end) in enumerate(zip(ends - result.sizes, ends, strict=True)):
        partitions.append({"part": str(number), "positions": list(range(start, end))})
        if end > start:
            partitions[-1] |= _profile(drawn[start:end])
            if found.stability:
                partitions[-1]["stability"] = found.stability.partitions[number]
    gap = found.gap
    return {
        "axis": result.axis,
        "grid": found.grid,
        "track": _track_name(result),
        "columns": list(result.columns.ids)
        if result.axis == "genes" and len(result.columns) == drawn.shape[1]
        else None,
        "gap": gap
        and {
            "gaps": gap.gaps.tolist(),
            "errors": gap.errors.tolist(),
            "best": gap.best,
            "rising": gap.rising,
        },
        "partitions": partitions,
    }


def _profile(drawn: Floats) -> dict[str, Any]:
    """The mean and the sample standard deviation of the present values."""
    present = np.ma.masked_invalid(drawn)
    moments = {"mean": present.mean(axis=0), "sd": present.std(axis=0, ddof=min(len(drawn) - 1, 1))}
    return {name: [x and float(f"{x:.4g}") for x in moment.tolist()] for name, moment in moments.items()}

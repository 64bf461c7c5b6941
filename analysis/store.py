"""Datasets and heatmaps as folders: JSON for the text, and .npy files that can be memory-mapped."""

import json
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from analysis.dataset import Axis, Dataset, Sources
from analysis.errors import InputError
from analysis.heatmap import Heatmap
from analysis.scale import Scale
from analysis.tree import Tree

FORMAT_VERSION = 1

# A server sets it: its database must never say "done" of files that a power cut could still take.
durable = ContextVar("durable", default=False)
# NumPy parses a header with `ast`, which two threads may not use at once in some Pythons (gh-106905).
_parsing = threading.Lock()


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yields an empty folder that becomes `folder` on success, so that it appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
    try:
        # mkdtemp's own folder is private whatever the umask; one made inside it is an ordinary folder.
        draft = scratch / "draft"
        draft.mkdir()
        yield draft
        if durable.get():
            flush(*draft.rglob("*"), draft)
        draft.rename(folder)
        if durable.get():
            flush(folder.parent, folder.parent.parent)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def flush(*paths: Path) -> None:
    """Waits until files, and the names in folders, are on the disk. A network disk may only now be full."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def save_dataset(dataset: Dataset, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    np.save(folder / "values.npy", np.ascontiguousarray(dataset.values))
    if dataset.calls is not None:
        np.save(folder / "calls.npy", dataset.calls)
    if dataset.library_sizes is not None:
        np.save(folder / "library_sizes.npy", dataset.library_sizes)
    description = {
        "format": FORMAT_VERSION,
        "scale": dataset.scale,
        "centered": dataset.centered,
        "genes": _save_axis(dataset.genes, folder / "genes.npz"),
        "arrays": _save_axis(dataset.arrays, folder / "arrays.npz"),
    }
    (folder / "dataset.json").write_text(json.dumps(description), encoding="utf-8")


def load_dataset(folder: Path) -> Dataset:
    description = json.loads((folder / "dataset.json").read_bytes())
    if description["format"] > FORMAT_VERSION:
        raise InputError("This data was stored by a newer Concolor. Upgrade to open it.")
    calls, sizes = folder / "calls.npy", folder / "library_sizes.npy"
    return Dataset(
        values=map_array(folder / "values.npy"),
        genes=_load_axis(description["genes"], folder / "genes.npz"),
        arrays=_load_axis(description["arrays"], folder / "arrays.npz"),
        scale=Scale(description["scale"]),
        calls=map_array(calls) if calls.exists() else None,
        centered=description["centered"],
        library_sizes=map_array(sizes).copy() if sizes.exists() else None,
    )


def save_heatmap(heatmap: Heatmap, folder: Path) -> None:
    save_dataset(heatmap.dataset, folder)
    for name, tree in (("gene_tree.npz", heatmap.gene_tree), ("array_tree.npz", heatmap.array_tree)):
        if tree:
            arrays = {
                field.name: value
                for field in fields(tree)
                if (value := getattr(tree, field.name)) is not None
            }
            np.savez(folder / name, **arrays)


def load_heatmap(folder: Path) -> Heatmap:
    gene_tree, array_tree = _load_tree(folder / "gene_tree.npz"), _load_tree(folder / "array_tree.npz")
    return Heatmap(load_dataset(folder), gene_tree, array_tree)


def map_array(path: Path) -> np.ndarray:
    # Copy-on-write, because numba compiles a kernel a second time for a read-only array.
    with _parsing:
        return np.asarray(np.load(path, mmap_mode="c"))


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    with _parsing, np.load(path) as archive:
        return dict(archive)


def _save_axis(axis: Axis, path: Path) -> dict[str, Any]:
    np.savez(path, weights=axis.weights, starts=axis.sources.starts, positions=axis.sources.positions)
    annotations = {name: list(column) for name, column in axis.annotations.items()}
    return {"title": axis.title, "ids": list(axis.ids), "annotations": annotations}


def _load_axis(text: dict[str, Any], path: Path) -> Axis:
    numbers = load_arrays(path)
    sources = Sources(numbers["starts"], numbers["positions"])
    return Axis(text["title"], text["ids"], text["annotations"], numbers["weights"], sources)


def _load_tree(path: Path) -> Tree | None:
    if not path.exists():
        return None
    saved = load_arrays(path)
    return Tree(saved["children"], saved["heights"], bool(saved["correlation"]), saved.get("support"))

"""Loading what a command is given: a matrix with its sheets, a recipe, a gene list."""

import argparse
import json
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis.dataset import Axis, Dataset
from analysis.errors import InputError
from analysis.formats import Reading, read_files
from analysis.formats.options import ReadOptions
from analysis.formats.report import ReadError
from analysis.methods.method import Input
from analysis.methods.runner import InputFile, Loaded, Origin
from analysis.selection import Recipe
from analysis.sheets import attach, read_gene_list, read_sheet
from analysis.wording import listed
from concolor.options import flag, parse_options


def say(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def read_matrix(paths: list[Path], given: argparse.Namespace) -> Reading:
    """Reads `paths` with the command's reading options, and attaches its sheets."""
    try:
        reading = read_files(paths, parse_options(given, ReadOptions))
    except ReadError as error:
        raise InputError(f"{error} (See {flag(error.option)}.)" if error.option else str(error)) from None
    dataset = annotated(reading.dataset, given, reading.report.notes)
    return replace(
        reading, dataset=dataset, heatmap=reading.heatmap and replace(reading.heatmap, dataset=dataset)
    )


def annotated(dataset: Dataset, given: argparse.Namespace, notes: list[str]) -> Dataset:
    if given.samples:
        dataset = replace(dataset, arrays=_annotate(dataset.arrays, given.samples, "arrays", notes))
    if given.gene_table:
        dataset = replace(dataset, genes=_annotate(dataset.genes, given.gene_table, "genes", notes))
    return dataset


def origin_of(paths: list[Path], given: argparse.Namespace) -> Origin:
    sheets = {name: path for name in ("samples", "gene_table") if (path := getattr(given, name))}
    options = parse_options(given, ReadOptions).model_dump(mode="json", exclude_defaults=True)
    return Origin(
        files=[InputFile.of(path) for path in (*paths, *sheets.values())],
        options=options | {name: path.name for name, path in sheets.items()},
    )


def load_input(declared: Input, path: Path) -> Loaded:
    return Loaded(
        read_gene_list(path) if declared.kind == "list" else path, Origin(files=[InputFile.of(path)])
    )


def load_recipe(given: argparse.Namespace) -> Recipe:
    saved = Recipe.from_json(load_json(given.recipe)).to_json() if given.recipe else []
    return Recipe.from_json([*saved, *given.step])


def load_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None


def _annotate(axis: Axis, path: Path, entries: str, notes: list[str]) -> Axis:
    attached = attach(axis, read_sheet(path))
    if not attached.matched:
        raise InputError(
            f"{path.name} names none of the {entries}. They are {listed(attached.unmatched, 3)}, "
            f"and it has {listed(attached.unused, 3)}."
        )
    if attached.unmatched:
        notes.append(f"{path.name} has no row for these {entries}: {listed(attached.unmatched)}.")
    return attached.axis

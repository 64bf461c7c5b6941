"""What the analysis commands do."""

import argparse
import re
import sys
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from analysis.combine import combine
from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.formats import write
from analysis.heatmap import Heatmap
from analysis.limits import Limits
from analysis.methods.heatmap_files import VIEW_FOLDER
from analysis.methods.runner import run_method
from analysis.provenance.commands import stem_of
from analysis.provenance.record import Record, plain_name
from analysis.render.figure import write_figure
from analysis.render.figure_options import FigureOptions
from analysis.render.view import Colouring, View
from analysis.selection import Recipe
from analysis.selection.apply import apply_recipe
from analysis.store import load_heatmap
from concolor.inputs import annotated, load_input, load_json, load_recipe, read_matrix, say
from concolor.options import parse_options
from concolor.outputs import new_file, new_results


def analyse(given: argparse.Namespace) -> None:
    method = given.method
    params = parse_options(given, method.params)
    recipe = load_recipe(given) if method.takes_matrix else Recipe()
    paths = {each: vars(given)[each.name] for each in method.inputs[1:]} | {method.inputs[0]: given.inputs}
    paths = {each: files for each, files in paths.items() if files}
    stem = plain_name(vars(given).get("stem") or stem_of(given.inputs[0].name))
    with new_results(given.output, given.overwrite, [*chain(*paths.values())]) as folder:
        notes: list[str] = []
        inputs = {each.name: load_input(each, files, given, notes) for each, files in paths.items()}
        record = run_shown(method, params, inputs, recipe, stem, folder)
    report_written(record, notes, given.output)


def run_shown(*arguments: Any) -> Record:
    """`run_method`, with its progress on the terminal."""
    try:
        return partial(run_method, progress=_show)(*arguments)
    finally:
        _show("", None)


def report_written(record: Record, notes: list[str], folder: Path) -> None:
    say([*notes, *record.notes])
    names = (
        re.sub(r"(?<=_partition)\d+(?=\.\w+$)", "*", name) for name in record.files if name != VIEW_FOLDER
    )
    print(f"Wrote {', '.join(dict.fromkeys(names))} to {folder}")


def convert(given: argparse.Namespace) -> None:
    with new_file(given.output, given.overwrite, given.inputs) as path:
        reading = read_matrix(given.inputs, given)
        _write_selection(reading.dataset, reading.report.notes, given, path)


def combine_files(given: argparse.Namespace) -> None:
    with new_file(given.output, given.overwrite, given.inputs) as path:
        readings = [(stem_of(source.name), read_matrix([source], given)) for source in given.inputs]
        combined = combine([(name, each.dataset) for name, each in readings], given.keep, Limits().cells)
        notes = [f"{name}: {note}" for name, each in readings for note in each.report.notes]
        _write_selection(combined.dataset, [*notes, *combined.notes], given, path)


def draw(given: argparse.Namespace) -> None:
    kind = given.output.suffix.lower().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise InputError(f"The name {given.output.name} must end in .png, .svg or .pdf.")
    options, source = parse_options(given, FigureOptions, format=kind), given.inputs[0]
    with new_file(given.output, given.overwrite, given.inputs) as path:
        if source.is_dir():
            heatmap, chosen = load_heatmap(source / VIEW_FOLDER), Record.load(source).params
            heatmap = replace(heatmap, dataset=annotated(heatmap.dataset, given, []))
        else:
            reading = read_matrix(given.inputs, given)
            heatmap, chosen = reading.heatmap or Heatmap(reading.dataset), {}
        view = {name: chosen[name] for name in Colouring.model_fields if name in chosen}
        view |= View.parse(load_json(given.view) if given.view else {}).model_dump(exclude_unset=True)
        view |= parse_options(given, Colouring).model_dump(exclude_unset=True)
        say(write_figure(heatmap, View.parse(view), options, path))
    print(f"Wrote {given.output}")


def _write_selection(dataset: Dataset, notes: list[str], given: argparse.Namespace, path: Path) -> None:
    selected = apply_recipe(dataset, load_recipe(given))
    say([*notes, *selected.notes, *write(selected.dataset, path)])
    print("Wrote {:,} genes × {:,} arrays to {}".format(*selected.dataset.shape, given.output))


def _show(stage: str, done: float | None) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{stage}{'' if done is None else f' {done:.0%}'}", end="", file=sys.stderr, flush=True)

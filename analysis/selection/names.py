"""Finding genes, arrays and annotations by the names that a user types."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.dataset import Axis, Dataset, Positions
from analysis.errors import InputError
from analysis.labels import natural
from analysis.selection import filter_steps as steps
from analysis.selection.outcome import Outcome, keep_genes
from analysis.wording import counted, listed, quoted

_PLACEHOLDERS = frozenset(
    {"", "none", "empty", "blank", "null", "na", "n/a", "#n/a", "<na>", "nan", "unknown"}
)
_BETWEEN_NAMES = re.compile(r"//+|[|;,]")  # as in "DDR1 /// MIR4640"


class Picked(NamedTuple):
    positions: Positions
    misses: list[str]


def is_id(text: str) -> bool:
    """False for what files write where there is no gene: a blank, None, EMPTY, --- and the like."""
    return text.strip(" \t-_.?").casefold() not in _PLACEHOLDERS


def is_blank(label: str) -> bool:
    """For a sample sheet, where None and null are a treatment and a genotype."""
    return _fold(label) in ("", "na", "n/a", "#n/a", "<na>", "nan")


def pick_genes(genes: Axis, names: Sequence[str], by: str | None = None) -> Picked:
    """The genes that bear any of the names, in the file's order, and the names that none bears.

    A name is sought among the ids, failing that among whole annotations, and last among the parts of
    annotations that list several names. `by` limits the search to one annotation. Letter case matters only
    where it tells two ids apart.
    """
    wanted, spelled = {_fold(name): name for name in names if name.strip()}, {*map(str.strip, names)}
    ids = [] if by else [genes.ids]
    others = [annotation(genes, by)] if by else list(genes.annotations.values())
    found: list[int] = []
    for columns, keys in ((ids, _whole), (others, _whole), (ids + others, _parts)):
        if wanted:
            matches = _matches(columns, wanted, keys)
            for alike in matches.values():
                found += _as_spelled(alike, genes.ids, spelled) if columns is ids else alike
            wanted = {key: name for key, name in wanted.items() if key not in matches}
    return Picked(np.unique(np.array(found, np.int64)), list(wanted.values()))


def pick_arrays(arrays: Axis, names: Sequence[str], by: str | None = None) -> Positions:
    """In the order of the names. Letter case matters only where it tells two arrays apart."""
    labels = annotation(arrays, by) if by else arrays.ids
    names = _unlisted(names, [labels])
    matches = _matches([labels], {_fold(name): name for name in names}, _whole)
    if misses := [name for name in names if _fold(name) not in matches]:
        known = listed([*dict.fromkeys(labels)])
        raise InputError(f"no array has the {by or 'name'} {listed(misses)}. There are: {known}.")
    chosen: list[int] = []
    for name in dict.fromkeys(names):
        chosen += _as_spelled(matches[_fold(name)], labels, {name})
    return np.array([*dict.fromkeys(chosen)], np.int64)


def annotation(axis: Axis, name: str) -> Sequence[str]:
    """The column with this heading, which may be the ids' own, in any letter case."""
    columns = {axis.title: axis.ids, **axis.annotations}
    for heading in (name, *columns):
        if heading in columns and _fold(heading) == _fold(name):
            return columns[heading]
    if not axis.annotations:
        raise InputError(f"there is no annotation {quoted(name)}, nor any other. Add a sheet that has it.")
    raise InputError(f"there is no annotation {quoted(name)}. There are: {listed([*axis.annotations], 30)}.")


def array_groups(arrays: Axis, by: str | None) -> tuple[list[str], Positions]:
    """An annotation's distinct values, whatever their case, in natural order, and each array's place."""
    if not by:
        return [""], np.zeros(len(arrays), np.int64)
    spellings: dict[str, str] = {}
    labels = [spellings.setdefault(_fold(label), label.strip()) for label in annotation(arrays, by)]
    if blank := [name for name, label in zip(arrays.ids, labels, strict=True) if is_blank(label)]:
        raise InputError(
            f"{quoted(by)} is not given for {listed(blank)}. Fill it in, or leave those arrays out."
        )
    places = {name: place for place, name in enumerate(sorted(set(labels), key=natural))}
    return list(places), np.array([places[label] for label in labels], np.int64)


def choose_genes(dataset: Dataset, step: steps.Genes) -> Outcome:
    genes = dataset.genes
    names = _unlisted(step.names, [genes.ids, *genes.annotations.values()])
    positions, misses = pick_genes(genes, names, step.by)
    chosen = np.zeros(len(genes), bool)
    chosen[positions] = True
    if step.contains:
        text = step.contains.casefold()
        for column in [annotation(genes, step.by)] if step.by else [genes.ids, *genes.annotations.values()]:
            chosen |= [text in cell.casefold() for cell in column]
    notes = [f"{counted(len(misses), 'name')} matched no gene: {listed(misses)}."] if misses else []
    return Outcome(keep_genes(dataset, chosen != step.exclude), notes)


def choose_arrays(dataset: Dataset, step: steps.Arrays) -> Outcome:
    columns = np.arange(len(dataset.arrays))
    if step.names:
        named = pick_arrays(dataset.arrays, step.names, step.by)
        columns = np.setdiff1d(columns, named) if step.exclude else named
    if step.sort_by:
        labels = annotation(dataset.arrays, step.sort_by)
        columns = np.array(sorted(columns.tolist(), key=lambda column: natural(labels[column])), np.int64)
    return Outcome(dataset.take_arrays(columns))


def _unlisted(names: Sequence[str], columns: Sequence[Sequence[str]]) -> Sequence[str]:
    """Takes "a,b" for two names, unless something is called that."""
    if len(names) != 1 or "," not in names[0] or _matches(columns, {_fold(names[0]): names[0]}, _whole):
        return names
    return [name.strip() for name in names[0].split(",") if name.strip()] or names


def _matches(
    columns: Sequence[Sequence[str]], wanted: dict[str, str], keys: Callable[[str], Iterable[str]]
) -> dict[str, list[int]]:
    matches: dict[str, list[int]] = {}
    for column in columns:
        for position, cell in enumerate(column):
            for key in keys(cell):
                if key in wanted:
                    matches.setdefault(key, []).append(position)
    return matches


def _as_spelled(alike: list[int], labels: Sequence[str], spelled: set[str]) -> list[int]:
    return [position for position in alike if labels[position] in spelled] or alike


def _fold(name: str) -> str:
    return name.strip().casefold()


def _whole(cell: str) -> Iterable[str]:
    return (_fold(cell),)


def _parts(cell: str) -> Iterable[str]:
    return map(str.strip, _BETWEEN_NAMES.split(cell.casefold()))

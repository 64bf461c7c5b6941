"""Joins datasets by gene id, so that arrays from several can be analysed together.

Ids match in any letter case, unless case alone tells two ids of one dataset apart. The rows of a repeated
id pair up in their order, and a row that is left over stays, with missing cells. Blank ids never join.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis.dataset import Axis, Dataset, Positions
from analysis.errors import InputError
from analysis.labels import id_key
from analysis.limits import Limits
from analysis.selection.names import is_id
from analysis.selection.outcome import CHECK_SCALE, library_sizes
from analysis.wording import count_note, counted, listed

SOURCE_ANNOTATION = "Dataset"

Keep = Literal["shared", "all"]


@dataclass(frozen=True)
class Combined:
    dataset: Dataset
    notes: list[str]


def combine(
    datasets: Mapping[str, Dataset] | Iterable[tuple[str, Dataset]],
    keep: Keep = "shared",
    max_cells: int | None = None,
) -> Combined:
    """`keep` is "shared" for the ids that every dataset has, or "all"."""
    named = list(datasets.items() if isinstance(datasets, Mapping) else datasets)
    if len(named) < 2:
        raise InputError("Choose at least two datasets to combine.")
    names, parts = _distinct([name for name, _ in named]), [dataset for _, dataset in named]
    if len({part.scale for part in parts}) > 1:
        scales = "; ".join(f"“{name}” is {part.scale.label}" for name, part in zip(names, parts, strict=True))
        raise InputError(f"These datasets are on different scales: {scales}. {CHECK_SCALE}")
    keys = _join_keys(parts)
    shared = _shared_ids(names, parts, keys, keep)
    places, rows = _place_rows(keys, shared if keep == "shared" else None)
    arrays, array_notes = _join_arrays(names, parts)
    max_cells = max_cells or Limits().cells
    if rows * len(arrays) > max_cells:
        raise InputError(
            f"Together these are {rows:,} genes × {len(arrays):,} arrays, over the {max_cells:,}-cell limit."
        )
    called = [part.calls for part in parts if part.calls is not None]
    dataset = Dataset(
        values=_side_by_side([part.values for part in parts], places, rows, np.nan),
        genes=_join_genes([part.genes for part in parts], keys, places, rows),
        arrays=arrays,
        scale=parts[0].scale,
        calls=_side_by_side(called, places, rows, False) if len(called) == len(parts) else None,
        centered=all(part.centered for part in parts),
        library_sizes=None if parts[0].scale.is_log else np.concatenate([library_sizes(p) for p in parts]),
    )
    notes = [f"The datasets share {counted(len(shared), 'gene id')}."]
    notes += _row_notes(names, keys, places) + array_notes
    if 0 < len(called) < len(parts):
        notes.append("Presence calls were left out, because not every dataset has them.")
    return Combined(dataset, notes)


def _distinct(names: Sequence[str]) -> list[str]:
    repeats = Counter(names)
    return [name if repeats[name] == 1 else f"{name} ({at})" for at, name in enumerate(names, 1)]


def _join_keys(parts: Sequence[Dataset]) -> list[list[str]]:
    """What each row joins by; "" for a row with no id."""
    ids = [[gene.strip() if is_id(gene) else "" for gene in part.genes.ids] for part in parts]
    key = id_key(*ids)
    return [[*map(key, genes)] for genes in ids]


def _shared_ids(
    names: Sequence[str], parts: Sequence[Dataset], keys: Sequence[list[str]], keep: Keep
) -> set[str]:
    """Those that every dataset has. To keep all ids, it is enough that each meets some other dataset."""
    ids = [set(own) - {""} for own in keys]
    for at in range(1, len(ids)):
        others = set.intersection(*ids[:at]) if keep == "shared" else set().union(*ids[:at], *ids[at + 1 :])
        if ids[at].isdisjoint(others):
            own, first = (listed(parts[each].genes.ids[:3]) for each in (at, 0))
            raise InputError(
                f"No gene id is in all of them: “{names[at]}” has ids like {own}, "
                f"and “{names[0]}” like {first}. Choose the same kind of id in each."
            )
    return set.intersection(*ids)


def _place_rows(keys: Sequence[list[str]], wanted: set[str] | None) -> tuple[list[Positions], int]:
    """For each dataset, where its rows go, or −1; and how many rows there will be."""
    rows: dict[tuple[str | int, int], int] = {}
    places = []
    for number, own in enumerate(keys):
        seen: Counter[str] = Counter()
        place = np.full(len(own), -1)
        for position, key in enumerate(own):
            if wanted is None or key in wanted:
                seen[key] += 1
                place[position] = rows.setdefault((key or number, seen[key]), len(rows))
        places.append(place)
    return places, len(rows)


def _side_by_side(
    matrices: Sequence[np.ndarray], places: Sequence[Positions], rows: int, absent: float | bool
) -> np.ndarray:
    starts = np.cumsum([0, *(matrix.shape[1] for matrix in matrices)])
    joined = np.full((rows, starts[-1]), absent)
    for matrix, place, start in zip(matrices, places, starts, strict=False):
        joined[place[place >= 0], start : start + matrix.shape[1]] = matrix[place >= 0]
    return joined


def _join_genes(
    axes: Sequence[Axis], keys: Sequence[list[str]], places: Sequence[Positions], rows: int
) -> Axis:
    """A gene's id, weight and annotations come from the first dataset that has them."""
    ids, weights = [""] * rows, np.ones(rows)
    annotations = {name: [""] * rows for axis in axes for name in axis.annotations}
    # One spelling for each id, so that a repeat which only a later dataset has can still be collapsed.
    spellings: dict[str, str] = {}
    spelled = [
        [spellings.setdefault(key, id) if key else id for key, id in zip(own, axis.ids, strict=True)]
        for axis, own in zip(axes, keys, strict=True)
    ]
    for axis, names, place in zip(reversed(axes), reversed(spelled), reversed(places), strict=True):
        weights[place[place >= 0]] = axis.weights[place >= 0]
        for joined, own in [(ids, names), *((annotations[n], c) for n, c in axis.annotations.items())]:
            for row, text in zip(place.tolist(), own, strict=True):
                if row >= 0 and text:
                    joined[row] = text
    return Axis.of(ids, axes[0].title, annotations, weights)


def _join_arrays(names: Sequence[str], parts: Sequence[Dataset]) -> tuple[Axis, list[str]]:
    axes = [part.arrays for part in parts]
    owners = Counter(array for axis in axes for array in set(axis.ids))
    sourced = [(name, array) for name, axis in zip(names, axes, strict=True) for array in axis.ids]
    ids = [array if owners[array] == 1 else f"{array} ({name})" for name, array in sourced]
    headings = dict.fromkeys(heading for axis in axes for heading in axis.annotations)
    source = SOURCE_ANNOTATION
    while source in headings:
        source = f"Outer {source.lower()}"
    annotations = {source: [name for name, _ in sourced]}
    for heading in headings:
        annotations[heading] = [
            text for axis in axes for text in axis.annotations.get(heading, [""] * len(axis))
        ]
    clashes = sum(count > 1 for count in owners.values())
    notes = count_note(clashes, "array name", "The dataset's name was added to {} that several datasets use.")
    return Axis.of(ids, axes[0].title, annotations, np.concatenate([axis.weights for axis in axes])), notes


def _row_notes(names: Sequence[str], keys: Sequence[list[str]], places: Sequence[Positions]) -> list[str]:
    notes = []
    repeated: set[str] = set()
    for name, own, place in zip(names, keys, places, strict=True):
        kept = Counter(key for key, row in zip(own, place.tolist(), strict=True) if row >= 0)
        repeated.update(key for key, count in kept.items() if key and count > 1)
        if lost := len(own) - kept.total():
            notes.append(
                f"Left out {counted(lost, 'row')} of “{name}”, with no id or one that is not shared."
            )
        if kept[""]:
            notes.append(f"Kept {counted(kept[''], 'row')} of “{name}” apart, for want of an id.")
    sentence = "For {}, rows were paired in order and any left over kept. The collapse step merges them."
    return notes + count_note(len(repeated), "repeated id", sentence)

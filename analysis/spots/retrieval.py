"""From arrays to a dataset, with a record of the spots behind each cell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analysis.combine import combine
from analysis.compute import in_parallel
from analysis.dataset import Axis, Dataset, Positions, Sources
from analysis.errors import InputError
from analysis.limits import Limits
from analysis.scale import Scale
from analysis.selection.collapse import collapse
from analysis.selection.transform_steps import Collapse
from analysis.spots.array import Array, stem_of
from analysis.spots.measuring import Faults, Measured, fault_names, is_normalised, measure, scale_of
from analysis.spots.options import SpotOptions
from analysis.spots.printing import Print, prints_of
from analysis.wording import listed, quoted

_NOT_ANNOTATIONS = ("controltype", "sequence type")


@dataclass(frozen=True, eq=False)
class Provenance:
    """The matrices have a row for each printed spot, joined across prints, and a column for each array."""

    rows: Sources  # of these matrices, behind each gene of the dataset
    columns: Sources  # and behind each of its arrays
    spots: NDArray[np.int32]  # the spot's position in its array, or −1 where that print lacks it
    values: NDArray[np.float32]  # also of the spots that were left out
    faults: Faults
    fault_names: list[str]
    keys: list[str]  # each array's
    swapped: list[bool]

    def after_recipe(self, selected: Dataset) -> "Provenance":
        """Of a dataset that was selected from this one's."""
        rows = _through(selected.genes.sources, self.rows)
        return replace(self, rows=rows, columns=_through(selected.arrays.sources, self.columns))


def _through(later: Sources, earlier: Sources) -> Sources:
    taken = earlier.take(later.positions)
    return Sources(taken.starts[later.starts], taken.positions)


@dataclass(frozen=True, eq=False)
class Retrieved:
    dataset: Dataset
    provenance: Provenance
    notes: list[str]


def pick(arrays: Sequence[Array], names: Iterable[str]) -> set[str]:
    """The names of the arrays that are meant, whether by name or by file."""
    picked = set()
    for name in names:
        stem = stem_of(name.strip().removesuffix(".gz")).lower()
        found = [a.name for a in arrays if a.name == name] or [
            a.name for a in arrays if a.name.lower() == stem
        ]
        if len(found) != 1:
            raise InputError(
                f"There is no array {quoted(name)}. There are {listed([a.name for a in arrays], 20)}."
            )
        picked.add(found[0])
    return picked


def retrieve(arrays: Sequence[Array], options: SpotOptions, limits: Limits | None = None) -> Retrieved:
    swaps, unwanted = pick(arrays, options.swap), pick(arrays, options.leave_out)
    arrays = [array for array in arrays if array.name not in unwanted]
    if not arrays:
        raise InputError("Every array is left out. Use at least one.")
    if not is_normalised(options.measurement):
        options = options.model_copy(update={"normalize": "none"})
    prints, swapped = prints_of(arrays), [array.name in swaps for array in arrays]
    genes, spots, notes = _join(arrays, prints, options, (limits or Limits()).cells)
    values, faults = np.empty(spots.shape), np.empty(spots.shape, np.uint32)

    def fill(column: int) -> tuple[str, float]:
        measured = measure(arrays[column], prints[column], options, swapped[column])
        values[:, column] = measured.values[spots[:, column]]
        faults[:, column] = measured.faults[spots[:, column]]
        return measured.remark, lost_share(measured)

    remarks, lost = zip(*in_parallel(fill, range(len(arrays))), strict=True)
    good = np.where((faults == 0) & (spots >= 0), values, np.nan)
    if np.isnan(good).all():
        raise InputError("No spot is left on any array. Loosen the filters, or retrieve another measurement.")
    marks = {"Dye swap": ["yes" if each else "no" for each in swapped]} if any(swapped) else {}
    dataset = Dataset(
        good, genes, Axis.of([a.name for a in arrays], "Array", marks), scale_of(options.measurement)
    )
    notes = [*_array_notes(arrays, remarks, lost), *notes]
    if options.collapse != "none":
        by = options.collapse_by and arrays[0].heading(options.collapse_by)
        dataset = collapse(dataset, Collapse(by=by, method=options.collapse)).dataset
        if len(dataset.genes) < len(genes):
            notes.append(
                f"Merged {len(genes):,} spots into {len(dataset.genes):,} rows by {by or genes.title}."
            )
    keys = [array.header.key for array in arrays]
    provenance = Provenance(
        dataset.genes.sources,
        dataset.arrays.sources,
        spots,
        values.astype(np.float32),
        faults,
        fault_names(options),
        keys,
        swapped,
    )
    fresh = replace(dataset.genes, sources=Sources.identity(len(dataset.genes)))
    return Retrieved(replace(dataset, genes=fresh), provenance, notes)


def lost_share(measured: Measured) -> float:
    return np.count_nonzero(measured.faults) / len(measured.faults)


def _join(
    arrays: Sequence[Array], prints: Sequence[Print], options: SpotOptions, most_cells: int
) -> tuple[Axis, NDArray[np.int32], list[str]]:
    """The rows, and each array's spot in them. Prints are joined as datasets whose values are positions."""
    examples = dict(zip(reversed(prints), reversed(arrays), strict=True))
    distinct = list(dict.fromkeys(prints))
    parts = [(examples[each].name, _positions(examples[each], each, options)) for each in distinct]
    joined, notes = parts[0][1], []
    if len(parts) > 1:
        joined = combine(parts, "all", most_cells).dataset
        shared = np.count_nonzero(~np.isnan(joined.values).any(axis=1))
        notes = [
            f"Joined {len(parts)} print layouts by id: {shared:,} of {len(joined.genes):,} spots are on all."
        ]
    Limits(cells=most_cells).check_cells(len(joined.genes), len(arrays))
    spots = np.nan_to_num(joined.values, nan=-1).astype(np.int32)
    return joined.genes, spots.take([distinct.index(each) for each in prints], axis=1), notes


def _positions(array: Array, printed: Print, options: SpotOptions) -> Dataset:
    """Empty spots and controls that are left out get no row."""
    unused = (printed.empty & (not options.keep_empty)) | (printed.control & (not options.keep_controls))
    kept: Positions = np.flatnonzero(~unused)
    if not len(kept):
        raise InputError(
            f"Every spot of {array.header.file} is empty or a control. Keep those to retrieve them."
        )
    title = array.heading(options.id_column or printed.id_column)
    headings = [h for h in array.labels.columns if h.lower() not in _NOT_ANNOTATIONS]
    headings += [array.heading(options.collapse_by)] if options.collapse_by else []
    # A spreadsheet doubles the quote marks within a name.
    texts = {h: array.text(h).gather(kept).str.replace_all('""', '"').to_list() for h in (title, *headings)}
    ids = texts.pop(title)
    genes = Axis.of(ids, title, {heading: column for heading, column in texts.items() if any(column)})
    return Dataset(kept[:, None].astype(float), genes, Axis.of([array.name]), Scale.LOG_RATIO)


def _array_notes(arrays: Sequence[Array], remarks: Sequence[str], lost: Sequence[float]) -> list[str]:
    concerned = defaultdict(list)
    for array, remark in zip(arrays, remarks, strict=True):
        concerned[remark].append(array.name)
    notes = [f"{listed(names)} {remark}." for remark, names in concerned.items() if remark]
    shares = ", ".join(f"{array.name} {share:.1%}" for array, share in zip(arrays, lost, strict=True))
    return [f"Spots left out: {shares}.", *notes]

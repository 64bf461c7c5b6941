"""Long ("tidy") tables, with a row for each gene in each sample, as R and qPCR machines write them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from analysis.dataset import Axis, Dataset
from analysis.formats.headings import words_of
from analysis.limits import Limits
from analysis.wording import quoted

Label = TypeVar("Label")
_GENES = re.compile(
    r"(gene|target|detector|probe|feature|transcript|protein|tracking) ?(id|name|symbol)?|symbol"
)
_SAMPLES = re.compile(r"(sample|array|library) ?(id|name)?|variable|condition|tissue")


def widened(dataset: Dataset, limits: Limits, notes: list[str]) -> Dataset:
    """A column for each sample, and a further one for each repeat of it. Any other table stays as it is."""
    columns = {dataset.genes.title: dataset.genes.ids, **dataset.genes.annotations}
    gene, sample = (
        next((name for name in columns if pattern.fullmatch(words_of(name))), None)
        for pattern in (_GENES, _SAMPLES)
    )
    if len(dataset.arrays) > 1 or not gene or not sample:
        return dataset
    genes, rows = _places(columns[gene])
    seen: Counter[tuple[str, str]] = Counter()
    repeats = []
    for pair in zip(columns[gene], columns[sample], strict=True):
        repeats.append((pair[1], seen[pair]))
        seen[pair] += 1
    arrays, places = _places(repeats)
    if len(genes) * len(arrays) > 4 * len(rows) or 3 * len(genes) > 2 * len(rows):
        return dataset
    limits.check_cells(len(genes), len(arrays))
    values = np.full((len(genes), len(arrays)), np.nan)
    values[rows, places] = dataset.values[:, 0]
    notes.append(
        f"The table has a row for each {quoted(gene)} and {quoted(sample)}. "
        f"Its {quoted(dataset.arrays.ids[0])} was laid out with a column for each sample."
    )
    others = {name: cells for name, cells in columns.items() if name not in (gene, sample)}
    return Dataset(
        values,
        Axis.of(genes, gene, _describing(others, rows)),
        Axis.of([name for name, _ in arrays], "Array", _describing(others, places)),
        dataset.scale,
    )


def _places(labels: Sequence[Label]) -> tuple[list[Label], list[int]]:
    """The distinct labels in order, and each label's place among them."""
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    return list(places), [places[label] for label in labels]


def _describing(columns: dict[str, Sequence[str]], places: list[int]) -> dict[str, list[str]]:
    """The columns that have one value for each place."""
    paired = {name: sorted(set(zip(places, cells, strict=True))) for name, cells in columns.items()}
    count = max(places) + 1
    return {name: [cell for _, cell in pairs] for name, pairs in paired.items() if len(pairs) == count}

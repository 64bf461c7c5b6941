"""Long ("tidy") tables, with a row for each gene in each sample, as R and qPCR machines write them."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from analysis.dataset import Axis, Positions
from analysis.formats.cells import distinct_names
from analysis.formats.headings import SAMPLE_ATTRIBUTE, words_of
from analysis.formats.matrix import Genes, Matrix
from analysis.formats.measures import best_measure
from analysis.formats.report import Report
from analysis.labels import folded
from analysis.limits import Limits
from analysis.wording import quoted

_GENES = re.compile(
    r"(gene|target|detector|probe|feature|transcript|protein|tracking) ?(id|name|symbol)?|symbol|assay|var1"
)
_SURELY_SAMPLES = re.compile(r"(sample|array|library) ?(id|name)?|variable|var2")
_SAMPLES = re.compile(rf"{_SURELY_SAMPLES.pattern}|condition|tissue|name")
_MOST_NUMERIC_COLUMNS = 20
_VALUES = re.compile(r"c[tq]|npx|expression|value")


def widened(matrix: Matrix, limits: Limits, report: Report) -> Matrix:
    """A column for each sample, and a further one for each repeat of it. Any other table stays as it is."""
    columns = {matrix.genes.title: matrix.genes.ids, **matrix.genes.annotations}
    # These head tidyr's samples and Olink's genes, but other things in other tables.
    names = sorted(columns, key=lambda name: name.lower() in ("name", "assay"))
    gene, sample = (
        next((name for name in names if pattern.fullmatch(words_of(name))), None)
        for pattern in (_GENES, _SAMPLES)
    )
    if len(matrix.arrays) > _MOST_NUMERIC_COLUMNS or not gene or not sample:
        return matrix
    if 3 * columns[gene].n_unique() > 2 * len(columns[gene]):
        return matrix
    genes, rows = _places(columns[gene])
    samples, places = _samples(columns[sample], rows)
    if len(genes) * len(samples) > 4 * len(rows):
        return matrix
    if sample.lower() == "name" and _describing({gene: pl.Series(rows)}, places):  # each name is one gene's
        return matrix
    if np.bincount(cells := rows * len(samples) + places).max() > 1:
        arrays, places = _places(pl.Series(_repeats(cells) * len(samples) + places))
        samples = samples.gather(arrays % len(samples))
        if len(genes) * len(samples) > 4 * len(rows):
            return matrix
    numbers = dict(zip(distinct_names(matrix.arrays.ids), map(pl.Series, matrix.values.T), strict=True))
    value = _value_column(numbers, rows, places)
    if value is None:
        return matrix
    if len(numbers) > 1 and not (_SURELY_SAMPLES.fullmatch(words_of(sample)) or _are_measures(numbers)):
        return matrix
    limits.check_cells(len(genes), len(samples))
    values = np.full((len(genes), len(samples)), np.nan)
    values[rows, places] = numbers.pop(value).to_numpy()
    for column in report.columns:
        if column.role == "array" and column.name in numbers:
            column.role, column.reason = "annotation", "is not the value of this long table"
    report.notes.append(
        f"The table has a row for each {quoted(gene)} and {quoted(sample)}. "
        f"Its {quoted(value)} was laid out with a column for each sample."
    )
    others = {name: cells for name, cells in columns.items() if name not in (gene, sample)}
    for name, column_of_numbers in numbers.items():
        others[name] = column_of_numbers.fill_nan(None).cast(pl.String).str.strip_suffix(".0").fill_null("")
    described = {name: cells.to_list() for name, cells in _describing(others, places).items()}
    return Matrix(
        values, Genes(gene, genes, _describing(others, rows)), Axis.of(samples.to_list(), "Array", described)
    )


def _value_column(numbers: dict[str, pl.Series], rows: Positions, places: Positions) -> str | None:
    """A time or a length belongs to its sample or gene. Several columns that do not may be replicates."""
    if len(numbers) == 1:
        return next(iter(numbers))
    fixed = _describing(numbers, rows) | _describing(numbers, places)
    if len(names := [name for name in numbers if name not in fixed]) == 1:
        return names[0]
    varying = {words_of(name): name for name in names}
    best = _best([*varying])
    repeated = any(re.fullmatch(rf"{best} ?\d+", words) for words in varying)  # Ct, Ct.1
    return varying[best] if best and not repeated and len(varying) == len(names) else None


def _best(headings: list[str]) -> str | None:
    return next(filter(_VALUES.fullmatch, headings), None) or best_measure(headings)


def _are_measures(names: Iterable[str]) -> bool:
    """Beside a tissue or a condition, other numbers (wt, ko) may be the samples. "nTPM" is a TPM."""
    return all(
        _best([words, words.rpartition(" ")[2]]) or SAMPLE_ATTRIBUTE.fullmatch(words)
        for words in map(words_of, names)
    )


def _samples(labels: pl.Series, rows: Positions) -> tuple[pl.Series, Positions]:
    """A "WT" among "wt" is that sample, unless it measures the same genes over again."""
    spellings, spelled = _places(labels)
    keys, sample_of = _places(pl.Series([*map(folded, spellings)]))
    if len(keys) == len(spellings):
        return spellings, spelled
    apart, joined = (_repeats(rows * len(spellings) + each).max() for each in (spelled, sample_of[spelled]))
    if joined > apart:
        return spellings, spelled
    commonest = {sample_of[at]: at for at in np.argsort(np.bincount(spelled), kind="stable").tolist()}
    return spellings.gather([commonest[sample] for sample in range(len(keys))]), sample_of[spelled]


def _places(labels: pl.Series) -> tuple[pl.Series, Positions]:
    """The distinct labels in order, and each label's place among them."""
    distinct = labels.unique(maintain_order=True)
    places = labels.cast(pl.String).cast(pl.Enum(distinct.cast(pl.String))).to_physical()
    return distinct, places.to_numpy().astype(np.int64)


def _repeats(keys: Positions) -> Positions:
    """How often each key has come before."""
    order, repeats = np.argsort(keys, kind="stable"), np.empty_like(keys)
    places = np.arange(len(keys))
    firsts = np.where(np.diff(keys[order], prepend=-1), places, 0)
    repeats[order] = places - np.maximum.accumulate(firsts)
    return repeats


def _describing(columns: dict[str, pl.Series], places: Positions) -> dict[str, pl.Series]:
    """The columns that have one value for each place."""
    if not columns:
        return {}
    lasts = np.empty(places.max() + 1, np.int64)
    lasts[places] = np.arange(len(places))
    return {name: cells[lasts] for name, cells in columns.items() if cells[lasts[places]].equals(cells)}

"""Every gene's most correlated genes, and the .stdCor file that lists them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from analysis.clustering.neighbours import closest_outside, measure_pairs
from analysis.clustering.profiles import prepare
from analysis.correlation.options import Neighbourhood
from analysis.correlation.search import strength
from analysis.dataset import Dataset, Floats, Positions
from analysis.errors import InputError
from analysis.formats.cells import as_plain_text
from analysis.selection.names import is_id

MOST_PAIRS = 20_000_000


@dataclass(frozen=True, eq=False)
class Neighbours:
    rows: Positions  # a line a gene, best first; −1 fills the rest of a line
    r: Floats
    notes: list[str]


def check_size(dataset: Dataset, options: Neighbourhood) -> None:
    genes = len(dataset.genes)
    if genes * min(options.limit, genes) > MOST_PAIRS:
        raise InputError(
            f"{options.limit:,} neighbours for each of {genes:,} genes is more than {MOST_PAIRS:,} in all. "
            f"Lower the limit to {MOST_PAIRS // genes:,}, or search for one gene and leave out all genes."
        )


def all_neighbours(dataset: Dataset, options: Neighbourhood) -> Neighbours:
    values, weights, metric = dataset.values, dataset.arrays.weights, options.signed_metric
    profiles = prepare(values, metric, weights, options.min_overlap)
    usable = np.flatnonzero(~(profiles.sparse | profiles.flat))
    overlap, count, limit = profiles.space.min_overlap, len(usable), min(options.limit, len(values))
    rows, r = np.full((len(values), limit), -1), np.full((len(values), limit), np.nan)
    notes = [
        f"Genes with no variance, or with values in fewer than {overlap:,} arrays, which have no neighbours "
        f"and are nobody's: {len(values) - count:,} of {len(values):,}."
    ] * (count < len(values))
    if count < 2:
        return Neighbours(rows, r, notes)
    genes, everyone = _gene_numbers([dataset.genes.ids[row] for row in usable.tolist()]), np.arange(count)
    if options.signs == (-1,):
        # A gene's most negative correlations are its best ones among the mirror images. A gene's own
        # rows cannot be barred from that search, so it makes room for them.
        space = prepare(np.concatenate((values[usable], -values[usable])), metric, weights, overlap).space
        spare = min(np.bincount(genes).max(), 100)
        found = closest_outside(space, everyone, np.repeat([0, 1], count), limit + spare).ids
        found = np.where(found < 0, -1, found - count)
    else:
        space = (
            profiles if count == len(values) else prepare(values[usable], metric, weights, overlap)
        ).space
        found = closest_outside(space._replace(mirrored=len(options.signs) > 1), everyone, genes, limit).ids
    signed = 1 - measure_pairs(space, np.repeat(everyone, found.shape[1]), found.ravel()).reshape(found.shape)
    kept = (
        (found >= 0) & (genes[found] != genes[:, None]) & (strength(signed, options) > options.least_strength)
    )
    first = np.argsort(~kept, axis=1, kind="stable")[:, :limit]
    rows[usable] = np.take_along_axis(np.where(kept, usable[found], -1), first, axis=1)
    r[usable] = np.take_along_axis(np.where(kept, signed, np.nan), first, axis=1)
    return Neighbours(rows, r, notes)


def write_stdcor(dataset: Dataset, neighbours: Neighbours, path: Path) -> None:
    """No header; a line a gene: its id, then neighbour and r in turn. Its readers know no quoting."""
    ids = as_plain_text(
        pl.Series(dataset.genes.ids, dtype=pl.String).str.replace_all(r"[\t\r\n]+", " ")
    ).to_list()
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for gene, rows, rs in zip(ids, neighbours.rows, neighbours.r, strict=True):
            pairs = zip(rows.tolist(), rs.tolist(), strict=True)
            file.write(gene + "".join(f"\t{ids[row]}\t{r:.6f}" for row, r in pairs if row >= 0) + "\n")


def _gene_numbers(ids: list[str]) -> Positions:
    """Rows that bear one id are one gene, and so not each other's neighbours."""
    repeated = {id for id, count in Counter(ids).items() if count > 1 and is_id(id)}
    firsts: dict[str, int] = {}
    return np.array([firsts.setdefault(id, row) if id in repeated else row for row, id in enumerate(ids)])

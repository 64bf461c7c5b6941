"""Which terms a list has more of than its background would give it by chance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from analysis.annotation.matching import Drawing
from analysis.annotation.tails import log_tails
from analysis.annotation.terms import Terms
from analysis.dataset import Floats, Mask, Positions
from analysis.errors import InputError
from analysis.statistics.multiple import benjamini_hochberg

SIGNIFICANT = 0.05
_ALIKE = 0.75  # of the hits that either of two terms has, the share that both have
_MOST_FOLDED = 1000
_FEWEST_FOLDED = 50
_LEAST_OF_A_KIND = 100  # terms; fewer are a selection, which does not tell which genes were looked at


@dataclass(frozen=True, eq=False)
class Enrichment:
    """A row for each term that was tested, best first."""

    terms: Positions
    hits: csr_array  # rows × the drawing's genes
    sizes: Positions  # in the background
    list_sizes: Positions  # how many of the list's genes have a term of its kind
    background_sizes: Positions
    log_p: Floats
    q: Floats
    shown: Positions  # the first rows, but for GO's roots
    leaders: Positions  # for each of those, the best of them that has nearly the same hits
    significant: int  # not counting the roots

    @property
    def counts(self) -> Positions:
        return np.diff(self.hits.indptr)

    def hits_of(self, row: int) -> list[int]:
        return self.hits.indices[self.hits.indptr[row] : self.hits.indptr[row + 1]].tolist()


def enrich(terms: Terms, drawing: Drawing, smallest: int = 1, largest: int | None = None) -> Enrichment:
    """Every term with `smallest` to `largest` genes in the background is a test, hit or not."""
    sizes, total = terms.counts(drawing.background), len(drawing.background)
    tested = np.flatnonzero((sizes >= smallest) & (sizes <= (largest or total)))
    if not len(tested):
        raise InputError(f"No term has from {smallest:,} to {largest or total:,} genes in the background.")
    counts, log_p = terms.counts(drawing.genes), np.empty(len(sizes))
    drawn, totals = np.empty((2, len(sizes)), np.int64)
    for kind, described in _kinds(terms):
        among = [int(described[genes].sum()) for genes in (drawing.genes, drawing.background)]
        drawn[kind], totals[kind] = among
        log_p[kind] = log_tails(counts[kind], among[0], sizes[kind], among[1])
    tested = tested[np.lexsort((sizes[tested], log_p[tested]))]
    log_p = log_p[tested]
    hits = terms.matrix[drawing.genes].T.tocsr()[tested]
    q = benjamini_hochberg(np.exp(log_p))
    telling = np.flatnonzero((log_p < 0) & ~terms.roots[tested])
    significant = int(np.count_nonzero(q[telling] < SIGNIFICANT))
    shown = telling[: np.clip(significant, _FEWEST_FOLDED, _MOST_FOLDED)]
    counted = sizes[tested], drawn[tested], totals[tested]
    return Enrichment(tested, hits, *counted, log_p, q, shown, _fold(hits[shown]), significant)


def _kinds(terms: Terms) -> Iterator[tuple[Mask, Mask]]:
    """The terms of each kind, and the genes among which they are tested: those that have one of them.

    Where GO comes with cytobands, merely having a GO term would otherwise be a finding. All terms come
    first, and each kind then overrules that.
    """
    is_go, sources = pl.Series(terms.ids).str.starts_with("GO:"), pl.Series(terms.sources)
    yield np.ones(len(sources), bool), terms.annotated
    for kind in (is_go, *(~is_go & (sources == source) for source in sources.filter(~is_go).unique())):
        if _LEAST_OF_A_KIND <= kind.sum() < len(kind):
            yield kind.to_numpy(), terms.matrix @ kind.to_numpy()


def _fold(hits: csr_array) -> Positions:
    dense = hits.astype(np.float32).toarray()
    shared, counts = dense @ dense.T, dense.sum(1)
    alike = shared >= _ALIKE * (counts[:, None] + counts - shared)
    leaders = np.full(len(dense), -1)
    for row in range(len(dense)):
        if leaders[row] < 0:
            leaders[alike[row] & (leaders < 0)] = row
    return leaders

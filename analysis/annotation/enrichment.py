"""Which terms a list has more of than its background would give it by chance."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from analysis.annotation.matching import Drawing
from analysis.annotation.tails import log_tails
from analysis.annotation.terms import Terms
from analysis.dataset import Floats, Positions
from analysis.errors import InputError
from analysis.statistics.multiple import benjamini_hochberg

SIGNIFICANT = 0.05
_ALIKE = 0.75  # of the hits that either of two terms has, the share that both have
_MOST_FOLDED = 1000
_FEWEST_FOLDED = 50


@dataclass(frozen=True, eq=False)
class Enrichment:
    """A row for each term that was tested, best first."""

    terms: Positions
    hits: csr_array  # rows × the drawing's genes
    sizes: Positions  # in the background
    log_p: Floats
    q: Floats
    leaders: Positions  # for each of the first rows, the best row that has nearly the same hits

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
    log_p = log_tails(terms.counts(drawing.genes)[tested], len(drawing.genes), sizes[tested], total)
    order = np.lexsort((sizes[tested], log_p))
    tested, log_p = tested[order], log_p[order]
    hits = terms.matrix[drawing.genes].T.tocsr()[tested]
    q = benjamini_hochberg(np.exp(log_p))
    folded = np.clip(np.count_nonzero(q < SIGNIFICANT), _FEWEST_FOLDED, _MOST_FOLDED)
    leaders = _fold(hits[: min(folded, np.count_nonzero(log_p < 0))])
    return Enrichment(tested, hits, sizes[tested], log_p, q, leaders)


def _fold(hits: csr_array) -> Positions:
    dense = hits.astype(np.float32).toarray()
    shared, counts = dense @ dense.T, dense.sum(1)
    alike = shared >= _ALIKE * (counts[:, None] + counts - shared)
    leaders = np.full(len(dense), -1)
    for row in range(len(dense)):
        if leaders[row] < 0:
            leaders[alike[row] & (leaders < 0)] = row
    return leaders

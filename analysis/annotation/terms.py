"""Which genes have which terms, and passing annotations up an ontology."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.annotation.cytobands import CYTOBAND
from analysis.annotation.genes import Genes, positions_in
from analysis.dataset import Mask, Positions
from analysis.errors import InputError
from analysis.wording import listed

Indices = NDArray[np.int32]

# The well-known ids of each source.
TERM_IDS = {
    "GO": r"GO:\d{7}",
    "protein domain": r"PF\d{5}|IPR\d{6}|SM\d{5}",
    "pathway": r"R-[A-Z]{3}-\d+|(?:hsa|mmu|rno|sce|dme|cel|ath|map|ko)\d{5}|WP\d{1,5}",
    "phenotype": r"(?:HP|MP|PO|DOID):\d+",
    "cytoband": CYTOBAND,
}
_GO_ROOTS = ("GO:0008150", "GO:0003674", "GO:0005575")  # process, function and component


@dataclass(frozen=True, eq=False)
class Ontology:
    ids: list[str]  # of the terms in use
    names: list[str]
    sources: list[str]  # namespaces
    alt_ids: dict[str, str]
    # Each term itself and all above it by is_a and part_of: above[starts[term]:starts[term + 1]].
    starts: Indices
    above: Indices


@dataclass(frozen=True, eq=False)
class Terms:
    genes: Genes
    ids: list[str]
    names: list[str]
    sources: list[str]  # such as "biological process" or "cytoband"
    starts: Indices  # a gene's terms are members[starts[gene]:starts[gene + 1]]
    members: Indices
    propagated: bool = False  # an ontology has been applied

    @classmethod
    def of(cls, genes: Genes, pairs: pl.DataFrame) -> Self:
        """`pairs` has a row an annotation: the `gene` by its id, the `term`, its `name` and its `source`."""
        terms = pairs.unique("term", keep="first", maintain_order=True)
        rows = positions_in(pairs["gene"], pl.Series(genes.ids))
        columns = positions_in(pairs["term"], terms["term"])
        matrix = incidence(rows.to_numpy(), columns.to_numpy(), (len(genes), len(terms)))
        ids, names, sources = (terms[column].to_list() for column in ("term", "name", "source"))
        return cls(genes, ids, names, sources, *rows_of(matrix))

    @cached_property
    def matrix(self) -> csr_array:
        """Genes × terms."""
        return _matrix(self.starts, self.members, len(self.ids))

    @property
    def annotated(self) -> Mask:
        return np.diff(self.starts) > 0

    @property
    def roots(self) -> Mask:
        """The terms that say only that a gene has been annotated, and so are no finding."""
        return pl.Series(self.ids, dtype=pl.String).is_in(_GO_ROOTS).to_numpy()

    @property
    def lacks_ontology(self) -> bool:
        return not self.propagated and any(id.startswith("GO:") for id in self.ids)

    def counts(self, genes: Positions) -> Positions:
        """How many of these distinct genes each term has."""
        return np.bincount(self.matrix[genes].indices, minlength=len(self.ids))

    def only(self, source: str) -> "Terms":
        wanted = source.replace("_", " ").casefold()
        kept = [term for term, own in enumerate(self.sources) if own.casefold() == wanted]
        if not kept:
            known = listed(sorted({*self.sources}))
            raise InputError(f"No terms are of the source {listed([source])}. There are: {known}.")
        ids, names, sources = ([each[at] for at in kept] for each in (self.ids, self.names, self.sources))
        return Terms(self.genes, ids, names, sources, *rows_of(self.matrix[:, kept]), self.propagated)

    def passed_up(self, ontology: Ontology) -> tuple["Terms", list[str]]:
        """With each annotation counted for all terms above it too, and notes. Other kinds of term stay."""
        places = {id: place for place, id in enumerate(ontology.ids)}
        places |= {alt: places[id] for alt, id in ontology.alt_ids.items() if alt not in places}
        prefixes = {id.partition(":")[0] for id in ontology.ids}
        known = np.array([places.get(id, -1) for id in self.ids])
        if not (known >= 0).any():
            raise InputError(
                f"The ontology has none of the annotations' terms, such as {listed(self.ids, 3)}."
            )
        foreign = [term for term, id in enumerate(self.ids) if id.partition(":")[0] not in prefixes]
        lost = [self.ids[term] for term in np.setdiff1d(np.flatnonzero(known < 0), foreign)]

        steps = _matrix(ontology.starts, ontology.above, len(ontology.ids))[known[known >= 0]].tocoo()
        used, columns = np.unique(steps.col, return_inverse=True)
        rows = np.concatenate((np.flatnonzero(known >= 0)[steps.row], np.array(foreign, np.int64)))
        columns = np.concatenate((columns, len(used) + np.arange(len(foreign))))
        matrix = self.matrix @ incidence(rows, columns, (len(self.ids), len(used) + len(foreign)))
        ids, names, sources = (
            [theirs[term] for term in used.tolist()] + [ours[term] for term in foreign]
            for theirs, ours in (
                (ontology.ids, self.ids),
                (ontology.names, self.names),
                (ontology.sources, self.sources),
            )
        )
        note = f"Terms left out, as obsolete or not in the ontology ({len(lost):,}): {listed(lost, 3)}."
        return Terms(self.genes, ids, names, sources, *rows_of(matrix), True), [note] if lost else []


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)


def rows_of(matrix: csr_array) -> tuple[Indices, Indices]:
    return matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)


def _matrix(starts: Indices, columns: Indices, width: int) -> csr_array:
    return csr_array((np.ones(len(columns), bool), columns, starts), shape=(len(starts) - 1, width))

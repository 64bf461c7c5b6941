"""Names for a tree's branches, or for partitions: the terms that are most enriched in them.

Branches are counted along heavy paths: a branch keeps the counts of its larger child and adds the genes of
the smaller, so a gene is added O(log n) times however deep the tree. A term that gained no gene fits the
child better than the branch, so only those that gained one are tested. The correction (Bonferroni's) is still
for every term in every branch.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.annotation.enrichment import SIGNIFICANT
from analysis.annotation.tails import log_chance, log_factorials, log_tail, log_tails
from analysis.annotation.terms import Indices, Terms
from analysis.compute import kernel
from analysis.dataset import Floats, Positions
from analysis.tree import Tree

SMALLEST_BRANCH = 5  # leaves
SMALLEST_TERM, LARGEST_TERM = 3, 1000  # genes; a larger term says too little to be a name
_LEAST_SHARE = 0.1  # of a branch's genes must have the term that names it
_CHOICES = 3  # the terms kept for each branch, in case a branch around it has taken the best
_FINER = 2  # a named branch has at least this many times the leaves of a named branch inside it


class Name(NamedTuple):
    group: int  # a merge, or a partition
    term: str
    name: str
    hits: int
    genes: int  # the group's distinct annotated genes
    term_size: int
    p: float  # corrected


def name_branches(
    tree: Tree, leaf_genes: Positions, terms: Terms, others: Positions | None = None
) -> list[Name]:
    """Larger branches first. `leaf_genes` is each leaf's gene among the terms', or negative.

    The background is the leaves, and any `others` that could have been among them.
    """
    genes, sizes, total = _background(leaf_genes if others is None else np.append(leaf_genes, others), terms)
    tests = np.count_nonzero(tree.sizes >= SMALLEST_BRANCH) * np.count_nonzero(sizes)
    if not tests:
        return []
    shape = np.ascontiguousarray(tree.children, np.int64), tree.starts, tree.sizes
    bound = math.log(SIGNIFICANT / tests)
    log_p, chosen, hits, drawn = _best_terms(
        *shape, genes[tree.order], terms.starts, terms.members, sizes, total, bound
    )
    names = [
        _name(terms, m, chosen[m, c], hits[m, c], drawn[m], sizes, log_p[m, c] + math.log(tests))
        for m, c in _unrepeated(tree, log_p, chosen)
    ]
    return sorted(names, key=lambda name: -tree.sizes[tree.leaf_count + name.group])


def name_partitions(partitions: Sequence[Positions], row_genes: Positions, terms: Terms) -> list[Name]:
    """Each partition is some rows; `row_genes` is each row's gene among the terms', or negative."""
    genes, sizes, total = _background(row_genes, terms)
    tested, names = np.flatnonzero(sizes), []
    for group, rows in enumerate(partitions if len(tested) else ()):
        drawn = np.unique(genes[rows][genes[rows] >= 0])
        hits = terms.counts(drawn)[tested]
        log_p = log_tails(hits, len(drawn), sizes[tested], total) + math.log(len(partitions) * len(tested))
        if log_p[best := log_p.argmin()] < math.log(SIGNIFICANT):
            names.append(_name(terms, group, tested[best], hits[best], len(drawn), sizes, log_p[best]))
    return names


def _background(found: Positions, terms: Terms) -> tuple[Positions, Positions, int]:
    """The genes, −1 where one has no term; each term's size, 0 if it can be no name; the genes' number."""
    genes = np.where((found >= 0) & terms.annotated[np.maximum(found, 0)], found, -1)
    background = np.unique(genes[genes >= 0])
    sizes = terms.counts(background)
    sizes[terms.roots | (sizes < SMALLEST_TERM) | (sizes > min(LARGEST_TERM, len(background) // 2))] = 0
    return genes, sizes, len(background)


def _name(terms: Terms, group: int, term: int, hits: int, genes: int, sizes: Positions, log_p: float) -> Name:
    return Name(
        group, terms.ids[term], terms.names[term], int(hits), int(genes), int(sizes[term]), math.exp(log_p)
    )


def _unrepeated(tree: Tree, log_p: Floats, chosen: Positions) -> list[tuple[int, int]]:
    """Merges with their choices, strongest first, without nested branches of one name or of much one size."""
    starts, sizes = tree.starts[tree.leaf_count :], tree.sizes[tree.leaf_count :]
    candidates = np.argwhere(chosen >= 0)[np.argsort(log_p[chosen >= 0], kind="stable")]
    taken = np.empty((0, 3), np.int64)
    kept = []
    for merge, choice in candidates.tolist():
        start, size, term = starts[merge], sizes[merge], chosen[merge, choice]
        _, others, names = taken[(taken[:, 0] < start + size) & (start < taken[:, 0] + taken[:, 1])].T
        if not ((names == term) | ((others * _FINER > size) & (size * _FINER > others))).any():
            taken = np.vstack((taken, (start, size, term)))
            kept.append((merge, choice))
    return kept


@kernel
def _best_terms(
    children: Positions,
    starts: Positions,
    leaves: Positions,
    genes: Positions,
    term_starts: Indices,
    members: Indices,
    sizes: Positions,
    total: int,
    bound: float,
) -> tuple[Floats, Positions, Positions, Positions]:
    """For each merge, its best terms below `bound` with their log p and hits, and its number of genes."""
    merges, factorials = len(children), log_factorials(total)
    log_p = np.full((merges, _CHOICES), bound)
    chosen, hits = np.full((merges, _CHOICES), -1), np.zeros((merges, _CHOICES), np.int64)
    drawn, above = np.zeros(merges, np.int64), np.full(2 * merges + 1, -1)
    for merge in range(merges):
        first, second = children[merge, 0], children[merge, 1]
        above[first if leaves[first] >= leaves[second] else second] = merge
    # A stamp says on which path, or at which merge, an entry was last touched, so nothing needs clearing.
    gene_path, term_path = np.full(len(term_starts), -1), np.full(len(sizes), -1)
    counts, gained, is_gained = np.zeros_like(sizes), np.empty_like(sizes), np.zeros_like(sizes)
    for leaf in range(merges + 1):
        node, low, high, count, waiting = leaf, starts[leaf], starts[leaf], 0, 0
        while above[node] >= 0:
            merge = above[node]
            node = merges + 1 + merge
            for first, end in ((starts[node], low), (high, starts[node] + leaves[node])):
                for gene in genes[first:end]:
                    if gene < 0 or gene_path[gene] == leaf:
                        continue
                    gene_path[gene], count = leaf, count + 1
                    for term in members[term_starts[gene] : term_starts[gene + 1]]:
                        counts[term] = counts[term] + 1 if term_path[term] == leaf else 1
                        term_path[term] = leaf
                        if sizes[term] and not is_gained[term]:
                            is_gained[term], gained[waiting], waiting = 1, term, waiting + 1
            low, high, drawn[merge] = starts[node], starts[node] + leaves[node], count
            if leaves[node] < SMALLEST_BRANCH:
                continue
            for term in gained[:waiting]:
                k, worst = counts[term], log_p[merge].argmax()
                is_common = k >= _LEAST_SHARE * count
                if is_common and log_chance(k, count, sizes[term], total, factorials) < log_p[merge, worst]:
                    tail = log_tail(k, count, sizes[term], total, factorials)
                    if tail < log_p[merge, worst]:
                        log_p[merge, worst], chosen[merge, worst], hits[merge, worst] = tail, term, k
                is_gained[term] = 0
            waiting = 0
        for term in gained[:waiting]:
            is_gained[term] = 0
    return log_p, chosen, hits, drawn

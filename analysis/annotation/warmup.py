"""Compiles this package's kernels on tiny inputs."""

import numpy as np
import polars as pl

from analysis.annotation.genes import Genes
from analysis.annotation.naming import SMALLEST_BRANCH, name_branches
from analysis.annotation.terms import Terms
from analysis.annotation.upstream import Sequences
from analysis.annotation.words import find_sites, score_words
from analysis.tree import Tree


def warm_up() -> None:
    sequences = Sequences.of([bytes([0, 1, 2, 3] * 8)])
    find_sites(sequences, score_words(sequences, sequences).text(0))
    warm_up_naming()


def warm_up_naming() -> None:
    """For web processes, which name branches themselves."""
    count = SMALLEST_BRANCH + 1
    pairs = pl.DataFrame({"gene": [*"abcdef"], "term": [*"xxxyyy"], "name": "", "source": ""})
    chain = np.column_stack(([0, *range(count, 2 * count - 2)], range(1, count)))
    name_branches(
        Tree(chain, np.ones(count - 1), False), np.arange(count), Terms.of(Genes.of(pairs["gene"]), pairs)
    )

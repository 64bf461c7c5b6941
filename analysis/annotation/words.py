"""Counting words in upstream sequences, on both strands and once a gene, and finding where one lies."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.annotation.iupac import BASES_OF, reverse_complement
from analysis.annotation.tails import log_tails
from analysis.annotation.upstream import OTHER, Bases, Sequences
from analysis.compute import in_parallel, kernel
from analysis.dataset import Floats, Mask, Positions
from analysis.statistics.multiple import benjamini_hochberg

# The lengths of a word's first part, gap and last part: words of 5 to 8 bases, then spaced pairs.
SHAPES = [(length - 3, 0, 3) for length in range(5, 9)] + [(3, gap, 3) for gap in range(1, 17)]


@dataclass(frozen=True, eq=False)
class Words:
    """Every word that was tried, best first. A word and its reverse complement are one."""

    shapes: Positions
    codes: Positions  # two bits a base
    hits: Positions  # the list's genes that have it
    sizes: Positions  # the background's
    log_p: Floats
    q: Floats

    def text(self, row: int) -> str:
        """On the strand with more purines, as motifs are usually written."""
        first, gap, last = SHAPES[self.shapes[row]]
        letters = "".join("ACGT"[self.codes[row] >> 2 * at & 3] for at in reversed(range(first + last)))
        word = letters[:first] + "N" * gap + letters[first:]
        return min(word, reverse_complement(word), key=lambda w: (-w.count("A") - w.count("G"), w))


class Sites(NamedTuple):
    rows: Positions  # the sequence
    places: Positions  # of the leftmost base, among all the sequences' bases
    reverse: Mask


def score_words(listed: Sequences, background: Sequences) -> Words:
    """A word that no gene of the background has is no test."""

    def score(shape: int) -> tuple[np.ndarray, ...]:
        first, gap, last = SHAPES[shape]
        names = _shared_codes(first + last)
        hits, sizes = (
            _count(each.bases, each.starts, names, first + last, gap) for each in (listed, background)
        )
        codes = np.flatnonzero(sizes)
        log_p = log_tails(hits[codes], len(listed), sizes[codes], len(background))
        return np.full(len(codes), shape), codes, hits[codes], sizes[codes], log_p

    columns = [np.concatenate(each) for each in zip(*in_parallel(score, range(len(SHAPES))), strict=True)]
    lengths = np.array([first + last for first, _, last in SHAPES])[columns[0]]
    order = np.lexsort((-lengths, columns[-1]))  # of words that the same genes have, the longer says more
    shapes, codes, hits, sizes, log_p = (column[order] for column in columns)
    return Words(shapes, codes, hits, sizes, log_p, benjamini_hochberg(np.exp(log_p)))


def find_sites(sequences: Sequences, word: str) -> Sites:
    """Where an IUPAC word lies. A place that fits on both strands is given once."""
    allowed = np.zeros((2, OTHER + 1), np.int64)
    for strand, text in enumerate((word, reverse_complement(word))):
        for at, letter in enumerate(text):
            bases = range(OTHER + 1) if letter == "N" else ["ACGT".index(base) for base in BASES_OF[letter]]
            allowed[strand, bases] |= 1 << at
    marks = _scan(sequences.bases, sequences.starts, allowed, len(word))
    places = np.flatnonzero(marks > 0)
    return Sites(np.searchsorted(sequences.starts, places, "right") - 1, places, marks[places] == 2)


@cache
def _shared_codes(length: int) -> np.ndarray:
    """For each word, the lesser of its own code and its reverse complement's."""
    codes = np.arange(4**length)
    reverse = sum((3 - (codes >> 2 * at & 3)) << 2 * (length - 1 - at) for at in range(length))
    return np.minimum(codes, reverse).astype(np.uint16)


@kernel
def _count(bases: Bases, starts: Positions, names: np.ndarray, length: int, gap: int) -> Positions:
    """How many sequences have each word of `length` bases, with a gap before its last three."""
    counts, last_seen = np.zeros(len(names), np.int64), np.full(len(names), -1, np.int32)
    first_part, first_bases = (1 << 2 * length) - 64, ((1 << length) - 8) << gap
    for row in range(len(starts) - 1):
        recent, unknown = 0, -1  # the latest bases, and a bit for each that is none of the four
        for base in bases[starts[row] : starts[row + 1]]:
            recent, unknown = recent << 2 | base & 3, unknown << 1 | base >> 2
            if not unknown & (first_bases | 7):
                name = names[np.uint64(recent >> 2 * gap & first_part | recent & 63)]
                counts[name] += last_seen[name] != row
                last_seen[name] = row
    return counts


@kernel
def _scan(bases: Bases, starts: Positions, allowed: Positions, length: int) -> np.ndarray:
    """Shift-and matching. At each site's first base: 1 for the given strand, 2 for the other, 3 for both."""
    marks, whole = np.zeros(len(bases), np.uint8), 1 << length - 1
    for row in range(len(starts) - 1):
        forward = reverse = 0
        for at, base in enumerate(bases[starts[row] : starts[row + 1]]):
            forward, reverse = (forward << 1 | 1) & allowed[0, base], (reverse << 1 | 1) & allowed[1, base]
            if (forward | reverse) & whole:
                marks[starts[row] + at + 1 - length] = (forward >= whole) + 2 * (reverse >= whole)
    return marks

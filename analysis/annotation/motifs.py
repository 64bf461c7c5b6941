"""Merging enriched words into motifs.

The best word starts a motif. Each further word joins the first motif whose best word it overlaps, on either
strand; failing that, it is dropped if it mostly lies on a motif's sites, and otherwise starts a motif. A
motif's weight matrix is the bases at its words' sites. Its consensus and p are its best word's.

One real motif makes hundreds of words significant, and would loosen Benjamini–Hochberg's bound for all the
rest. So q counts each motif as one discovery, among as many tests as there were words.
"""

from dataclasses import dataclass, field

import numpy as np

from analysis.annotation.enrichment import SIGNIFICANT
from analysis.annotation.iupac import LETTER_OF, reverse_complement
from analysis.annotation.upstream import OTHER, Sequences
from analysis.annotation.words import Sites, Words, find_sites
from analysis.dataset import Floats
from analysis.statistics.multiple import benjamini_hochberg

_MOST_WORDS, _FEWEST_WORDS = 400, 5
_MOST_MOTIFS = 20
_FLANK = 4  # bases beside the best word that a matrix may take in
_TELLING = 0.2  # bits: a flanking position with less is cut off
_SHADOWED = 0.3  # the share of a word's sites that, lying on a motif's, make it an echo of that motif


@dataclass
class Motif:
    row: int  # of its best word, among the words tried
    words: list[str]
    q: float = 1.0
    # Its sites, as where the best word would start and whether on the other strand.
    frames: list[np.ndarray] = field(default_factory=list)

    @property
    def word(self) -> str:
        return self.words[0]


def merge_words(words: Words, listed: Sequences) -> list[Motif]:
    """Where little is significant, the few best still show how near the list came."""
    count = np.clip(np.count_nonzero(words.q < SIGNIFICANT), _FEWEST_WORDS, _MOST_WORDS)
    motifs: list[Motif] = []
    covered = np.zeros(len(listed.bases), bool)
    for row in np.flatnonzero(words.hits[:count]).tolist():
        word = words.text(row)
        fits = ((motif, fit) for motif in motifs if (fit := _overlap(motif.word, word)))
        home, (shift, flipped) = next(fits, (None, (0, False)))
        sites = find_sites(listed, word)
        cells = _cells(sites, word)
        if home:
            home.words.append(reverse_complement(word) if flipped else word)
        elif len(motifs) < _MOST_MOTIFS and (covered[cells].sum(1) >= 3).mean() < _SHADOWED:
            motifs.append(home := Motif(row, [word]))
        else:
            continue
        covered[cells] = True
        if _spans(word, shift, home.word):
            reverse = sites.reverse != flipped
            starts = np.where(
                reverse, sites.places + len(word) + shift - len(home.word), sites.places - shift
            )
            home.frames.append(np.column_stack((sites.rows, starts, reverse)))
    p = np.exp(words.log_p[[motif.row for motif in motifs]])
    for motif, q in zip(motifs, benjamini_hochberg(p, tests=len(words.q)).tolist(), strict=True):
        motif.q = q
    return [motif for rank, motif in enumerate(motifs) if motif.q < SIGNIFICANT or rank < _FEWEST_WORDS]


def weight_matrix(motif: Motif, listed: Sequences) -> Floats:
    """A row a position: the shares of A, C, G and T."""
    frames = np.concatenate(motif.frames)
    rows, starts, reverse = frames[np.unique(frames[:, 1], return_index=True)[1]].T
    places = starts[:, None] + np.arange(-_FLANK, len(motif.word) + _FLANK)
    inside = (places >= listed.starts[rows, None]) & (places < listed.starts[rows + 1, None])
    bases = np.where(inside, listed.bases.take(places, mode="clip"), OTHER).astype(np.int64)
    bases = np.where(reverse[:, None], 3 - bases[:, ::-1], bases)
    counts = (bases[:, :, None] == np.arange(4)).sum(0) + 1e-6
    shares = counts / counts.sum(1, keepdims=True)
    usual = np.bincount(listed.bases, minlength=OTHER)[:OTHER] + 1.0
    usual = (usual + usual[::-1]) / (2 * usual.sum())
    # Few sites look informative by chance; the second term is what chance gives at most, 99 times in 100.
    bits = (shares * np.log2(shares / usual)).sum(1)
    telling = bits > np.maximum(_TELLING, 8.2 / counts.sum(1))
    telling[_FLANK:-_FLANK] = True
    return shares[telling.argmax() : len(telling) - telling[::-1].argmax()]


def consensus(shares: Floats) -> str:
    """By Cavener's (1987) rule, with N wherever neither one base nor two stand out."""
    letters = []
    for position in shares:
        second, first = np.argsort(position, kind="stable")[-2:]
        if position[first] > 0.5 and position[first] > 2 * position[second]:
            letters.append("ACGT"[first])
        elif position[first] + position[second] > 0.75:
            letters.append(LETTER_OF["ACGT"[min(first, second)] + "ACGT"[max(first, second)]])
        else:
            letters.append("N")
    return "".join(letters).strip("N")


def _cells(sites: Sites, word: str) -> np.ndarray:
    """Sites × the places of the word's bases, without its gap."""
    offsets = np.array([at for at, letter in enumerate(word) if letter != "N"])
    return sites.places[:, None] + np.where(sites.reverse[:, None], len(word) - 1 - offsets, offsets)


def _spans(word: str, shift: int, best: str) -> bool:
    """A word that says less than the best one would bring in sites that are not the motif's."""
    return shift <= 0 and shift + len(word) >= len(best) and word.count("N") <= best.count("N")


def _bits(word: str) -> tuple[int, int]:
    """Four bits a letter: one set for its base; and the first set wherever it has one."""
    letters = [(4 * at, "ACGT".index(letter)) for at, letter in enumerate(word) if letter != "N"]
    return sum(1 << at + base for at, base in letters), sum(1 << at for at, _ in letters)


def _overlap(best: str, word: str) -> tuple[int, bool] | None:
    """How far along `best` the word starts, and whether on the other strand, if the two are one motif."""
    fewest = min(len(text) - text.count("N") for text in (best, word))
    (bases, known), fits = _bits(best), []
    for flipped, text in enumerate((word, reverse_complement(word))):
        their_bases, their_known = _bits(text)
        for shift in range(4 - len(text), len(best) - 3):
            ours, theirs = 4 * max(shift, 0), 4 * max(-shift, 0)
            same = (bases >> ours & their_bases >> theirs).bit_count()
            different = (known >> ours & their_known >> theirs).bit_count() - same
            if different <= 1 and same >= (max(5, fewest - 2) if different else min(5, fewest - 1)):
                fits.append((same - different, not flipped, shift))
    if not fits:
        return None
    _, forward, shift = max(fits)
    return shift, not forward

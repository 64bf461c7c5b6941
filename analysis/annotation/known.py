"""Known motifs, from JASPAR or MEME files, and which of them is closest to one that was found."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.annotation.text import Text
from analysis.dataset import Floats, Positions
from analysis.errors import InputError

_JASPAR_ROW = re.compile(r"(?i)\s*+([ACGT]?)[\s:|\[]*+([\d.][-+\d.e\s]*+)\]?\s*")


class Closest(NamedTuple):
    id: str
    name: str
    similarity: float
    shares: Floats  # on the strand that fits


@dataclass(frozen=True, eq=False)
class Known:
    ids: list[str]
    names: list[str]
    starts: Positions  # motif i is shares[starts[i]:starts[i + 1]]
    shares: Floats  # a row a position: the shares of A, C, G and T

    def closest(self, shares: Floats) -> Closest:
        """By the correlation of the two matrices, at the best shift and strand.

        Beyond its ends a motif prefers no base, so whatever overhangs lowers the correlation.
        """
        ours, theirs, gap = shares - 0.25, self.shares - 0.25, len(shares)
        owners = np.repeat(np.arange(len(self.ids)), np.diff(self.starts))
        spaced = np.zeros((len(theirs) + gap * (len(self.ids) + 1), 4))
        spaced[np.arange(len(theirs)) + gap * (owners + 1)] = theirs
        windows = sliding_window_view(spaced.ravel(), ours.size)[::4]
        products = np.einsum("wp,sp->sw", windows, np.stack((ours.ravel(), ours.ravel()[::-1])))
        best = np.maximum.reduceat(products, self.starts[:-1] + gap * np.arange(len(self.ids)) + 1, axis=1)
        norms = np.sqrt(np.add.reduceat((theirs**2).sum(1), self.starts[:-1]) * (ours**2).sum())
        similarity = best / np.maximum(norms, 1e-12)
        reverse, motif = np.unravel_index(similarity.argmax(), similarity.shape)
        matrix = self.shares[self.starts[motif] : self.starts[motif + 1]]
        return Closest(
            self.ids[motif],
            self.names[motif],
            float(similarity.max()),
            matrix[::-1, ::-1] if reverse else matrix,
        )


class _Motif(NamedTuple):
    line: int
    title: list[str]
    rows: list[list[float]]


def read_jaspar(text: Text) -> Known:
    motifs: list[_Motif] = []
    for number, line in text.lines().collect().iter_rows():
        if line.startswith(">"):
            motifs.append(_Motif(number, line[1:].split(maxsplit=1), []))
        elif motifs:
            row, expected = _JASPAR_ROW.fullmatch(line), "ACGT"[len(motifs[-1].rows) :][:1]
            if not row or not expected or row[1].upper() not in ("", expected):
                raise text.refusal(
                    number, "a JASPAR motif is four rows of counts, for A, C, G and T in turn."
                )
            motifs[-1].rows.append(_numbers(text, number, row[2]))
    return _known(text, motifs, by_position=False)


def read_meme(text: Text) -> Known:
    motifs: list[_Motif] = []
    in_matrix = False
    for number, line in text.lines().collect().iter_rows():
        if line.startswith("MOTIF"):
            motifs.append(_Motif(number, re.sub(r"\s(MEME-\d+\s+)?width\s*=.*", "", line).split()[1:3], []))
        if in_matrix and re.match(r"\s*[\d.]", line):
            motifs[-1].rows.append(_numbers(text, number, line))
        else:
            in_matrix = bool(motifs) and line.lstrip().startswith("letter-probability")
    return _known(text, motifs, by_position=True)


def _numbers(text: Text, number: int, line: str) -> list[float]:
    try:
        return [float(word) for word in line.split()]
    except ValueError:
        raise text.refusal(number, "a motif's matrix may hold only numbers.") from None


def _known(text: Text, motifs: list[_Motif], by_position: bool) -> Known:
    if not motifs:
        raise InputError(f"{text.name} holds no motifs.")
    matrices = []
    for line, title, rows in motifs:
        counts = np.array(rows if len({*map(len, rows)}) == 1 else [[]])
        counts = counts if by_position else counts.T
        if (
            not title
            or counts.shape[1] != 4
            or not (np.isfinite(counts) & (counts >= 0)).all()
            or not counts.any(1).all()
        ):
            raise text.refusal(
                line, "this motif needs a name, and a number for A, C, G and T at every position."
            )
        matrices.append(counts / counts.sum(1, keepdims=True))
    ids, names = ([motif.title[end].strip() for motif in motifs] for end in (0, -1))
    return Known(ids, names, np.cumsum([0, *map(len, matrices)]), np.concatenate(matrices))

"""A table that leads from one kind of gene name to others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from analysis.annotation.genes import AND, ID, SEVERAL, SYMBOL, SYNONYM, UNKNOWN, Genes, is_name
from analysis.annotation.headings import GENE_NAMES, meaning_of
from analysis.dataset import Axis


@dataclass(frozen=True, eq=False)
class IdMap:
    entries: Genes  # one for each name in the first column, to be found by any of its names
    columns: dict[str, list[str]]  # a text for each entry

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[str] | pl.Series]) -> Self:
        frame = pl.DataFrame({f"c{i}": cells for i, cells in enumerate(columns.values())}).cast(pl.String)
        frame = frame.filter(is_name(pl.first())).unique(maintain_order=True)
        headings = dict(zip(frame.columns, columns, strict=True))
        first, *others = frame.columns
        named = [(rank_of(headings[c]), frame[c]) for c in others if meaning_of(headings[c]) != "description"]
        # A probe of two genes is no name of either.
        names = [(max(rank, SYMBOL), split_names(c) if rank == SYNONYM else c) for rank, c in named]
        names.sort(key=lambda each: meaning_of(headings[each[1].name]) != "symbol")
        said = [pl.col(c).filter(~pl.col(c).is_in(["", "-", "---", "NA"])) for c in others]
        joined = frame.group_by(first, maintain_order=True).agg(
            cells.unique(maintain_order=True).str.join(AND) for cells in said
        )
        return cls(Genes.of(frame[first], names), {headings[c.name]: c.to_list() for c in joined})

    @classmethod
    def of_axis(cls, axis: Axis) -> Self | None:
        """A dataset's own gene names, if it has any beside its ids."""
        names = {name: cells for name, cells in axis.annotations.items() if meaning_of(name) in GENE_NAMES}
        usable = pl.DataFrame({"id": axis.ids}).select(is_name(pl.first()).any()).item()
        return cls.of({"": axis.ids, **names}) if names and usable else None

    def knows_any(self, names: Sequence[str]) -> bool:
        return bool((self.entries.find(names) != UNKNOWN).any())

    def translate(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Each column's text for each name; "" for a name that is not in the map."""
        found = self.entries.find(names)
        shared = {
            row: self.entries.bearers_of(names[row]) for row in np.flatnonzero(found == SEVERAL).tolist()
        }
        entries, translated = np.maximum(found, UNKNOWN).tolist(), {}
        for heading, column in self.columns.items():
            texts = [column[entry] if entry != UNKNOWN else "" for entry in entries]
            for row, bearers in shared.items():
                texts[row] = AND.join(dict.fromkeys(filter(None, (column[entry] for entry in bearers))))
            translated[heading] = texts
        return translated


def rank_of(heading: str) -> int:
    return {"symbol": SYMBOL, "synonym": SYNONYM}.get(meaning_of(heading) or "", ID)


def split_names(cells: pl.Series) -> pl.Series:
    return cells.str.replace_all(r"///|[;,]", "|").str.split("|")

"""GMT files: a gene set a line, as its name, a description and its genes. A GMX file has a set a column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import Any

import polars as pl

from analysis.annotation.genes import Genes, is_name, one_spelling
from analysis.annotation.terms import TERM_IDS, Terms
from analysis.errors import InputError
from analysis.formats.body import is_remark
from analysis.formats.cells import MISSING
from analysis.formats.table import Table

# What stands in place of a term beside a gene that has none, in the usual letter cases.
_PLACEHOLDERS = (*MISSING, "NaN", "-", "--", "---", ".", "?", "none", "---NA---", "no GO terms", "no hit")
NO_TERM = sorted({case(word) for word in _PLACEHOLDERS for case in (str, str.upper, str.capitalize)})


def looks_like_gmt(table: Table) -> bool:
    """A set a line, so that lines differ in length and none starts as another does."""
    rows = [record.cells for record in table.head if record.filled > 1]
    lengths = {
        max((at for at, cell in enumerate(row) if cell.strip() not in NO_TERM), default=0) for row in rows
    }
    if max(lengths, default=0) < 3 or len({row[0] for row in rows}) < len(rows):  # no set has two genes
        return False
    if any(cell.startswith("GO:") for row in rows for cell in row[2:]):  # a gene a line, with its terms
        return False
    if max(lengths) > 7 or len(lengths - {0}) > 2:
        return True
    return not any(_source_of(cell) for row in rows for cell in row[1:8])


def gmt_lines(table: Table) -> Iterator[list[str]]:
    for record in dropwhile(lambda record: record.filled == 1, table.records()):
        if is_remark(record, 2):
            continue
        if len(record.cells) < 2:
            raise InputError(
                f"{table.place(record.line)}: a GMT line is a name, a description and genes, parted by tabs."
            )
        yield record.cells


def read_sets(table: Table, lines: Iterable[Sequence[str]]) -> Terms:
    sets: list[tuple[str, str, str, list[str]]] = []
    for cells in lines:
        term, name, *genes = map(str.strip, cells)
        if genes and genes[0].endswith(",1.0"):  # Enrichr gives each a weight
            genes = [gene.removesuffix(",1.0") for gene in genes]
        if _source_of(name) and not _source_of(term):  # Reactome puts the id second
            term, name = name, term
        useful = name.lower() not in ("", "na") and not name.startswith("http")
        sets.append((term, name if useful else term, _source_of(term) or "gene set", genes))
    schema: dict[str, Any] = {
        "term": pl.String,
        "name": pl.String,
        "source": pl.String,
        "gene": pl.List(pl.String),
    }
    pairs = pl.DataFrame(sets, schema, orient="row").explode("gene").filter(is_name(pl.col("gene")))
    if pairs.is_empty():
        raise InputError(f"{table.name} holds no genes. A GMT line is a name, a description and genes.")
    if pairs["name"].n_unique() * 2 < pairs["term"].n_unique():  # a remark that the sets share names none
        pairs = pairs.with_columns(name="term")
    pairs = pairs.with_columns(gene=one_spelling(pl.col("gene")))
    return Terms.of(Genes.of(pairs["gene"]), pairs)


def _source_of(term: str) -> str | None:
    return next((source for source, ids in TERM_IDS.items() if re.fullmatch(ids, term)), None)

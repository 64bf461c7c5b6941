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
from analysis.formats.table import Table


def looks_like_gmt(table: Table) -> bool:
    """A set a line, so that lines differ in length and none starts as another does."""
    rows = [record for record in table.head if record.filled > 1]
    if not rows or max(row.filled for row in rows) < 3 or len({row.cells[0] for row in rows}) < len(rows):
        return False
    if any(cell.startswith("GO:") for row in rows for cell in row.cells[2:]):  # a gene a line, with its terms
        return False
    lengths = {max(at for at, cell in enumerate(row.cells) if cell.strip()) for row in rows}
    return max(lengths) > 7 or len(lengths) > 2 or not any(map(_source_of, rows[-1].cells[1:]))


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

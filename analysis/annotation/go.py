"""The Gene Ontology's files: OBO for the terms, and GAF for the genes that have them."""

import re

import numpy as np
import polars as pl

from analysis.annotation.genes import SYMBOL, SYNONYM, Genes, is_name, positions_in
from analysis.annotation.terms import Ontology, Terms, incidence, rows_of
from analysis.annotation.text import Text
from analysis.errors import InputError

_ASPECTS = {"P": "biological process", "F": "molecular function", "C": "cellular component"}
_GAF_COLUMNS = {"gene": 1, "symbol": 2, "qualifier": 3, "term": 4, "aspect": 8, "synonyms": 10}
NEGATED = r"(?i)\bNOT(\b|_)"


def release_of(text: Text) -> str:
    """The date or version that a file's header gives."""
    pattern = r"(?im)^(?:data-version|!\s*date[- ]generated|!\s*generated|!\s*GOC Validation Date):\s*(\S+)"
    stated = re.search(pattern, text.start)
    date = stated and re.search(r"\d{4}-\d\d-\d\d", stated[1])
    return date[0] if date else stated[1] if stated else ""


def read_obo(text: Text) -> Ontology:
    tags = _term_tags(text)

    def tagged(tag: str) -> pl.DataFrame:
        return tags.filter(tag=tag).select("stanza", pl.col("value").alias(tag))

    opened = tags.filter(tag="[Term]").join(tagged("id"), "stanza", "left", maintain_order="left")
    text.check(opened, pl.col("id") != "", "this term has no id.")
    terms = opened.join(
        tagged("is_obsolete").filter(is_obsolete="true"), "stanza", "anti", maintain_order="left"
    )
    for tag in ("name", "namespace"):
        terms = terms.join(tagged(tag), "stanza", "left", maintain_order="left")
    terms = terms.unique("id", keep="first", maintain_order=True).select("stanza", "id", "name", "namespace")
    if terms.is_empty():
        raise InputError(f"{text.name} holds no terms.")
    parents = pl.concat(
        [tagged("is_a"), tagged("relationship: part_of").rename({"relationship: part_of": "is_a"})]
    )
    links = parents.join(terms, "stanza").filter(pl.col("is_a").is_in(terms["id"].implode()))
    child, parent = (positions_in(links[end], terms["id"]).to_numpy() for end in ("id", "is_a"))
    return Ontology(
        terms["id"].to_list(),
        terms["name"].fill_null("").to_list(),
        terms["namespace"].fill_null("ontology").str.replace_all("_", " ").to_list(),
        dict(tagged("alt_id").join(terms, "stanza").select("alt_id", "id").iter_rows()),
        *_closure(child, parent, len(terms)),
    )


def _term_tags(text: Text) -> pl.DataFrame:
    line, tag, value = pl.col("line"), pl.col("tag"), pl.col("value")
    start = r"^(\[\w+\]|(?:id|name|namespace|alt_id|is_a|is_obsolete):|relationship: part_of )"
    return (
        text.lines()
        .filter(line.str.contains(start))
        .with_columns(tag=line.str.extract(start))
        .with_columns(value=line.str.strip_prefix(tag).str.strip_chars(), tag=tag.str.strip_chars(": "))
        .with_columns(stanza=tag.str.starts_with("[").cum_sum())
        .filter(tag.first().over("stanza") == "[Term]")
        # A comment or a qualifier may follow an id.
        .with_columns(value=pl.when(tag == "name").then(value).otherwise(value.str.split(" ").list.first()))
        .collect()
    )


def _closure(children: np.ndarray, parents: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Squaring doubles the length of the paths that are covered, and ends even on a cycle."""
    own = np.arange(count)
    reach = incidence(np.concatenate((children, own)), np.concatenate((parents, own)), (count, count))
    while (further := reach @ reach).nnz > reach.nnz:
        reach = further
    return rows_of(reach)


def read_gaf(text: Text) -> Terms:
    cells = pl.col("line").str.split("\t")
    columns = {
        name: cells.list.get(at, null_on_oob=True).str.strip_chars() for name, at in _GAF_COLUMNS.items()
    }
    rows = text.lines().filter(~pl.col("line").str.contains('^"?!')).select("number", **columns).collect()
    text.check(rows, pl.col("aspect").is_not_null(), "a GAF line needs 15 or 17 columns, parted by tabs.")
    text.check(rows, is_name(pl.col("gene")), "column 2 must be the gene's id.")
    text.check(
        rows, pl.col("term").str.contains(r"^\w+:\d+$"), "column 5 must be a term, such as GO:0006412."
    )
    kept = rows.filter(~pl.col("qualifier").str.contains(NEGATED))
    if kept.is_empty():
        raise InputError(f"{text.name} holds no annotations.")
    named = rows.unique(["gene", "symbol", "synonyms"], maintain_order=True)
    genes = Genes.of(named["gene"], [(SYMBOL, named["symbol"]), (SYNONYM, named["synonyms"].str.split("|"))])
    source = pl.col("aspect").replace_strict(_ASPECTS, default="GO")
    return Terms.of(genes, kept.with_columns(name="term", source=source))

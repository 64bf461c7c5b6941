"""What the heading of a table's column says that it holds."""

import re
from typing import Literal

Meaning = Literal["probe", "id", "symbol", "synonym", "description", "term", "term name", "qualifier"]

_TERM = r"(go|term|pathway|kegg|reactome|pfam|interpro|(protein)?domain|family|(gene)?set|gs|signature)"
_MEANINGS: dict[Meaning, str] = {
    "probe": r"id(ref)?|(affy.*|illumina|agilent)?probe(set)?(id|name)?s?|affy.*|(spot|clone|reporter)(id)?",
    "symbol": r"(gene|hgnc|mgi|approved|official|officialgene)?symbols?|identifier|name"
    r"|(external|associated|assigned|standard)?gene(name)?s?|genenamesprimary",
    "id": r"(ncbi|entrez)?gene(stable)?(id|identifier)s?|(ncbi|entrez)(gene)?(formerlyentrezgene)?(id)?"
    r"|ensembl(gene)?(id)?|ensg|y?orf(id|name)?|systematic(name)?|locus(tag|id)?|(sgd|mgi|hgnc|tair)id"
    r"|fbgn|(flybase|wormbase|wbgene)(id)?|agi|genenamesorderedlocus",
    "synonym": r"(gene)?(synonyms?|alias(es)?)|(alias|prev|previous)symbols?|dbxrefs|platformorf|gbacc"
    r"|(refseq|genbank|uniprot|swissprot).*|accession|entry|(ensembl)?transcript(stable)?id",
    "description": r"(gene)?(description|title)|descrip",
    "term name": rf"{_TERM}(term)?(name|description|title)",
    "term": rf"{_TERM}(term)?(id|accession)?s?|category|module|cluster|group|class|func(tion)?|process"
    r"|annotation|complex",
    "qualifier": "qualifier",
}
GENE_NAMES: tuple[Meaning, ...] = ("probe", "id", "symbol", "synonym")


def meaning_of(heading: str) -> Meaning | None:
    letters = re.sub(r"[^a-z0-9]", "", heading.lower())
    return next((meaning for meaning, pattern in _MEANINGS.items() if re.fullmatch(pattern, letters)), None)

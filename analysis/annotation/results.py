"""Enrichment's result files, and the steps that the motif search shares with it."""

import json
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from analysis.annotation.enrichment import SIGNIFICANT, Enrichment, enrich
from analysis.annotation.genes import Genes
from analysis.annotation.id_map import IdMap
from analysis.annotation.matching import Drawing, draw
from analysis.annotation.reading import load_reference
from analysis.annotation.reference import ROLES, Reference
from analysis.annotation.terms import Terms
from analysis.dataset import Mask
from analysis.formats import write_table
from analysis.methods.enrich import BACKGROUND_FILE, VIEW_FILE, EnrichParams
from analysis.methods.method import Run


def load_references(inputs: Mapping[str, Any]) -> dict[str, Reference]:
    return {role: load_reference(inputs[role]) for role in ROLES if role in inputs}


def terms_of(references: Mapping[str, Reference]) -> tuple[Terms, list[str]]:
    terms = references["annotations"].need("annotations")
    if "ontology" in references:
        return terms.passed_up(references["ontology"].need("ontology"))
    note = (
        "There is no ontology, so GO terms count only the genes annotated to them directly. Add an OBO file."
    )
    return terms, [note] if terms.lacks_ontology else []


def maps_of(references: Mapping[str, Reference], role: str) -> list[IdMap]:
    """The id map that was given, then the one that came with the reference."""
    given = [references["id_map"].need("id_map")] if "id_map" in references else []
    return [*given, *filter(None, [references[role].id_map])]


def draw_list(run: Run, genes: Genes, described: Mask, maps: list[IdMap], adjective: str) -> Drawing:
    ids, background = run.inputs["gene_list"], run.inputs.get("background")
    drawing = draw(ids, background, genes, described, maps, adjective)
    if drawing.left_out:
        left_out = [(id, reason) for reason, ids in drawing.left_out.items() for id in ids]
        write_table(
            dict(zip(("id", "reason"), zip(*left_out, strict=True), strict=True)), run.folder / "left_out.tsv"
        )
    _write_json(background, run.folder / BACKGROUND_FILE)
    return drawing


def write_findings(
    folder: Path, references: Mapping[str, Reference], genes: Genes, drawing: Drawing, **findings: Any
) -> list[str]:
    """Returns the notes on the references and the list."""
    versions = {ROLES[role].capitalize(): reference.version for role, reference in references.items()}
    shared = {
        "versions": versions,
        "symbols": [genes.symbols[gene] for gene in drawing.genes.tolist()],
        "ids": drawing.ids,
        "background_size": len(drawing.background),
        "background": drawing.notes[0],
        "left_out": drawing.left_out,
    }
    _write_json(shared | findings, folder / VIEW_FILE)
    notes = [note for reference in references.values() for note in reference.notes]
    return [*(f"{role}: {version}." for role, version in versions.items()), *notes, *drawing.notes]


def write_enrichment(run: Run, params: EnrichParams) -> list[str]:
    run.progress("Reading the references", None)
    references = load_references(run.inputs)
    terms, notes = terms_of(references)
    terms = terms.only(params.source) if params.source else terms
    run.progress("Testing the terms", None)
    drawing = draw_list(run, terms.genes, terms.annotated, maps_of(references, "annotations"), "annotated")
    found = enrich(terms, drawing, params.min_size, params.max_size)
    table = _term_table(terms, drawing, found)
    write_table(table.to_dict(), run.folder / "terms.tsv")
    shown = [
        row | {"genes": found.hits_of(found.shown[at]), "leader": int(found.leaders[at])}
        for at, row in enumerate(table.drop("genes")[found.shown].to_dicts())
    ]
    roots = int(np.count_nonzero(found.q < SIGNIFICANT)) - found.significant
    counts = {"tested": len(table), "significant": found.significant, "significant_roots": roots}
    findings = {"terms": shown, "lacks_ontology": terms.lacks_ontology, **counts}
    headline = f"Most enriched: {shown[0]['name']}." if found.significant else "No term is enriched."
    return [headline, *write_findings(run.folder, references, terms.genes, drawing, **findings), *notes]


def _term_table(terms: Terms, drawing: Drawing, found: Enrichment) -> pl.DataFrame:
    ids, names, sources = (
        pl.Series(texts).gather(found.terms) for texts in (terms.ids, terms.names, terms.sources)
    )
    symbols = [terms.genes.symbols[gene] for gene in drawing.genes.tolist()]
    hits, ends = [symbols[gene] for gene in found.hits.indices.tolist()], found.hits.indptr.tolist()
    folded = [""] * len(ids)
    for row, leader in zip(found.shown.tolist(), found.shown[found.leaders].tolist(), strict=True):
        folded[row] = ids[leader] if leader != row else ""
    expected = found.list_sizes * found.sizes / found.background_sizes
    return pl.DataFrame(
        {
            "term": ids,
            "name": names,
            "hits": found.counts,
            "list_size": found.list_sizes,
            "term_size": found.sizes,
            "background_size": found.background_sizes,
            "p": np.exp(found.log_p),
            "q": found.q,
            "fold_enrichment": (found.counts / np.maximum(expected, 1e-300)).round(3),
            "source": sources,
            "folded_into": folded,
            "genes": [",".join(hits[first:end]) for first, end in pairwise(ends)],
        }
    )


def _write_json(content: Any, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")

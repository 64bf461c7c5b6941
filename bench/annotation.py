"""Enrichment beside goatools, naming a tree's branches, and the motif search."""

import contextlib
import gzip
import io
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import analysis
from analysis.annotation.enrichment import enrich
from analysis.annotation.matching import draw, match
from analysis.annotation.naming import name_branches
from analysis.annotation.reading import load_reference, read_reference
from analysis.annotation.reference import save_reference
from analysis.annotation.terms import Terms
from analysis.annotation.warmup import warm_up
from analysis.methods import METHODS
from analysis.methods.runner import Loaded, Origin, run_method
from analysis.selection import Recipe
from analysis.tree import Tree
from bench.harness import Row, best_of, real_file

LIST_SIZE, TREE_SIZE = 500, 20_000
_runs = count()


def rows() -> Iterator[Row]:
    if not (data := real_file("")):
        return
    warm_up()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        obo = folder / "go.obo"
        obo.write_bytes(gzip.decompress((data / "annotation/go-basic.obo.gz").read_bytes()))
        for organism, file in (("yeast", "sgd_converted.gaf.gz"), ("human", "gene2go.tsv.gz")):
            yield from _enrichment(organism, data / "annotation" / file, obo, folder / organism)
        yield _naming(load_reference(folder / "human").need("annotations"))
        yield _motifs(data, folder)


def _enrichment(organism: str, annotations: Path, obo: Path, index: Path) -> Iterator[Row]:
    seconds = best_of(lambda: save_reference(read_reference([annotations, obo]), index), runs=1)
    yield Row(f"index {organism} GO", seconds)
    terms = load_reference(index).need("annotations")
    # Half of the list shares a term, so that there are findings to fold.
    rng = np.random.default_rng(0)
    alike = terms.matrix[:, [terms.ids.index("GO:0042254")]].nonzero()[0][: LIST_SIZE // 2]
    ids = [terms.genes.ids[gene] for gene in np.union1d(alike, rng.choice(len(terms.genes), LIST_SIZE // 2))]

    def test() -> None:
        enrich(terms, draw(ids, terms.genes.ids, terms.genes, terms.annotated, [], "annotated"))

    peer = _goatools(load_reference(annotations).need("annotations"), obo, ids)
    case = f"{len(ids)} genes against all {organism} GO, indexed"
    yield Row(case, best_of(test), peers={"goatools": peer}, speedup=10, limit=0.1)
    yield Row(
        f"{case}, with opening it and writing the result",
        best_of(lambda: _run("enrich", index.parent, gene_list=ids, annotations=index)),
    )


def _goatools(direct: Terms, obo: Path, ids: list[str]) -> float:
    """One study, after its ontology and annotations are loaded and propagated."""
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GODag

    with contextlib.redirect_stdout(io.StringIO()):
        dag = GODag(str(obo), optional_attrs={"relationship"}, prt=None)
        own = np.split(direct.members, direct.starts[1:-1])
        associations = {
            gene: {direct.ids[term] for term in terms if direct.ids[term] in dag}
            for gene, terms in zip(direct.genes.ids, own, strict=True)
        }
        study = GOEnrichmentStudy(
            direct.genes.ids, associations, dag, relationships={"part_of"}, methods=["fdr_bh"]
        )
        return best_of(lambda: study.run_study(ids, prt=None), runs=1)


def _naming(terms: Terms) -> Row:
    """Profiles follow the genes' terms, so that many branches earn a name."""
    rng = np.random.default_rng(0)
    values = terms.matrix[:TREE_SIZE] @ rng.normal(size=(len(terms.ids), 30)) + rng.normal(
        size=(TREE_SIZE, 30)
    )
    merges, ids = analysis.linkage(values), terms.genes.symbols[:TREE_SIZE]

    def name() -> None:
        name_branches(
            Tree(merges[:, :2].astype(np.int64), merges[:, 2], True), match(ids, terms.genes), terms
        )

    return Row(f"name the branches of {TREE_SIZE:,} genes by human GO", best_of(name, runs=2), limit=3)


def _motifs(data: Path, folder: Path) -> Row:
    lines = (data / "truth/gasch_esr_genes.tsv").read_text().splitlines()
    inputs = {
        "gene_list": [line.split()[0] for line in lines if "repressed" in line],
        "sequences": data / "sequences/upstream500.fa.gz",
        "known": data / "sequences/JASPAR2024_CORE_fungi.jaspar",
    }
    seconds = best_of(lambda: _run("motifs", folder, **inputs), runs=2)
    return Row("motifs of Gasch's repressed genes, from the FASTA file", seconds, limit=2)


def _run(name: str, folder: Path, **inputs: Any) -> None:
    loaded = {name: Loaded(value, Origin(files=[])) for name, value in inputs.items()}
    run_method(METHODS[name], METHODS[name].params(), loaded, Recipe(), "", folder / str(next(_runs)))

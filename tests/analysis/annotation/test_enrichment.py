import gzip
import json
from collections import defaultdict

import numpy as np
import polars as pl
import pytest
from goatools.anno.update_association import update_association
from goatools.obo_parser import GODag
from numpy.testing import assert_allclose
from scipy.stats import false_discovery_control, hypergeom

from analysis.annotation.enrichment import enrich
from analysis.annotation.matching import draw
from analysis.annotation.reading import load_reference
from analysis.annotation.tails import log_tails
from analysis.methods.enrich import VIEW_FILE
from concolor.main import main


def enriched(terms, ids, background=None, maps=()):
    return enrich(terms, draw(ids, background, terms.genes, terms.annotated, maps, "annotated"))


@pytest.mark.parametrize("total", [1, 7, 300, 60_000])
def test_the_tail_is_scipys(total):
    rng = np.random.default_rng(total)
    for drawn in rng.integers(0, total + 1, 8):
        marked = rng.integers(0, total + 1, 60)
        near = rng.hypergeometric(marked, total - marked, drawn) + rng.integers(-3, 200, 60) * rng.integers(
            0, 2, 60
        )
        hits = np.clip(near, np.maximum(0, drawn + marked - total), np.minimum(drawn, marked))
        ours = np.exp(log_tails(hits, int(drawn), marked, total))
        assert_allclose(ours, hypergeom.sf(hits - 1, total, marked, drawn), rtol=1e-8, atol=1e-300)


def test_the_command_writes_every_term_best_first_and_folds_those_alike(tmp_path, capsys):
    sets = {"other": range(15, 60), "near": range(1, 12), "exact": range(10), "unhit": range(50, 100)}
    (tmp_path / "sets.gmt").write_text(
        "".join(f"{n}\tna\t" + "\t".join(f"g{i}" for i in s) + "\n" for n, s in sets.items())
    )
    (tmp_path / "list.txt").write_text("\n".join([*(f"G{i}" for i in range(10)), "g0", "g20", "nobody"]))
    main(
        [
            "enrich",
            str(tmp_path / "list.txt"),
            "-o",
            str(tmp_path / "out"),
            "--annotations",
            str(tmp_path / "sets.gmt"),
        ]
    )
    table = pl.read_csv(tmp_path / "out/terms.tsv", separator="\t")
    assert table.columns[:8] == [
        "term",
        "name",
        "hits",
        "list_size",
        "term_size",
        "background_size",
        "p",
        "q",
    ]
    assert table["term", "hits", "list_size", "term_size", "background_size", "folded_into"].rows() == [
        ("exact", 10, 11, 10, 97, None),
        ("near", 9, 11, 11, 97, "exact"),
        ("other", 1, 11, 45, 97, None),
        ("unhit", 0, 11, 50, 97, None),
    ]
    assert_allclose(table["p"], hypergeom.sf(table["hits"] - 1, 97, table["term_size"], 11))
    assert_allclose(table["q"], false_discovery_control(table["p"]))
    assert "all 97 annotated genes" in capsys.readouterr().err
    assert (tmp_path / "out/left_out.tsv").read_text() == "id\treason\nnobody\tnot in the reference\n"


def test_where_sources_are_mixed_a_term_is_tested_among_the_genes_that_have_its_kind(tmp_path):
    """All 300 genes have a band. The first 200 have GO terms too, and the first 150 a process."""
    terms = [f"GO:{gene % 120:07}" + ";GO:0008150" * (gene < 150) for gene in range(200)] + [""] * 100
    lines = [f"g{gene}\t{own}\t{gene % 3 + 1}q" for gene, own in enumerate(terms)]
    (tmp_path / "mixed.tsv").write_text("\n".join(["Gene\tGO\tLocation", *lines]))
    mixed = load_reference(tmp_path / "mixed.tsv").annotations
    found = enriched(mixed, [f"g{gene}" for gene in (*range(60), 120, 299)])
    p = dict(zip((mixed.ids[term] for term in found.terms), np.exp(found.log_p), strict=True))
    assert p["GO:0008150"] == pytest.approx(hypergeom.sf(60, 200, 150, 61))
    assert p["GO:0000000"] == pytest.approx(hypergeom.sf(1, 200, 2, 61))
    assert p["1q"] == pytest.approx(hypergeom.sf(20, 300, 100, 62))


def test_a_root_of_go_is_in_the_table_but_is_no_finding(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sets = {
        "GO:0008150": range(20),
        "GO:0000001": range(18),
        "GO:0000002": range(17),
        "GO:0000003": range(99),
    }
    lines = [f"g{gene}\t{term}" for term, genes in sets.items() for gene in genes]
    (tmp_path / "go.tsv").write_text("\n".join(["Gene\tGO", *lines]))
    (tmp_path / "list.txt").write_text("\n".join(f"g{gene}" for gene in range(20)))
    main(["enrich", "list.txt", "-o", "out", "--annotations", "go.tsv"])
    table = pl.read_csv("out/terms.tsv", separator="\t")
    assert table["term"].to_list() == [*sets]
    assert table["folded_into"].to_list() == [None, None, "GO:0000001", None]
    assert_allclose(table["q"], false_discovery_control(table["p"]))
    page = json.loads((tmp_path / "out" / VIEW_FILE).read_text())
    shown = [(term["term"], len(term["genes"]), term["leader"]) for term in page["terms"]]
    assert shown == [("GO:0000001", 18, 0), ("GO:0000002", 17, 0)] and page["significant"] == 2
    assert "Most enriched: GO:0000001." in capsys.readouterr().err
    assert "2 had q < 0.05, not counting the ontology's roots" in (tmp_path / "out/run.json").read_text()


@pytest.mark.real_data
def test_term_counts_are_goatools(real_data, yeast_go, tmp_path):
    (tmp_path / "go.obo").write_bytes(
        gzip.decompress((real_data / "annotation/go-basic.obo.gz").read_bytes())
    )
    dag, direct = GODag(str(tmp_path / "go.obo"), optional_attrs={"relationship"}, prt=None), defaultdict(set)
    with gzip.open(real_data / "annotation/sgd_converted.gaf.gz", "rt") as gaf:
        for cells in (line.split("\t") for line in gaf if not line.startswith("!")):
            if cells[4] in dag:
                direct[cells[1]].add(dag[cells[4]].item_id)
    update_association(direct, dag, relationships={"part_of"}, prt=None)
    theirs = pl.Series([term for terms in direct.values() for term in terms]).value_counts()
    ours = yeast_go.counts(np.arange(len(yeast_go.genes)))
    assert dict(zip(yeast_go.ids, ours.tolist(), strict=True)) == dict(theirs.rows())


@pytest.mark.real_data
def test_gaschs_repressed_genes_make_ribosomes(yeast_go, stress_genes):
    best = [yeast_go.names[term] for term in enriched(yeast_go, stress_genes["repressed"]).terms[:40]]
    assert best[0] == "ribosome biogenesis"
    assert {"translation", "cytoplasmic translation"} <= set(best)


@pytest.mark.real_data
def test_random_lists_of_genes_seldom_give_a_term(yeast_go):
    rng = np.random.default_rng(0)
    lists = (
        rng.choice(yeast_go.genes.ids, rng.integers(20, 400), replace=False).tolist() for _ in range(100)
    )
    assert sum(enriched(yeast_go, ids).q[0] < 0.05 for ids in lists) <= 10


@pytest.mark.real_data
def test_all_the_probes_of_random_genes_seldom_give_a_term(real_data):
    platform, rng = load_reference(real_data / "geo/GPL97.annot.gz"), np.random.default_rng(0)
    terms = load_reference(real_data / "annotation/gene_cytoband.tsv.gz").annotations
    probes, probes_of = platform.id_map.columns["ID"], defaultdict(list)
    for probe, gene in zip(probes, platform.id_map.columns["Gene ID"], strict=True):
        probes_of[gene].append(probe)
    whole = draw(probes, None, terms.genes, terms.annotated, [platform.id_map], "annotated")
    background = [terms.genes.ids[gene] for gene in whole.genes]
    drawn = (rng.choice(len(background), 200, replace=False) for _ in range(100))
    lists = [[probe for gene in genes for probe in probes_of[background[gene]]] for genes in drawn]
    assert min(map(len, lists)) > 230
    assert sum(enriched(terms, ids, background, [platform.id_map]).q[0] < 0.05 for ids in lists) <= 10

import re

import numpy as np
import polars as pl
import pytest
from Bio.Seq import reverse_complement
from scipy.stats import hypergeom

from analysis.annotation.iupac import BASES_OF, parse_word
from analysis.annotation.matching import match
from analysis.annotation.motifs import consensus, merge_words, weight_matrix
from analysis.annotation.reading import load_reference
from analysis.annotation.upstream import Sequences
from analysis.annotation.words import find_sites, score_words
from analysis.errors import InputError
from concolor.main import main


def random_texts(count, length, seed=0, letters="ACGT"):
    return ["".join(row) for row in np.random.default_rng(seed).choice([*letters], (count, length))]


def coded(texts):
    return Sequences.of([bytes("ACGTN".index(letter) for letter in text) for text in texts])


def places(text, word):
    patterns = (
        "".join("." if x == "N" else f"[{BASES_OF[x]}]" for x in w) for w in (word, reverse_complement(word))
    )
    return [found.start() for found in re.finditer(f"(?={'|'.join(patterns)})", text)]


def motifs_of(upstream, ids):
    genes = match(ids, upstream.genes)
    listed = upstream.sequences.take(np.unique(genes[genes >= 0]))
    return merge_words(score_words(listed, upstream.sequences), listed)


def test_words_count_once_a_gene_on_either_strand_and_never_across_an_unknown_base():
    texts = [*random_texts(40, 90, letters="AACCGGTTTN"), "", "ACG"]
    words = score_words(coded(texts[:12]), coded(texts))
    tried = {words.text(row): row for row in range(0, len(words.q), 97)}
    assert {len(word) for word in tried} == set(range(5, 23))
    for word, row in tried.items():
        has = [bool(places(text, word)) for text in texts]
        assert (words.hits[row], words.sizes[row]) == (sum(has[:12]), sum(has)), word


@pytest.mark.parametrize("word", ["ACG", "WCGW", "ACGT", "RNNYB", "A" + "N" * 57 + "CG"])
def test_sites_are_where_a_regular_expression_finds_them(word):
    texts = random_texts(9, 200, letters="AACCGGTTN")
    sites = find_sites(coded(texts), word)
    expected = [(row, 200 * row + at) for row, text in enumerate(texts) for at in places(text, word)]
    assert expected
    assert list(zip(sites.rows, sites.places, strict=True)) == expected


@pytest.mark.parametrize("planted", [["GATGAGCA", "GATGAGCT"], ["CGGNNNNNNNNNNNCCG"]])
def test_a_planted_motif_is_the_only_one_found_on_whichever_strand_it_lies(planted):
    texts = random_texts(600, 200)
    for i, text in enumerate(texts[:60]):
        site = "".join(text[at] if x == "N" else x for at, x in enumerate(planted[i % len(planted)]))
        texts[i] = text[: 30 + i] + (reverse_complement(site) if i % 4 > 1 else site) + text[30 + i :]
    listed = coded(texts[:70])
    (motif,) = [each for each in merge_words(score_words(listed, coded(texts)), listed) if each.q < 0.05]
    assert consensus(weight_matrix(motif, listed)) == {2: "GATGAGCW", 1: planted[0]}[len(planted)]


@pytest.mark.parametrize("typed", ["ACGX", "NNANN", "A" * 61])
def test_a_word_that_cannot_be_searched_for_is_refused(typed):
    with pytest.raises(InputError):
        parse_word(typed)


def test_the_command_writes_motifs_their_sites_and_a_typed_word(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = [text[:60] + "TGACGGAA" * (i < 20) + text[60:] for i, text in enumerate(random_texts(200, 100))]
    (tmp_path / "up.fa").write_text("".join(f">g{i}\n{text}\n" for i, text in enumerate(texts)))
    (tmp_path / "list.txt").write_text("\n".join(f"g{i}" for i in range(20)))
    rows = (
        f">{w} {w.lower()}\n" + "".join(" ".join(str(9 * (x == b)) for x in w) + "\n" for b in "ACGT")
        for w in ("AAAAAA", "TTCCGTCA")
    )
    (tmp_path / "known.txt").write_text("".join(rows))
    main(
        ["motifs", "list.txt", "-o", "out", "--sequences", "up.fa", "--known", "known.txt", "--word", "ugacs"]
    )
    best, typed, sites = (
        pl.read_csv(f"out/{name}.tsv", separator="\t") for name in ("motifs", "word", "sites")
    )
    assert best.columns[:4] == ["consensus", "genes", "p", "q"]
    assert best["consensus", "genes", "known", "known_similarity"].row(0) == ("TGACGGAA", 20, "TTCCGTCA", 1)
    assert sites.row(0) == ("TGACGGAA", "g0", -48, "forward")
    having = sum(bool(places(text, "TGACS")) for text in texts)
    assert typed["word", "background_genes"].row(0) == ("TGACS", having)
    assert typed["p"][0] == pytest.approx(hypergeom.sf(19, 200, having, 20), rel=1e-8, abs=0)
    assert load_reference(tmp_path / "out/motifs.meme").known.names[0] == "TGACGGAA"


@pytest.mark.real_data
def test_the_genes_closest_to_pol30_give_the_mcb_box(real_data, yeast_upstream, tmp_path):
    spellman = str(real_data / "matrices/spellman_6178x77.txt")
    main(
        ["correlate", spellman, "-o", str(tmp_path), "--gene", "YBR088C", "--limit", "50", "--threshold", "0"]
    )
    closest = pl.read_csv(tmp_path / "correlated.tsv", separator="\t")["gene"].to_list()
    assert motifs_of(yeast_upstream, closest)[0].word == "ACGCGT"


@pytest.mark.real_data
def test_the_stress_genes_give_stre_rrpe_and_pac(yeast_upstream, stress_genes):
    assert motifs_of(yeast_upstream, stress_genes["induced"])[0].word == "AGGGG"
    first, second, *_ = motifs_of(yeast_upstream, stress_genes["repressed"])
    assert "AAAATTT" in first.word
    assert "GATGAG" in second.word


@pytest.mark.real_data
def test_random_lists_seldom_give_a_motif(yeast_upstream):
    rng = np.random.default_rng(0)
    background = yeast_upstream.sequences.take(rng.choice(len(yeast_upstream.genes), 800, replace=False))
    lists = (background.take(rng.choice(800, rng.integers(20, 150), replace=False)) for _ in range(100))
    # A motif's q is never below its best word's.
    assert sum(score_words(listed, background).q[0] < 0.05 for listed in lists) <= 10

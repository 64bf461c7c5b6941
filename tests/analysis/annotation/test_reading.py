import gzip
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from analysis.annotation.reading import load_reference, read_reference
from analysis.annotation.reference import INDEX_NAME, save_reference
from analysis.errors import InputError
from analysis.limits import Limits

OBO = """format-version: 1.2
data-version: releases/2020-02-03

[Term]
id: GO:0000001
name: root
namespace: biological_process

[Term]
id: GO:0000002
name: child
namespace: biological_process
alt_id: GO:0000020
is_a: GO:0000001 ! root

[Term]
id: GO:0000003
name: part
namespace: biological_process
relationship: part_of GO:0000002 ! child

[Term]
id: GO:0000004
name: regulator
namespace: biological_process
relationship: regulates GO:0000002 ! child

[Term]
id: GO:0000005
name: gone
is_obsolete: true

[Typedef]
id: part_of
is_a: GO:0000004
"""
SETS = {"early": {"A1", "B1"}, "late": {"B1", "C1", "D1"}}


def gaf(*rows):
    lines = (
        f"DB\t{g}\tsym{g}\t{q}\tGO:{t:07}\tref\tIDA\t\tP\t\tY{g}|a long name\tgene\tt\td\tDB\n"
        for g, q, t in rows
    )
    return "!gaf-version: 2.2\n" + "".join(lines)


def sets_of(reference):
    terms = reference.annotations
    genes, held = terms.matrix.nonzero()
    return {terms.ids[term]: {terms.genes.ids[gene] for gene in genes[held == term]} for term in set(held)}


def sequences_of(reference):
    genes, (starts, bases) = reference.sequences.genes, vars(reference.sequences.sequences).values()
    return {
        id: "".join("ACGTN"[base] for base in bases[starts[i] : starts[i + 1]])
        for i, id in enumerate(genes.ids)
    }


def test_go_passes_up_is_a_and_part_of_resolves_alt_ids_and_leaves_out_negated_and_obsolete(reference):
    rows = [("a", "", 3), ("b", "enables", 20), ("c", "", 4), ("d", "NOT|enables", 2), ("e", "", 5)]
    read = reference(go_obo=OBO, genes_gaf=gaf(*rows))
    assert sets_of(read) == {
        "GO:0000001": {"a", "b"},
        "GO:0000002": {"a", "b"},
        "GO:0000003": {"a"},
        "GO:0000004": {"c"},
    }
    assert read.annotations.annotated.tolist() == [True, True, True, False, False]
    assert read.version == "go.obo + genes.gaf (ontology of 2020-02-03)"
    assert "GO:0000005" in read.notes[0]


def test_a_table_of_go_ids_is_passed_up_too(reference):
    table = "#tax_id\tGeneID\tGO_ID\tQualifier\tGO_term\n"
    table += "9\t1\tGO:0000003\t-\tpart\n9\t2\tGO:0000002\tNOT enables\tchild\n"
    assert sets_of(reference(go_obo=OBO, gene2go=table)) == {f"GO:000000{n}": {"1"} for n in (1, 2, 3)}


@pytest.mark.parametrize(
    "text",
    [
        "early\tna\tA1\tB1\nlate\thttp://x\tB1\tC1\tD1\t\t\n",
        "early\tna\tA1\tB1\r\n\r\nlate\t\tB1\tC1\tD1\r\n",
        "early\t\tA1,1.0\tB1,1.0\t\nlate\t\tB1,1.0\tC1,1.0\tD1,1.0\t\n",
        "Term\tGene Names\nearly\tA1, B1\nlate\tB1;C1;D1\n",
        "Gene\tTerm\nA1\tearly\nB1\tearly\nB1\tlate\nC1\tlate\nD1\tlate\n",
        "My sets\n\npathway;gene symbol\nearly;A1\nearly;B1\n;\nlate;B1\nlate;C1\nlate;D1\n",
        'symbol,Module\nA1,early\nB1,"early; late"\nC1,late\nD1,late\nE1,\n',
        "early\tA1\nearly\tB1\nlate\tB1\nlate\tC1\nlate\tD1\n",
        "A1\tearly\nB1\tearly\nB1\tlate\nC1\tlate\nD1\tlate\n".encode("utf-16"),
        gzip.compress(b"early\tna\tA1\tB1\nlate\tna\tB1\tC1\tD1\n", mtime=0),
    ],
)
def test_gene_sets_read_alike_however_they_are_written(reference, text):
    assert sets_of(reference(text)) == SETS


def test_a_gmx_file_has_a_set_in_each_column(reference):
    assert sets_of(reference(sets_gmx="early\tlate\nna\tna\nA1\tB1\nB1\tC1\n\tD1\n")) == SETS


@pytest.mark.parametrize(
    "text",
    [
        "A1\t{0}\nB1\t{0}\t{1}\t{2}\nC1\t{1}\t{2}\nE1\n",
        "A1\t{0}\nB1\t{0}\ta kinase\nB1\t{1}\nB1\t{2}\nC1\t{1}\ta channel\nC1\t{2}\n",
        "A1\t\t{0}\tIEA\nB1\t\t{0}\tIEA\nB1\t\t{1}|{2}\tIDA\nC1\t\t{1}|{2}\tIEA\n",
    ],
    ids=["WEGO", "Blast2GO", "an empty column"],
)
def test_genes_beside_their_go_ids_need_neither_a_header_nor_even_rows(reference, text):
    ids = [f"GO:000000{number}" for number in (1, 2, 3)]
    expected = reference("Gene\tTerm\nA1\t{0}\nB1\t{0};{1};{2}\nC1\t{1};{2}\n".format(*ids))
    assert sets_of(reference(text.format(*ids))) == sets_of(expected)


def test_a_title_above_a_table_without_a_header_is_no_gene(reference):
    assert reference("My terms\t\nA1\tGO:0000001\nB1\tGO:0000001\n").annotations.genes.ids == ["A1", "B1"]


def test_without_a_header_a_term_is_named_by_the_words_that_always_go_with_it(reference):
    rows = [("A1", "ion flow", 1), ("B1", "ion flow", 1), ("C1", "cell death", 2)]
    text = "".join(f"{gene}\tinvolved in\t{name}\tGO:000000{n}\tgene {gene}\n" for gene, name, n in rows)
    assert reference(text).annotations.names == ["ion flow", "cell death"]


def test_an_affymetrix_platform_gives_its_genes_and_their_go_ids(reference):
    read = reference(
        "ID\tgene_assignment\tGene Ontology Biological Process\n"
        "71\tNM_1 // A1 // a kinase // 1p36 // 5\t0000001 // growth // IEA /// 0000002 // death // TAS\n"
        "72\tNM_2 // B1 // a pump // 2q11 // 6 /// NM_3 // B1 // a pump // 2q11 // 6\t0000002 // death // \n"
        "73\t---\t\n"
    )
    assert read.id_map.translate(["72", "73"])["Assigned gene"] == ["B1", ""]
    assert sets_of(read) == sets_of(reference("Gene\tTerm\nA1\tGO:0000001;GO:0000002\nB1\tGO:0000002\n"))


def test_uniprots_genes_are_found_by_any_of_their_names(reference):
    read = reference("Entry\tGene Names\tGO\nP1\tA1 AA1 YAL001C\tGO:0000001\nP2\tB1\tGO:0000001\n")
    assert read.annotations.genes.ids == ["A1", "B1"]
    assert read.annotations.genes.find(["B1", "YAL001C"]).tolist() == [1, 0]


def test_what_ucsc_puts_around_an_id_is_left_out(reference):
    text = ">hg38_refGene_NM_1 range=chr1:1-4\nACGT\n>NM_2_up_4_chr1_9_f chr1:9-12\nACGT\n"
    assert reference(text).sequences.genes.ids == ["NM_1", "NM_2"]


def test_a_gmt_with_its_ids_second_keeps_them_as_ids(reference):
    terms = reference(sets_gmt="Glycolysis\tR-HSA-70171\tHK1\tHK2\n").annotations
    assert (terms.ids, terms.names) == (["R-HSA-70171"], ["Glycolysis"])


def test_a_cytoband_counts_for_its_parents_and_a_range_for_what_holds_both_ends(reference):
    places = {
        "a": "19q13.43",
        "b": "19q13.1-q13.2",
        "c": "19q12-q13",
        "d": "Xp22.33|Yp11.2",
        "e": "-",
        "f": "19p1-q1",
    }
    found = sets_of(reference("Symbol\tmap_location\n" + "".join(f"{g}\t{at}\n" for g, at in places.items())))
    assert {band: genes for band, genes in found.items() if band.startswith("19")} == {
        "19q": {"a", "b", "c"},
        "19q13": {"a", "b"},
        "19q13.43": {"a"},
    }
    assert found["Xp"] == found["Yp11"] == {"d"}


def test_a_genome_is_cut_before_each_gene_on_its_own_strand(reference):
    genome = ">chr1 first\nAACCG\nGTTnA\nCGTTT\n"
    gff = (
        "##gff-version 3\n1\tx\tgene\t6\t8\t.\t+\t.\tID=gene:up;Name=UP\n1\tx\tgene\t3\t8\t.\t-\t.\tID=down\n"
    )
    gtf = "".join(
        f'1\tx\texon\t{a}\t{b}\t.\t{s}\t.\tgene_id "{g}";\n'
        for a, b, s, g in [(6, 6, "+", "up"), (8, 8, "+", "up"), (3, 8, "-", "down")]
    )
    for files in (
        {"a_fa": genome, "a_gff": gff},
        {"a_fa": genome, "a_gtf": gtf},
        {"a_gff": f"{gff}##FASTA\n{genome}"},
    ):
        assert sequences_of(reference(**files)) == {"up": "AACCG", "down": "AAACGTN"}


def test_a_large_gzipped_fasta_is_read_to_its_end(reference):
    text = "".join(f">g{i}\n{'ACGT' * 250}\n" for i in range(9000))
    assert len(reference(gzip.compress(text.encode(), 1)).sequences.sequences) == 9000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (gaf(("a", "", 1)) + "DB\tb\tshort\n", "given.txt, line 3: a GAF line needs"),
        (gaf(("a", "", 1)).replace("GO:0000001", "ribosome"), "line 2: column 5"),
        ("[Term]\nid: GO:1\n\n[Term]\nname: nameless\n", "line 4: this term has no id"),
        (">a\nACGT\n>b\nACGT\nMKLE\n", "line 5: “L” is no base"),
        (">chr1\n" + "ACGT" * 20_000, "line 1: 80,000 bases are a chromosome"),
        ("##gff-version 3\n1\tx\tgene\t6\t8\t.\t+\t.\tID=a\n", "Give the genome's FASTA"),
        (">m one\nA [ 1 2 ]\nC [ 1 2 ]\nG [ 1 x ]\nT [ 1 2 ]\n", "line 4: a JASPAR motif"),
        (">m one\nA [ 1 2 ]\nC [ 1 2 ]\nG [ 1 ]\nT [ 1 2 ]\n", "line 1: this motif needs"),
        ("MEME version 4\nMOTIF m\nletter-probability matrix:\n0.5 0.5 0 zero\n", "line 4: .* only numbers"),
        ("Gene\tTerm\na\tx\nb\ty\tz\nc\tx\n", "line 3"),
        ("Gene\theat\tcold\na\t1.5\t2\n", "line 1: the columns are"),
        ("just\nsome\ngenes\n", "A reference needs"),
        ("!gpa-version: 1.1\nUniProtKB\tP1\tNOT|enables\tGO:0000001\n", "is a GPAD"),
        ("%PDF-1.4\n", "is a PDF document. A reference is"),
        (b"\x00\x01\x02", "is not text"),
        ("", "is empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_place(reference, text, message):
    with pytest.raises(InputError, match=message):
        reference(text)


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b">a\n" + b"ACGT\n" * 1000))
    with pytest.raises(InputError, match="unpacks to more than"):
        read_reference([tmp_path / "a.gz"], Limits(unpacked_bytes=1000))


def test_an_index_opens_as_it_was_saved_unless_it_is_from_a_newer_release(reference, tmp_path):
    read = reference(
        go_obo=OBO, genes_gaf=gaf(("a", "", 3)), up_fa=">a\nACGT\n", ids_tsv="ID\tSymbol\np\tsyma\n"
    )
    save_reference(read, tmp_path / "index")
    opened = load_reference(tmp_path / "index")
    assert (sets_of(opened), sequences_of(opened), opened.roles) == (sets_of(read), {"a": "ACGT"}, read.roles)
    assert opened.id_map.translate(["P"])["Symbol"] == ["syma"]
    assert isinstance(opened.annotations.members.base, np.memmap)
    (tmp_path / "index" / INDEX_NAME).write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="newer Concolor"):
        load_reference(tmp_path / "index")


@pytest.mark.real_data
def test_the_yeast_genome_gives_the_published_upstream_sequences(real_data, yeast_upstream):
    cut = read_reference(
        [real_data / "sequences" / name for name in ("genes.gff3", "genome_S288C.fa.gz")]
    ).sequences
    assert cut.genes.ids == yeast_upstream.genes.ids
    assert_array_equal(cut.sequences.bases, yeast_upstream.sequences.bases)


@pytest.mark.real_data
def test_jaspar_and_meme_files_give_the_same_motifs(real_data):
    jaspar, meme = (
        load_reference(real_data / f"sequences/JASPAR2024_CORE_fungi.{end}").known
        for end in ("jaspar", "meme")
    )
    assert (jaspar.ids, jaspar.names) == (meme.ids, meme.names)
    assert_allclose(jaspar.shares, meme.shares, atol=1e-5)


@pytest.mark.parametrize("gap", ["", "\t", "\t-", "\tN/A", "\t#N/A", "\tnan", "\tNone", "\t---NA---"])
@pytest.mark.parametrize(
    ("header", "term"),
    [
        ("", "GO:000000{kind}"),
        ("Gene\tGO\n", "GO:000000{kind}"),
        ("", "set{kind}"),
        ("Gene\tTerm\n", "set{kind}"),
        ("", "K000{gene}"),
        ("", "GO:000000{kind}\tprocess {kind}"),
        ("", "PF0000{kind}\tdomain {kind}\tIEA"),
    ],
)
def test_genes_without_a_term_are_known_but_change_no_set(reference, header, term, gap):
    cells = {gene: "\t" + term.format(kind=gene % 3, gene=gene) for gene in range(40, 100, 4)}
    lines = (f"G{gene}{cells.get(gene, gap * len(term.split(chr(9))))}\n" for gene in range(100))
    read = reference(header + "".join(lines))
    expected = {}
    for gene, text in cells.items():
        expected.setdefault(text.split()[0], set()).add(f"G{gene}")
    assert sets_of(read) == expected
    assert (len(read.annotations.genes), read.id_map) == (100, None)


@pytest.mark.parametrize("gap", ["", "\t", "\tNA"])
def test_an_id_map_with_gaps_is_no_list_of_terms(reference, gap):
    read = reference("".join(f"E{n}{gap}\n" if n % 3 else f"E{n}\tS{n}\n" for n in range(30)))
    assert (read.annotations, read.id_map.translate(["E3", "E4"])["Symbol"]) == (None, ["S3", ""])


def test_a_column_of_terms_that_is_empty_throughout_is_pointed_out(reference):
    for text in ("Gene\tTerm\nA1\t\nB1\n", "Gene\tTerm\nA1\tN/A\nB1\tN/A\n", "A1\t-\nB1\t-\n"):
        with pytest.raises(InputError, match="gives no gene a term"):
            reference(text)
    assert "id map only" in reference("GeneID\tSymbol\tGO\n1\tA1\t\n2\tB1\t\n").notes[0]
    assert sets_of(reference("Gene\tGO\tTerm name\nA1\t\tgrowth\n")) == {"growth": {"A1"}}


@pytest.mark.parametrize(
    "text", ["A1\ta kinase\nB1\ta pump\n", "A1\tset1\tearly genes\nB1\tset1\tearly genes\nC1\t-\t-\n"]
)
def test_unheaded_words_beside_genes_are_taken_neither_for_their_names_nor_for_a_gmt(reference, text):
    with pytest.raises(InputError, match="A reference needs"):
        reference(text)


@pytest.mark.parametrize("second", ["GO:0000001\tcell cycle", "GO:0000002\tcell wall"])
def test_a_terms_name_before_its_gene_is_not_taken_for_the_gene(reference, second):
    read = reference(f"GO:0000001\tcell cycle\tA1\n{second}\tB1\n").annotations
    assert (read.genes.ids, read.names[0]) == (["A1", "B1"], "cell cycle")

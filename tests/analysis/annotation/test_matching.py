import pytest

from analysis.annotation.genes import SEVERAL, UNKNOWN
from analysis.annotation.matching import draw, fit, match
from analysis.errors import InputError

GENES = """GeneID\tSymbol\tSynonyms\tTerm
1\tTP53\tp53|shared\tx
2\tACTB\tshared|TP53\tx
3\tdl\t-\ty
4\tDl\t-\ty
5\tBARE\t-\t
"""
PLATFORM = (
    "ID\tGene symbol\tGene ID\na_at\tTP53\t1\nb_at\tTP53\t1\nc_at\tACTB///OTHER\t2///9\nd_at\t\t\n2\tdl\t3\n"
)


@pytest.fixture
def terms(reference):
    return reference(GENES).annotations


def test_names_match_by_id_then_symbol_then_synonym_in_any_case_that_is_not_ambiguous(terms):
    names = {
        "1": 0,
        "2.0": 1,
        " tp53 ": 0,
        "P53": 0,
        "shared": SEVERAL,
        "dl": 2,
        "Dl": 3,
        "DL": SEVERAL,
        "-": UNKNOWN,
        "TP53" * 50: UNKNOWN,
    }
    assert dict(zip(names, match([*names], terms.genes).tolist(), strict=True)) == names


def test_ensembl_ids_match_through_a_map_without_their_versions(terms, reference):
    id_map = reference("Ensembl\tSymbol\nENSG01.3\tTP53\nENSG02\tACTB\nENSG02\tTP53\nENSG03\tTP53\n").id_map
    assert match(["ENSG01.12", "ensg01", "ENSG02", "ENSG09"], terms.genes, [id_map]).tolist() == [
        0,
        0,
        SEVERAL,
        UNKNOWN,
    ]


def test_a_numbered_probe_is_not_the_entrez_gene_of_that_number(terms, reference):
    assert match(["2", "4"], terms.genes, [reference(PLATFORM).id_map]).tolist() == [2, 3]


def test_probes_become_distinct_genes_and_those_left_out_say_why(terms, reference):
    ids, background = ["a_at", "b_at", "c_at", "d_at", "BARE", "Dl"], ["a_at", "b_at", "ACTB", "BARE"]
    drawing = draw(ids, background, terms.genes, terms.annotated, [reference(PLATFORM).id_map], "annotated")
    assert (drawing.genes.tolist(), drawing.ids, drawing.background.tolist()) == (
        [0],
        [["a_at", "b_at"]],
        [0, 1],
    )
    assert drawing.left_out == {
        "not in the reference": ["d_at"],
        "of more than one gene": ["c_at"],
        "not annotated": ["BARE"],
        "not in the background": ["Dl"],
    }


@pytest.mark.parametrize(
    ("ids", "background", "message"),
    [
        (["YAL001C"], None, "None of the list's ids"),
        (["TP53"], ["x"], "None of the background's"),
        (["BARE"], None, "No gene of the list is left"),
    ],
)
def test_no_match_at_all_is_an_error(terms, ids, background, message):
    with pytest.raises(InputError, match=message):
        draw(ids, background, terms.genes, terms.annotated, [], "annotated")


def test_a_fit_notices_another_organisms_letter_case(terms):
    assert fit(["TP53", "ACTB", "x", "y"], terms.genes, []) == (0.5, False)
    assert fit(["Tp53", "Actb"], terms.genes, []) == (1, True)

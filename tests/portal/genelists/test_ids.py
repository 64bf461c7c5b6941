import random

import pytest

from analysis.sheets import parse_gene_list
from portal.genelists.ids import combine, combine_backgrounds, distinct


@pytest.mark.parametrize(
    "text",
    [
        "ACT1\nTP53\n007",
        "\ufeffACT1\r\n\r\n  TP53 \r\n007\r\n",
        "ACT1, TP53;007",
        "ACT1 TP53\t007\n",
        '"ACT1"\n"TP53"\n"007"\nact1',
        "ACT1\tactin, a protein\nTP53\tp53\n007\t",
    ],
)
def test_a_list_reads_the_same_however_it_was_typed(text):
    assert distinct(parse_gene_list(text)) == ["ACT1", "TP53", "007"]


def test_a_pasted_list_keeps_both_of_two_fly_genes_that_only_case_tells_apart():
    flies = ["Dl", "dl", "H", "h", "Cad", "cad"]
    assert distinct(flies) == flies


@pytest.mark.parametrize("seed", range(10))
def test_combinations_agree_with_sets_whatever_the_letter_case(seed):
    rng = random.Random(seed)
    sets = [set(rng.sample("abcdefghij", 6)) for _ in range(3)]
    lists = [[rng.choice((id, id.upper())) for id in ids] for ids in sets]
    for operation in ("union", "intersection", "difference"):
        assert sorted(id.lower() for id in combine(operation, lists)) == sorted(
            getattr(set, operation)(*sets)
        )


@pytest.mark.parametrize(
    ("operation", "backgrounds", "expected"),
    [
        ("union", [["a"], ["b"]], ["a", "b"]),
        ("union", [["a"], None], None),
        ("intersection", [["a", "b"], ["b", "c"], None], ["b"]),
        ("intersection", [None, None], None),
        ("difference", [["a", "b"], ["b"]], ["a", "b"]),
    ],
)
def test_a_background_is_what_could_have_been_in_the_combination(operation, backgrounds, expected):
    assert combine_backgrounds(operation, backgrounds) == expected

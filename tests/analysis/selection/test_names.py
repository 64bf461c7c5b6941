import numpy as np
import pytest

from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.selection.names import is_id, pick_genes
from tests.analysis.selection.recipes import annotated, rows_after, select
from tests.samples import dataset_of

GENES = Axis.of(
    ["YAL001C", "p2", "p3", "TFC3", "p2"],
    annotations={"Symbol": ["TFC3", "DDR1 /// MIR4640", "Tp53", "", ""], "Role": ["", "kinase", "", "", ""]},
)
DATASET = dataset_of(np.zeros((5, 4)), genes=GENES, arrays=annotated(time=["10 min", "", "5 min", "10 min"]))


def arrays_after(step):
    return select(DATASET, step).dataset.arrays.ids


@pytest.mark.parametrize(
    ("names", "positions", "misses"),
    [
        (["tp53 ", "yal001c", "nope", ""], [0, 2], ["nope"]),
        (["P2"], [1, 4], []),
        (["TFC3"], [3], []),
        (["mir4640", "DDR"], [1], ["DDR"]),
        ([], [], []),
    ],
)
def test_genes_are_found_by_id_before_annotation(names, positions, misses):
    picked = pick_genes(GENES, names)
    assert (picked.positions.tolist(), picked.misses) == (positions, misses)


@pytest.mark.parametrize(
    ("names", "positions"), [(["Dl"], [1]), (["dl", "Dl"], [0, 1, 3]), (["DL"], [0, 1, 3])]
)
def test_letter_case_counts_where_it_tells_two_ids_apart(names, positions):
    assert pick_genes(Axis.of(["dl", "Dl", "w", "dl"]), names).positions.tolist() == positions


def test_the_genes_step_keeps_or_excludes_and_lists_its_misses():
    assert rows_after(DATASET, "genes:names=TFC3,by=symbol") == [0]
    assert rows_after(DATASET, "genes:contains=KINAS,names=p3,exclude=true") == [0, 3, 4]
    assert select(DATASET, "genes:names=p3|p9").notes == ["1 name matched no gene: “p9”."]
    with pytest.raises(InputError, match=r"none of the 5 genes.*“p9”"):
        select(DATASET, "genes:names=p9")


def test_arrays_are_chosen_and_ordered():
    assert arrays_after("arrays:names=A2|a0|a2") == ["a2", "a0"]
    assert arrays_after("arrays:by=time,names=10 min,exclude=true") == ["a1", "a2"]
    assert arrays_after("arrays:sort_by=time") == ["a2", "a0", "a3", "a1"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("arrays:names=a0|a9", "no array has the name “a9”"),
        ("arrays:sort_by=tme", "no annotation “tme”. There are: “time”"),
        ("arrays:names=a0|a1|a2|a3,exclude=true", "none of the 4 arrays"),
        ("remove-batch:by=time", "not given for “a1”"),
    ],
)
def test_a_wrong_name_is_refused(step, message):
    with pytest.raises(InputError, match=message):
        select(DATASET, step)


def test_placeholders_are_not_ids():
    assert not any(map(is_id, ["", " ", "None", "EMPTY", "---", "NA", "n/a", "null"]))
    assert all(map(is_id, ["0", "NAT1", "YAL001C", "nanos"]))


def test_commas_part_names_unless_a_name_holds_them():
    dataset = dataset_of(np.ones((5, 3)), genes=GENES, arrays=Axis.of(["a", "b", "b,a"]))
    assert rows_after(dataset, "genes:names=p2,p3,exclude=true") == [0, 3]
    assert select(dataset, "arrays:names=a,b").dataset.arrays.ids == ["a", "b"]
    assert select(dataset, "arrays:names=b,a").dataset.arrays.ids == ["b,a"]

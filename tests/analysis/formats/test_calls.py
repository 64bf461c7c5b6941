"""Presence calls beside their values."""

import pytest


@pytest.mark.parametrize("ids", [["Probe", "p1", "p2"], ["Entrez", "60", "7157"]])
@pytest.mark.parametrize("heading", ["call", ""])
@pytest.mark.parametrize("order", ["IaAbB", "BbAaI", "IAaBb", "aAbBI", "IaA", "AaI", "IAa"])
def test_calls_go_with_their_values_on_either_side_and_are_never_the_ids(reading, ids, heading, order):
    columns = {"I": ids, "a": ["s1", "10", "7"], "A": [heading, "P", "M"]}
    columns |= {"b": ["s2", "-3", "90"], "B": [heading, "A", "P"]}
    dataset = reading("\n".join(map("\t".join, zip(*map(columns.get, order), strict=True)))).dataset
    assert (dataset.genes.ids, dataset.genes.annotations) == (ids[1:], {})
    found = dict(zip(dataset.arrays.ids, dataset.calls.T.tolist(), strict=True))
    assert found == {"s1": [True, False]} | ({"s2": [False, True]} if "b" in order else {})


def test_calls_that_stand_apart_from_their_values_are_not_the_ids(reading):
    text = "c1,c2,s1,s2,probe\nP,A,10,-3,p1\nA,A,7,90,p2\n"
    assert reading(text).dataset.genes.ids == ["p1", "p2"]


@pytest.mark.parametrize("order", ["vcp", "vpc", "cvp", "cpv", "pcv", "vcprx"])
def test_calls_go_with_their_values_across_p_values_and_beside_calls_of_change(reading, order):
    rows = [["Probe"], ["p1"], ["p2"], *([f"p{n}"] for n in range(3, 7))]
    for sample, calls in {"a": "PAPPAA", "b": "APAAPP"}.items():
        columns = {
            "v": ["Signal", *(f"{n}00.5" for n in range(1, 7))],
            "c": ["Detection", *calls],
            "p": ["Detection p-value", *["0.04"] * 6],
            "r": ["Signal Log Ratio", *["-0.4"] * 6],
            "x": ["Change", "D", *["NC"] * 5],
        }
        for heading, *cells in map(columns.get, order):
            for row, cell in zip(rows, [f"{sample}_{heading}", *cells], strict=True):
                row.append(cell)
    dataset = reading("\n".join(map("\t".join, rows))).dataset
    assert dataset.arrays.ids == ["a_Signal", "b_Signal"]
    assert dataset.calls[:2].tolist() == [[True, False], [False, True]]


def test_headings_say_whose_calls_they_are_where_both_sides_fit(reading):
    text = "Probe,Overall call,a,a call,b,b call,Mean\np1,A,10,P,4,A,7\np2,P,7,A,91,P,49\n"
    dataset = reading(text).dataset
    assert dataset.calls.tolist() == [[True, False], [False, True]]
    assert dataset.genes.annotations["Overall call"] == ["A", "P"]


@pytest.mark.parametrize("corner", ["Probe Set", "U133A"])
def test_a_second_row_of_headings_over_values_and_calls_is_no_gene(reading, corner):
    text = f"Scan,a,a call,b,b call\n{corner},Signal,Detection,Signal,Detection\np1,10,P,4,A\np2,7,A,91,P\n"
    dataset = reading(text).dataset
    assert (dataset.genes.ids, dataset.calls.tolist()) == (["p1", "p2"], [[True, False], [False, True]])

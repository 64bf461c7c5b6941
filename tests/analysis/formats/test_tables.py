"""Delimited text, as people and programs really save it."""

import bz2
import gzip

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis.errors import InputError
from analysis.formats import body
from analysis.formats.report import ReadError, Report

CLEAN = "gene\theat 0\theat 5\tcold\ncafé\t1.5\t-2\t\n007\t\t0.25\t1234.5\n1e5\t3\t4\t5\n"
VALUES = [[1.5, -2, np.nan], [np.nan, 0.25, 1234.5], [3, 4, 5]]
SAVED_AS = {
    "clean": CLEAN,
    "commas": CLEAN.replace("\t", ","),
    "commas and spaces": CLEAN.replace("\t", ", "),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "thousands points": CLEAN.replace(".", ",").replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234", "1,234"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "title": "My experiment\n\n" + CLEAN,
    "padded title": "Table S1\t\t\t\nExported\tMonday\t\t\n" + CLEAN,
    "comments": "# made by hand\n" + CLEAN + "# the end\n",
    "commented header": "#" + CLEAN,
    "empty rows": CLEAN.replace("\n007", "\n\n\t\t\t\n007") + "\n\n",
    "separator at each end": CLEAN.replace("\n", "\t\n"),
    "no last line end": CLEAN.rstrip("\n"),
    "quoted": "\n".join(",".join(f'"{c}"' for c in line.split("\t")) for line in CLEAN.splitlines()),
    "totals": CLEAN + "Total\t4.5\t2.25\t1239.5\n",
    "code fence": f"```\n{CLEAN}```\n",
    "minus sign": CLEAN.replace("-", "−"),
    "words for missing": CLEAN.replace("\t\n", "\t#DIV/0!\n").replace("\t\t", "\tnull\t"),
    "write.table": '"heat 0" "heat 5" "cold"\n"café" 1.5 -2 NA\n"007" NA 0.25 1234.5\n"1e5" 3 4 5\n',
    "aligned": "gene  heat 0  heat 5  cold\ncafé  1.5     -2      NA\n007   NaN     0.25    1234.5\n"
    "1e5   3       4       5\n",
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_alike_however_it_was_saved(reading, way):
    dataset = reading(SAVED_AS[way]).dataset
    assert (dataset.genes.ids, dataset.arrays.ids) == (["café", "007", "1e5"], ["heat 0", "heat 5", "cold"])
    assert_array_equal(dataset.values, VALUES)
    assert dataset.values.flags.c_contiguous and dataset.values.flags.writeable


def test_ids_that_spell_missing_or_hold_quotes_stay_as_typed(reading):
    text = 'id\ta\tb\nNA\tNA\t1\nnan\t2\tNA\n5" end\t3\t4\n"open\t5\t6\nx^y\t7\t8\n'
    assert reading(text).dataset.genes.ids == ["NA", "nan", '5" end', '"open', "x^y"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("g\t1\toops\t3", r"line 904, column 3 \(“b”\): “oops” is not a number"),
        ("g\t1\t-Inf\t3", r"line 904, column 3 \(“b”\): “-Inf” is infinite"),
        ("g\t1e999\t2\t3", "line 904, column 2 .* is infinite"),
        ("g\t1\t2,5\t3", "line 904, column 3 .* decimal point"),
        ("g\t1\t2", "line 904 .* has 3 cells, but the header has 4"),
        ("g\t1\t2\t3\t4", "line 904 .* has 5 cells, but the header has 4"),
    ],
)
@pytest.mark.parametrize("block", [1000, 1 << 20])
def test_a_fault_deep_in_a_file_is_placed_as_an_editor_would(reading, monkeypatch, row, message, block):
    monkeypatch.setattr(body, "BLOCK_BYTES", block)
    good = "g\t1.5\t2.5\t\r\n" * 900
    with pytest.raises(InputError, match=message):
        reading(f"# note\r\n\r\nid\ta\tb\tc\r\n{good}{row}\r\n{good}")


def test_a_cell_of_several_lines_survives_the_edge_of_a_block(reading, monkeypatch):
    monkeypatch.setattr(body, "BLOCK_BYTES", 37)
    rows = "".join(f'g{i},"two\nlines",{i}.5,2\n' for i in range(30))
    dataset = reading("id,text,a,b\n" + rows).dataset
    assert dataset.genes.annotations["text"] == ["two\nlines"] * 30
    assert_array_equal(dataset.values[:, 0], np.arange(30) + 0.5)


def test_a_refusal_carries_what_the_page_needs_to_offer_the_correction(reading):
    text = "id\ta\tb\ng1\tn.d.\t1\ng2\tn.d.\t2\ng3\t0.5\t3\n"
    with pytest.raises(ReadError) as refusal:
        reading(text)
    assert (refusal.value.option, refusal.value.value) == ("missing", "n.d.")
    report = Report.model_validate_json(refusal.value.report.model_dump_json())
    assert [column.role for column in report.columns] == ["id", "array", "array"]
    assert_array_equal(reading(text, missing="n.d.").dataset.values[:, 0], [np.nan, np.nan, 0.5])


def test_a_number_can_stand_for_missing(reading):
    values = reading("id,a,b\ng,-999,1\nh,2,3\n", missing=["-999"]).dataset.values
    assert_array_equal(values, [[np.nan, 1], [2, 3]])


@pytest.mark.parametrize(("cell", "mark"), [("1,234", "point"), ("1.234", "comma")])
def test_an_ambiguous_mark_is_never_guessed(reading, cell, mark):
    text = f"id\ta\tb\ng\t{cell}\t950\nh\t12\t7\n"
    with pytest.raises(ReadError, match=r"could mean 1\.234 or 1234"):
        reading(text)
    assert reading(text, decimal=mark).dataset.values[0, 0] == 1234


def test_short_rows_are_padded_only_on_request(reading):
    values = reading("id\ta\tb\ng\t1\t2\nh\t3\ni\t4\t5\n", pad_short_rows=True).dataset.values
    assert_array_equal(values, [[1, 2], [3, np.nan], [4, 5]])


def test_a_first_gene_is_not_taken_for_the_header(reading):
    assert reading("YAL001C\t0.5\t-1\nYAL002W\t2\t3\n").dataset.genes.ids == ["YAL001C", "YAL002W"]
    assert reading("gene\t0\t0.5\nYAL002W\t2\t3\n").dataset.arrays.ids == ["0", "0.5"]
    unclear = "ACTB\t5\t1\nGAPDH\t2\t3\n"
    with pytest.raises(ReadError, match="could be a gene or the header"):
        reading(unclear)
    assert [reading(unclear, header_line=line).dataset.shape for line in (0, 1)] == [(2, 2), (1, 2)]


def test_rows_of_words_under_the_header_describe_the_arrays(reading):
    dataset = reading("id,a,b,c\ngroup,ctrl,ctrl,drug\ng,1,2,3\nh,4,5,6\n").dataset
    assert dataset.arrays.annotations == {"group": ["ctrl", "ctrl", "drug"]}
    assert dataset.shape == (2, 3)


def test_a_table_can_be_transposed(reading):
    dataset = reading("sample,group,g1,g2\ns1,a,1,2\ns2,b,3,4\n", transpose=True).dataset
    assert (dataset.genes.ids, dataset.arrays.annotations) == (["g1", "g2"], {"group": ["a", "b"]})
    assert_array_equal(dataset.values, [[1, 3], [2, 4]])


def test_repeated_ids_are_kept_and_counted(reading):
    result = reading("id,a,b\ng,1,2\nh,1,2\ng,3,4\n")
    assert (result.dataset.genes.ids, result.report.repeated_ids) == (["g", "h", "g"], 1)


def test_excel_dates_are_mended_only_where_one_gene_fits(reading):
    result = reading("gene,a,b\nACTB,1,2\n2-Sep,1,2\n1-Mar,1,2\n2019-03-05,1,2\nMARC2,1,2\n2-Mar,1,2\n")
    assert result.dataset.genes.ids == ["ACTB", "SEPT2", "1-Mar", "MARCH5", "MARC2", "MARCH2"]
    assert "1-Mar (MARC1 or MARCH1)" in result.report.notes[1]
    assert reading("gene,a,b\nActb,1,2\n7-Sep,1,2\n").dataset.genes.ids == ["Actb", "Sept7"]

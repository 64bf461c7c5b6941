"""The formats that say more than a plain table, and uploads of several files."""

import datetime
import io
import zipfile

import numpy as np
import pytest
import xlsxwriter
from numpy.testing import assert_allclose, assert_array_equal

from analysis.errors import InputError
from analysis.formats import read, read_files
from analysis.formats.report import ReadError
from analysis.scale import Scale

CDT = (
    "GID\tORF\tNAME\tGWEIGHT\ta\tb\nAID\t\t\t\tARRY1X\tARRY0X\nage\t\t\t\t3\t4\nEWEIGHT\t\t\t\t1\t0.5\n"
    "GENE2X\tz\tZed\t2\t1\t\nGENE0X\tx\tEx\t1\t3\t4\nGENE1X\ty\tWhy\t1\t5\t6\n"
)
GTR = "NODE1X\tGENE1X\tGENE0X\t0.9\nNODE2X\tNODE1X\tGENE2X\t-0.2\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def test_a_cdt_with_its_trees_opens_as_a_heatmap_in_the_files_order(reading):
    atr = "NODEID\tLEFT\tRIGHT\tCORRELATION\nNODE1X\tARRY0X\tARRY1X\t0.5\n"
    heatmap = reading(zipped({"r.cdt": CDT, "r.gtr": GTR, "r.atr": atr, "r.jtv": "<?xml ?>"})).heatmap
    assert (heatmap.gene_order.tolist(), heatmap.array_order.tolist()) == ([0, 1, 2], [0, 1])
    assert_allclose(heatmap.gene_tree.heights, [0.1, 1.2])
    genes, arrays = heatmap.dataset.genes, heatmap.dataset.arrays
    assert (genes.weights.tolist(), arrays.weights.tolist()) == ([2, 1, 1], [1, 0.5])
    assert (genes.annotations, arrays.annotations) == ({"NAME": ["Zed", "Ex", "Why"]}, {"age": ["3", "4"]})
    assert reading(CDT).heatmap is None


def test_a_tree_of_another_run_is_refused(reading):
    with pytest.raises(InputError, match=r"r\.gtr, line 2: “GENE7X” is not in the CDT"):
        reading(zipped({"r.cdt": CDT, "r.gtr": GTR.replace("GENE2X", "GENE7X")}))


def test_groups_come_in_as_annotations(reading):
    files = {"r.cdt": CDT, "r.kgg": "ORF\tGROUP\nz\t0\nx\t1\ny\t1\n", "r.kag": "ARRAY\tGROUP\na\t0\nb\t1\n"}
    dataset = reading(zipped(files)).heatmap.dataset
    assert (dataset.genes.annotations["GROUP"], dataset.arrays.annotations["GROUP"]) == (
        list("011"),
        list("01"),
    )


def test_weights_that_were_sorted_in_with_the_genes_are_still_weights(reading):
    dataset = reading("ID\tNAME\tGWEIGHT\ta\tb\nA\t\t1\t1.5\t2\nEWEIGHT\t\t\t1\t0.5\nZ\t\t1\t3\t4\n").dataset
    assert (dataset.genes.ids, dataset.arrays.weights.tolist()) == (["A", "Z"], [1, 0.5])


def test_a_gct_that_is_cut_short_is_refused(reading):
    with pytest.raises(InputError, match="promises 3 genes"):
        reading("#1.2\n3\t2\nName\tDescription\ta\tb\ng\tna\t1\t2\n")


@pytest.mark.parametrize(
    "header",
    ["Description\tAccession\ts1\t\ts2\n\tone\t\ttwo\n2\n", "Description\tProbe\ts1\tcall\ts2\tcall\n"],
)
def test_presence_calls_are_kept(reading, header):
    dataset = reading(header + "first gene\tg1\t10\tP\t-3\tA\nsecond gene\tg2\t7\tM\t90\tP\n").dataset
    assert (dataset.genes.ids, dataset.arrays.ids) == (["g1", "g2"], ["s1", "s2"])
    assert dataset.genes.annotations == {"NAME": ["first gene", "second gene"]}
    assert dataset.calls.tolist() == [[True, False], [False, True]]


def test_a_cls_file_and_a_platform_annotate_their_matrix(saved):
    platform = (
        "^Annotation\n!platform_table_begin\nID\tGene symbol\np2\tTP53\np1\tACTB\n!platform_table_end\n"
    )
    files = [
        saved("2 2 1\n# ALL AML\n1 0\n", "a"),
        saved("id,s,t\np1,1,2\np2,3,4\n", "b"),
        saved(platform, "c"),
    ]
    dataset = read(files)
    assert dataset.arrays.annotations == {"class": ["AML", "ALL"]}
    assert dataset.genes.annotations == {"Gene symbol": ["ACTB", "TP53"]}


def test_geo_characteristics_are_filed_by_their_own_keys(reading):
    dataset = reading(
        '!Sample_geo_accession\t"GSM1"\t"GSM2"\n!Sample_characteristics_ch1\t"age: 3"\t"sex: F"\n'
        '!Sample_characteristics_ch1\t"sex: M"\t""\n!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n'
        '"p"\t1.5\tnull\n!series_matrix_table_end\n'
    ).dataset
    assert dataset.arrays.annotations == {"age": ["3", ""], "sex": ["M", "F"]}
    assert_array_equal(dataset.values, [[1.5, np.nan]])


STAR = "N_unmapped\t9\t9\t9\nN_noFeature\t5\t900\t6\ng1\t{0}1\t0\t{0}\ng2\t31\t1\t30\n"
SALMON = (
    "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
    "g1\t900\t750.5\t3.5\t{0}.000\ng2\t400\t250.1\t9.1\t30.000\n"
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("{}.htseq.counts", "g1\t{0}\ng2\t30\n__no_feature\t77\n__ambiguous\t1\n"),
        ("run/{}_ReadsPerGene.out.tab", STAR),
        ("{}/quant.sf", SALMON),
        ("{}.csv", "gene,count\ng1,{0}\ng2,30\n"),
    ],
)
def test_a_file_for_each_sample_makes_one_matrix(reading, name, text):
    files = {name.format(sample): text.format(count) for sample, count in (("s10", 20), ("s2", 10))}
    dataset = reading(zipped(files | {"README": "Counts", "s2/cmd_info.json": '{"a": 1}'})).dataset
    assert (dataset.genes.ids, dataset.arrays.ids, dataset.scale) == (
        ["g1", "g2"],
        ["s2", "s10"],
        Scale.COUNT,
    )
    assert dataset.values.tolist() == [[10, 20], [30, 30]]


def test_samples_with_different_genes_are_joined_by_id(saved):
    dataset = read([saved("g1\t1\ng2\t2\n", "a.txt"), saved("g3\t3\ng1\t4\n", "b.txt")])
    assert_array_equal(dataset.values, [[1, 4], [2, np.nan], [np.nan, 3]])


def test_two_matrices_are_not_one_upload(saved):
    text = "id,a,b\ng,1,2\nh,3,4\ni,5,6\n"
    with pytest.raises(InputError, match="second matrix"):
        read_files([saved(text, "a.csv"), saved(text, "b.csv")])


def test_a_workbook_opens_at_its_matrix_and_offers_its_other_sheets(reading):
    rows = [
        ["Title"],
        [],
        ["gene", "a", "b"],
        ["ACTB", 0.1, "#DIV/0!"],
        [datetime.date(2020, 9, 2), 2, 3],
        [7, 4, 5],
    ]
    content = workbook(
        {"Legend": [["About"]], "Data": [*rows, ["TP53", 6, 7]], "Bad": [*rows, ["g", 1, "oops"]]}
    )
    result = reading(content)
    assert (result.report.sheet, result.report.sheets) == ("Data", ["Legend", "Data", "Bad"])
    assert result.dataset.genes.ids == ["ACTB", "SEPT2", "7", "TP53"]
    assert_array_equal(result.dataset.values[0], [0.1, np.nan])
    with pytest.raises(ReadError, match="sheet “Bad”, row 7, column C"):
        reading(content, sheet="3")
    with pytest.raises(ReadError, match="no sheet “x”") as refusal:
        reading(content, sheet="x")
    assert refusal.value.report.sheets == result.report.sheets


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[CEL]\nVersion=3\n", "Affymetrix CEL"),
        (b"@\0\0\0\x04\0\0\0rest", "Affymetrix CEL"),
        (b"@read1\nACGT\n+\nIIII\n", "FASTQ"),
        (b"BAM\x01\0\0", "aligned reads"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "an image"),
        (b"ATF\t1.0\n", "GenePix"),
        (b"<!DOCTYPE html>", "web page"),
        (b"\x1f\x8b\x08\0\0\0", "damaged, cut short"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "no .xlsx workbook"),
        (b"", "is empty"),
        (b"ACTB\nTP53\n", "like a gene list"),
        (GTR, "together with its CDT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_no_matrix_is_told_for_what_it_is(reading, content, message):
    with pytest.raises(InputError, match=message):
        reading(content)


@pytest.mark.parametrize("odd", [0, 2])
def test_a_count_file_with_a_fraction_is_a_sample_and_one_with_a_word_is_named(tmp_path, odd):
    def files(cell):
        for number in range(3):
            counts = f"g1\t5\ng2\t{cell if number == odd else 7}\ng3\t0\n__no_feature\t9\n"
            (tmp_path / f"s{number}.txt").write_text(counts)
        return sorted(tmp_path.iterdir())

    dataset = read(files("2.5"))
    assert dataset.shape == (3, 3) and dataset.values[1, odd] == 2.5
    with pytest.raises(InputError, match=f"s{odd}.txt, line 2"):
        read(files("many"))

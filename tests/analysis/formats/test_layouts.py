"""Headings, ids and rows that are no genes, as pipelines, R, pandas and journals lay them out."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis.errors import InputError
from analysis.formats.report import ReadError
from analysis.scale import Scale
from tests.analysis.formats.test_formats import workbook

GENES = "ACTB,1.5,2.5,3.5,4.5\nTP53,5.5,6.5,7.5,8.5\nMYC,2.5,1.5,0.5,3.5\n"


@pytest.mark.parametrize(
    "names", ["LFQ intensity a\tLFQ intensity b", "a MaxLFQ Intensity\tb MaxLFQ Intensity"]
)
def test_maxquants_and_fragpipes_zeros_are_missing(reading, names):
    dataset = reading(f"id\t{names}\ng\t0\t5000\nh\t7000\t9000\n").dataset
    assert_array_equal(dataset.values, [[np.nan, 5000], [7000, 9000]])
    assert dataset.scale is Scale.INTENSITY


@pytest.mark.parametrize(
    "header",
    [
        ",WT,,KO,\ngene,1,2,1,2\n",
        "gene,WT,,KO,\n,1,2,1,2\n",
        "Table 1,,,,\n,WT,,KO,\ngene,1,2,1,2\n",
        "strain,WT,WT,KO,KO\nrep,1,2,1,2\ngene,,,,\n",
    ],
)
def test_two_rows_of_headings_are_joined(reading, header):
    rows = [line.split(",") for line in (header + GENES).splitlines()]
    for content in (header + GENES, workbook({"Data": rows})):
        dataset = reading(content).dataset
        assert (dataset.genes.title, dataset.genes.ids) == ("gene", ["ACTB", "TP53", "MYC"])
        assert dataset.arrays.ids == ["WT 1", "WT 2", "KO 1", "KO 2"]


def test_a_merged_heading_names_all_its_replicates(reading):
    assert reading("gene,WT,,KO,\n" + GENES).dataset.arrays.ids == ["WT", "WT", "KO", "KO"]


def test_a_second_header_of_one_word_is_no_gene(reading):
    dataset = reading("Hybridization REF,a,b,c,d\ngene_id" + ",normalized_count" * 4 + "\n" + GENES).dataset
    assert (dataset.shape, dataset.arrays.ids) == ((3, 4), list("abcd"))


@pytest.mark.parametrize(
    "foot",
    [
        "\nValues are log2 ratios\n",
        "* p below 0.05,,,,\n",
        "Mean,1,1,1,1\nSD,1,1,1,1\n",
        ",9.5,10.5,11.5,16.5\n",
    ],
)
def test_footnotes_and_totals_are_left_out_aloud(reading, foot):
    result = reading("gene,a,b,c,d\n" + GENES + foot)
    assert result.dataset.genes.ids == ["ACTB", "TP53", "MYC"]
    assert "no genes" in result.report.notes[0]


@pytest.mark.parametrize("last", ["MAX,1,1,1,1", "EMPTY,,,,", ",1,1,1,1", "heat shock protein,1,1,1,1"])
def test_a_last_gene_is_no_footnote(reading, last):
    assert reading(f"gene,a,b,c,d\n{GENES}{last}\n").dataset.shape == (4, 4)


def test_a_long_table_gets_a_column_for_each_sample_and_repeat(reading):
    dataset = reading(
        "Well,Sample Name,Target Name,Dose,CT\nA1,s,ACTB,no,20.5\nA2,s,MYC,no,25.5\nA3,t,MYC,high,24.5\n"
        "A4,t,ACTB,high,21.5\nA5,t,ACTB,high,21.25\n"
    ).dataset
    assert (dataset.genes.ids, dataset.arrays.ids) == (["ACTB", "MYC"], ["s", "t", "t"])
    assert dataset.arrays.annotations == {"Dose": ["no", "high", "high"]}
    assert_array_equal(dataset.values, [[20.5, 21.5, 21.25], [25.5, 24.5, np.nan]])


def test_rows_with_sample_accessions_are_arrays_unless_the_user_says_otherwise(reading):
    text = ",age,MAX,T,FDR\nGSM1,30,1.5,2,3\nGSM2,40,4,5,6\n"
    dataset = reading(text).dataset
    assert (dataset.genes.ids, dataset.arrays.annotations) == (["MAX", "T", "FDR"], {"age": ["30", "40"]})
    assert reading(text, transpose=False).dataset.genes.ids == ["GSM1", "GSM2"]


@pytest.mark.parametrize(
    "text",
    [
        ",gene,a,b\n912,ACTB,1.5,2\n7,MYC,3,4\n",
        ",Unnamed: 0,gene,a,b\n0,0,ACTB,1.5,2\n1,1,MYC,3,4\n",
        "#1.3\n2\t2\t2\t0\nid\tName\tDescription\ta\tb\n0\tACTB\tx\t1\t2\n1\tMYC\ty\t3\t4\n",
    ],
)
def test_row_numbers_are_not_ids(reading, text):
    assert reading(text).dataset.genes.ids == ["ACTB", "MYC"]


def test_an_r_table_whose_lines_end_in_a_separator_keeps_its_names_over_their_values(reading):
    dataset = reading("a\tb\t\nACTB\t1\t2\t\nMYC\t3\t4\t\n").dataset
    assert (dataset.arrays.ids, dataset.values.tolist()) == (["a", "b"], [[1, 2], [3, 4]])


def test_a_short_table_headed_sample_suggests_transposing(reading):
    assert "transpose" in reading("Sample,ACTB,MYC\nm1,20.5,25\nm2,21,24.5\n").report.notes[0]


def test_a_row_of_words_is_named_by_whichever_cell_stands_before_the_arrays(reading):
    dataset = reading("id,symbol,a,b\n,Sex,M,F\ng,ACTB,1,2\nh,MYC,3,4\n").dataset
    assert dataset.arrays.annotations == {"Sex": ["M", "F"]}


@pytest.mark.parametrize(
    "lines",
    [
        ["gene,name,value", "ACTB,actin,{0}", "TP53,tumour protein,1.5", "MYC,oncogene,2.5"],
        ["gene,value,name", "ACTB,{0},actin", "TP53,1.5,tumour protein", "MYC,2.5,oncogene"],
        ["gene,name,a,b", "ACTB,actin,{0},{0}", "TP53,tumour protein,1.5,2", "MYC,oncogene,2.5,3"],
        ["gene,sample,Ct", "ACTB,x,{0}", "ACTB,y,1.5", "MYC,x,2.5", "MYC,y,3", "TP53,x,4", "TP53,y,5"],
        ["gene,a,b", "YAL001W,{0},low", "YAL002W,1.5,2", "YAL003W,2.5,3"],
        ["YAL001W,{0}", "YAL002W,1.5", "YAL003W,2.5"],
    ],
)
def test_a_first_gene_with_a_word_for_its_value_is_still_a_gene(reading, lines):
    text = "\n".join(lines)
    with pytest.raises(ReadError, match=r"line [12], column [23] .* “n.d.” is not a number"):
        reading(text.format("n.d."))
    for word in ("n.d.", "NA"):
        dataset = reading(text.format(word), missing=["n.d.", "low"]).dataset
        assert (len(dataset.genes), dataset.arrays.annotations) == (3, {})
        assert np.isnan(dataset.values[0, 0])


@pytest.mark.parametrize("top", [["Factor1,wt,ko", "Factor2,male,female"], ["Group,wt,ko", "Tissue,gut,gut"]])
def test_rows_that_describe_arrays_may_be_numbered_or_say_the_same_of_all(reading, top):
    dataset = reading("\n".join(["gene,a,b", *top, "TP53,1.5,2", "MYC,2.5,3"])).dataset
    assert [",".join([name, *cells]) for name, cells in dataset.arrays.annotations.items()] == top


@pytest.mark.parametrize("row", ["GC,low,low", "ID,n.d.,n.d.", ",Undetermined,No Ct", "ACTB,n.d.,failed"])
def test_a_first_row_that_only_lacks_its_values_does_not_describe_the_arrays(reading, row):
    text = f"gene,a,b\n{row}\nTP53,1.5,2\nMYC,2.5,3\n"
    with pytest.raises(ReadError, match=r"line 2, column 2 .* is not a number"):
        reading(text)
    assert reading(text, missing=row.split(",")[1:]).dataset.arrays.annotations == {}


@pytest.mark.parametrize(
    "top",
    [
        ["class,0,0,1,1"],
        ["Time (min),0,7.5,15,30"],
        ["Batch,1,2,1,2", "Treatment,0,0,salt,salt"],
        ["V2,a,a,b,b"],
    ],
)
def test_a_row_that_describes_the_samples_may_hold_numbers_or_be_numbered_like_the_genes(reading, top):
    dataset = reading("\n".join(["gene,w,x,y,z", *top, "V3,1,2,3,4", "V4,5,6,7,8"])).dataset
    assert dataset.genes.ids == ["V3", "V4"]
    assert [",".join([name, *cells]) for name, cells in dataset.arrays.annotations.items()] == top


@pytest.mark.parametrize(
    ("text", "first"),
    [("gene,a,b\nrep,1,2\nrho,3,4\n", "rep"), ("gene,a,,b,\n,1.5,2.1,3.3,4.2\n" + GENES, "")],
)
def test_a_first_gene_may_be_called_rep_or_nothing(reading, text, first):
    assert reading(text).dataset.genes.ids[0] == first


def test_a_header_may_be_numbered_like_the_genes(reading):
    dataset = reading("V1,V2\nV3,5\nV4,7\n").dataset
    assert (dataset.genes.ids, dataset.arrays.ids) == (["V3", "V4"], ["V2"])


@pytest.mark.parametrize(
    "names", [["sampleA", "sampleB"], ["Sample_WT1", "Sample_KO1"], ["thyroid", "liver"]]
)
def test_the_first_sample_of_an_r_table_may_be_named_much_as_ids_are(reading, names):
    assert reading("\t".join(names) + "\nACTB\t1\t2\nMYC\t3\t4\n").dataset.arrays.ids == names


@pytest.mark.parametrize("corner", ["", ","])
def test_entrez_ids_after_rs_row_numbers_are_the_ids(reading, corner):
    dataset = reading(f"{corner}EntrezGeneID,a,b\n1,60,5,6\n2,7157,7,8\n3,4609,9,0\n").dataset
    assert (dataset.genes.ids, dataset.arrays.ids) == (["60", "7157", "4609"], ["a", "b"])


def test_a_first_column_of_categories_is_not_the_ids(reading):
    rows = [f"{['blue', 'brown'][n % 2]},G{n},{n}.5,2" for n in range(20)]
    dataset = reading("\n".join(["Module,Gene,a,b", *rows])).dataset
    assert (dataset.genes.title, [*dataset.genes.annotations]) == ("Gene", ["Module"])


@pytest.mark.parametrize(
    "label", ["_ambiguous", "X__no_feature", "Library size", '"!series_matrix_table_end"']
)
def test_further_rows_that_are_no_genes_are_left_out(reading, label):
    assert reading(f"gene,a,b,c,d\n{GENES}{label},9,9,9,9\n").dataset.genes.ids == ["ACTB", "TP53", "MYC"]


def test_lists_of_exons_do_not_make_a_csv_semicolon_separated(reading):
    starts = [";".join(map(str, range(100, 100 + count))) for count in (30, 2, 17, 9)]
    rows = [f"G{n},{cell},{n},7" for n, cell in enumerate(starts)]
    assert reading("\n".join(["Geneid,Start,a,b", *rows])).dataset.arrays.ids == ["a", "b"]


def test_a_geo_record_without_a_table_says_where_the_counts_are(reading):
    with pytest.raises(InputError, match=r"GEO record without a table.*Supplementary file"):
        reading("^SERIES = GSE1\n!Series_title = Heat\n^SAMPLE = GSM1\n!Sample_title = Hot\n")


def test_a_gene_whose_name_only_begins_as_a_trait_does_is_a_gene(reading):
    assert len(reading("gene,a,b,c,d\nTissue (type) activator,1,2,3,4\n" + GENES).dataset.genes) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,a,b\nYAL001C,Error,-\nYAL002C,1,2\n", "“Error” is not a number"),
        ("Gene,Sample_A,Sample_B\nACTB,1,2,3\nMYC,4,5,6\n", "Give every column a name"),
    ],
)
def test_a_first_gene_without_values_and_a_header_that_lacks_a_sample_are_refused(reading, text, message):
    with pytest.raises(InputError, match=message):
        reading(text)


def test_an_oligo_id_heads_ids(reading):
    assert reading("Description,OligoID,a,b\na kinase,o1,1,2\na pump,o2,3,4\n").dataset.genes.ids == [
        "o1",
        "o2",
    ]


def test_decimal_commas_do_not_part_rows_that_end_unevenly(reading):
    text = "gene;a;b\n" + "".join(f"G{n};1,5;2,5{';' * (n % 2)}\n" for n in range(30))
    assert reading(text).dataset.values[0].tolist() == [1.5, 2.5]


def test_ids_that_are_numbers_may_stand_last(reading):
    dataset = reading("a,b,EntrezID\n1.5,2.5,60\n3.5,4.5,7157\n").dataset
    assert (dataset.genes.ids, dataset.arrays.ids) == (["60", "7157"], ["a", "b"])


@pytest.mark.parametrize(
    ("row", "is_gene"),
    [
        ("AGE,7.213,6.871,7.402,7.09", True),
        ("Time,5.318,5.442,6.017,6.231", True),
        ("Time (h),5.318,5.442,6.017,6.231", False),
        ("Time,5.25,5.5,5.75,6.125", False),
        ("Age,7.2,6.8,7.4,7.1", False),
        ("Age,54.213,61.871,47.402,70.093", False),
    ],
)
def test_a_first_row_named_as_a_trait_is_a_gene_if_it_is_measured_as_the_genes_are(reading, row, is_gene):
    dataset = reading(
        f"gene,a,b,c,d\n{row}\nTP53,5.127,5.304,4.98,5.611\nMYC,9.412,9.076,8.853,9.2\n"
    ).dataset
    assert (len(dataset.genes), len(dataset.arrays.annotations)) == (2 + is_gene, not is_gene)


def test_hours_among_log_ratios_describe_the_arrays(reading):
    text = "gene,a,b,c\nTime,0.17,0.33,0.67\nTP53,-0.12,0.31,1.48\nMYC,0.41,-1.07,0.85\n"
    assert reading(text).dataset.arrays.annotations == {"Time": ["0.17", "0.33", "0.67"]}


@pytest.mark.parametrize("last", ["", "7157"])
def test_a_last_column_with_gaps_does_not_become_the_ids(reading, last):
    text = f"mass,a,b,Entrez ID\n101.5,1.5,2.5,\n202.5,3.5,4.5,{last}\n"
    assert reading(text).dataset.genes.ids == ["101.5", "202.5"]

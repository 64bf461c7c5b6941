"""Tables as pipelines, R, pandas and journals lay them out."""

import bz2
import gzip
import io
import lzma
import re
import tarfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis.errors import InputError
from analysis.formats import read
from analysis.formats.report import ReadError
from analysis.formats.upload import Upload
from analysis.limits import Limits
from analysis.scale import Scale
from tests.analysis.formats.test_columns import ROWS, table
from tests.analysis.formats.test_formats import workbook, zipped

RNG = np.random.default_rng(2)
LEVELS = 2 ** RNG.normal(8, 2, ROWS)
COUNTS = {name: RNG.poisson(LEVELS * 2 ** RNG.normal(0, 0.3, ROWS)) for name in ("a1", "a2", "b1", "b2")}
GENES = "ACTB,1.5,2.5,3.5,4.5\nTP53,5.5,6.5,7.5,8.5\nMYC,2.5,1.5,0.5,3.5\n"


def named(pattern, factor=1):
    return {pattern.format(name): cells * factor for name, cells in COUNTS.items()}


@pytest.mark.parametrize(
    ("kept", "others"),
    [
        ("{}_count", ["{}_fpkm", "{}_count_variance"]),
        ("{}_FPKM", ["{}_conf_lo", "{}_conf_hi"]),
        ("LFQ intensity {}", ["Peptides {}", "Intensity {}", "MS/MS count {}"]),
        ("{}.AVG_Signal", ["{}.BEAD_STDERR", "{}.Avg_NBEADS"]),
        ("{}", ["norm.{}"]),
        ("mean {}", ["sd {}"]),
    ],
)
def test_of_several_measures_for_each_sample_one_is_taken(reading, kept, others):
    columns = {name: cells for other in others for name, cells in named(other, 2).items()} | named(kept)
    assert reading(table(columns)).dataset.arrays.ids == list(named(kept))


@pytest.mark.parametrize(
    "names",
    [
        ["norm_1", "norm_2", "tumour_1", "tumour_2"],
        ["norm liver", "norm lung", "tumour liver", "tumour lung"],
        ["signal 1", "signal 2", "control 1", "control 2"],
        ["wt_count", "ko_count", "wt_drug_count", "ko_drug_count"],
        ["wt_count", "ko_count", "wt_count.1", "ko_count.1"],
        ["control", "t1", "t2", "t3"],
    ],
)
def test_samples_that_only_sound_like_measures_all_stay(reading, names):
    assert reading(table(dict(zip(names, COUNTS.values(), strict=True)))).dataset.arrays.ids == names


def test_maxquants_zeros_are_missing(reading):
    dataset = reading("id\tLFQ intensity a\tLFQ intensity b\ng\t0\t5000\nh\t7000\t9000\n").dataset
    assert_array_equal(dataset.values, [[np.nan, 5000], [7000, 9000]])
    assert dataset.scale is Scale.INTENSITY


@pytest.mark.parametrize(
    "extra",
    [RNG.integers(100, 900, ROWS), sum(COUNTS.values()), (COUNTS["a1"] + COUNTS["a2"]) / 2],
    ids=["length", "sum", "group mean"],
)
def test_an_oddly_named_column_amid_the_samples_is_judged_by_its_numbers(reading, extra):
    columns = list(COUNTS.items())
    result = reading(table(dict([*columns[:2], ("mystery", extra), *columns[2:]])))
    assert result.dataset.arrays.ids == list(COUNTS)
    assert "mystery" in result.report.notes[0]


def test_a_failed_library_with_a_samples_name_stays(reading):
    assert reading(table(COUNTS | {"b3": RNG.integers(100, 900, ROWS)})).dataset.shape == (ROWS, 5)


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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("{}/abundance.tsv", "target_id\tlength\teff_length\test_counts\ttpm\ng\t900\t750.5\t{}\t3.5\n"),
        ("{}.genes.results", "gene_id\tlength\teffective_length\texpected_count\tTPM\ng\t9\t7\t{}\t3.5\n"),
        ("{}.tab", "Gene ID\tStart\tCoverage\tFPKM\tTPM\ng\t900\t7.5\t3.5\t{}\n"),
        ("{}.txt", "^SAMPLE = x\n!sample_table_begin\nID_REF\tVALUE\tSD\ng\t{}\t1\n!sample_table_end\n"),
    ],
)
def test_each_programs_values_are_found_in_a_tar(reading, name, text):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for sample, value in (("s1", 10), ("s2", 20)):
            entry, data = tarfile.TarInfo(name.format(sample)), text.format(value).encode()
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    dataset = reading(content.getvalue()).dataset
    assert (dataset.arrays.ids, dataset.values.tolist()) == (["s1", "s2"], [[10, 20]])


def test_counts_by_gene_go_before_counts_by_transcript(reading):
    levels = ("genes", "isoforms")
    files = {f"{s}.{level}.results": f"id\texpected_count\n{level}\t5\n" for s in "ab" for level in levels}
    dataset = reading(zipped(files)).dataset
    assert (dataset.genes.ids, dataset.arrays.ids) == (["genes"], ["a", "b"])


def test_a_table_merged_from_salmons_files_keeps_every_sample(reading):
    assert reading("Name\tNumReads\tNumReads.1\ng\t1\t2\nh\t3\t4\n").dataset.shape == (2, 2)


def test_files_of_one_unknown_layout_are_samples_once_a_column_is_chosen(reading):
    content = zipped({f"s{i}.csv": f"gene,raw,scaled\ng,{i},0.5\nh,9,0.7\n" for i in (1, 2, 3)})
    with pytest.raises(ReadError, match="choose one array column"):
        reading(content)
    assert reading(content, array_columns="raw").dataset.values[0].tolist() == [1, 2, 3]


@pytest.mark.parametrize("compress", [lzma.compress, lambda text: bz2.compress(text, 1)])
def test_xz_and_quick_bzip2_are_unpacked(reading, compress):
    assert reading(compress(f"gene,a,b,c,d\n{GENES}".encode())).dataset.shape == (3, 4)


def test_a_compression_bomb_is_refused_before_it_reaches_the_disk(saved, tmp_path):
    bomb = saved(gzip.compress(b"g\t0\t0\n" * 3_000_000) * 100)
    with pytest.raises(InputError, match="unpacks to more than"):
        Upload(tmp_path, Limits(unpacked_bytes=10_000_000)).files([bomb])
    assert list(tmp_path.iterdir()) == [bomb]


def test_a_gzip_file_that_shrinks_like_a_bomb_but_is_within_the_limits_is_read_whole(reading):
    rows = gzip.compress((b"g" + b"\t0.5" * 99 + b"\n") * 12_000)
    header = gzip.compress("\t".join(f"s{j}" for j in range(100)).encode() + b"\n")
    assert reading(header + rows * 2).dataset.shape == (24_000, 99)


@pytest.mark.parametrize("at", [12, 300, -6])
def test_a_gzip_file_with_a_wrong_byte_is_refused(reading, at):
    packed = bytearray(gzip.compress("".join(f"g{i},{i},1\n" for i in range(500)).encode()))
    packed[at] ^= 0xFF
    with pytest.raises(InputError, match="cannot be unpacked"):
        reading(bytes(packed))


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


@pytest.mark.parametrize("top", [["Factor1,wt,ko", "Factor2,male,female"], ["Group,wt,ko", "Tissue,gut,gut"]])
def test_rows_that_describe_arrays_may_be_numbered_or_say_the_same_of_all(reading, top):
    dataset = reading("\n".join(["gene,a,b", *top, "TP53,1.5,2", "MYC,2.5,3"])).dataset
    assert [",".join([name, *cells]) for name, cells in dataset.arrays.annotations.items()] == top


@pytest.mark.parametrize("corner", ["Probe Set", "U133A"])
def test_a_second_row_of_headings_over_values_and_calls_is_no_gene(reading, corner):
    text = f"Scan,a,a call,b,b call\n{corner},Signal,Detection,Signal,Detection\np1,10,P,4,A\np2,7,A,91,P\n"
    dataset = reading(text).dataset
    assert (dataset.genes.ids, dataset.calls.tolist()) == (["p1", "p2"], [[True, False], [False, True]])


@pytest.mark.parametrize("row", ["GC,low,low", "ID,n.d.,n.d.", ",Undetermined,No Ct", "ACTB,n.d.,failed"])
def test_a_first_row_that_only_lacks_its_values_does_not_describe_the_arrays(reading, row):
    text = f"gene,a,b\n{row}\nTP53,1.5,2\nMYC,2.5,3\n"
    with pytest.raises(ReadError, match=r"line 2, column 2 .* is not a number"):
        reading(text)
    assert reading(text, missing=row.split(",")[1:]).dataset.arrays.annotations == {}


def test_a_count_file_with_a_gap_among_its_first_genes_is_still_a_sample(reading):
    counts = {"a.counts": "g1\t5\ng2\t7\n", "b.counts": "g1\tNA\ng2\t8\n", "c.counts": "g1\t6\ng2\t9\n"}
    assert_array_equal(reading(zipped(counts)).dataset.values, [[5, np.nan, 6], [7, 8, 9]])


@pytest.mark.parametrize("name", ["GC", "MW", "pos", "ID", "patient1_FC"])
def test_a_sample_that_is_named_like_a_property_is_known_by_its_values(reading, name):
    sample = RNG.poisson(LEVELS * 2 ** RNG.normal(0, 0.3, ROWS))
    assert reading(table({name: sample} | COUNTS)).dataset.arrays.ids == [name, *COUNTS]
    assert reading(table({name: RNG.permutation(sample)} | COUNTS)).dataset.arrays.ids == [*COUNTS]


def test_among_log_ratios_initials_are_a_sample_but_a_fold_change_and_gc_content_are_not(reading):
    ratios = {name: RNG.normal(0, 1, ROWS).round(2) for name in ("AB", "MW", "JK", "FC")}
    dataset = reading(table(ratios | {"GC": RNG.normal(0.45, 0.07, ROWS).round(2)})).dataset
    assert dataset.arrays.ids == ["AB", "MW", "JK"]


@pytest.mark.parametrize("pattern", ["{} SE", "{}.Detection", "log2_{}"])
def test_a_further_measure_beside_each_sample_is_no_sample(reading, pattern):
    beside = {pattern.format(name): RNG.random(ROWS).round(3) for name in COUNTS}
    assert reading(table(COUNTS | beside)).dataset.arrays.ids == [*COUNTS]


def test_samples_on_a_diet_called_sd_are_no_error_bars(reading):
    assert len(reading(table(COUNTS | named("{} SD"))).dataset.arrays) == 8


@pytest.mark.parametrize("heading", ["Length (aa)", "Size (nt)", "totalExonLength", "Copies", "rowSums"])
def test_further_properties_of_genes_are_known_by_their_headings(reading, heading):
    tissues = dict(zip(["liver", "lung", "gut", "skin"], COUNTS.values(), strict=True))
    assert reading(table({heading: RNG.integers(1, 900, ROWS)} | tissues)).dataset.arrays.ids == [*tissues]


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


def test_tcgas_second_row_of_headings_tells_the_measures_apart(reading):
    lines = ["Hybridization REF,A,A,B,B", "miRNA_ID" + ",read_count,reads_per_million_miRNA_mapped" * 2]
    dataset = reading("\n".join([*lines, "let-7a,10,1.5,30,2.5", "let-7b,20,3.5,40,4.5"])).dataset
    assert dataset.values.tolist() == [[10, 30], [20, 40]]


def test_a_geo_record_without_a_table_says_where_the_counts_are(reading):
    with pytest.raises(InputError, match=r"GEO record without a table.*Supplementary file"):
        reading("^SERIES = GSE1\n!Series_title = Heat\n^SAMPLE = GSM1\n!Sample_title = Hot\n")


def counted(header, sample):
    return f"{header}\t{sample}.bam\n" + "".join(
        f"g{n}\tS{n}\t{900 + n}\t{ord(sample) + n}\n" for n in range(9)
    )


@pytest.mark.parametrize("sheet", [{}, {"design.csv": "sample,diet\na,fed\nb,starved\n"}])
def test_files_whose_last_heading_names_their_sample_are_one_matrix(reading, sheet):
    files = {f"{sample}.featureCounts.txt": counted("Geneid\tgene_name\tLength", sample) for sample in "ab"}
    dataset = reading(zipped(files | sheet)).dataset
    assert (dataset.arrays.ids, dataset.values[0].tolist()) == (["a", "b"], [97, 98])
    assert dataset.arrays.annotations == ({"diet": ["fed", "starved"]} if sheet else {})


def test_headerless_files_with_the_same_genes_ask_which_column_holds_the_values(reading):
    files = zipped({f"GSM{n}.txt": f"p1\t{n}.5\tP\t0.01\np2\t{n}\tA\t0.4\n" for n in (1, 2, 3)})
    with pytest.raises(ReadError, match="If each file is one sample"):
        reading(files)
    assert reading(files, array_columns=["@2"]).dataset.values.tolist() == [[1.5, 2.5, 3.5], [1, 2, 3]]


@pytest.mark.parametrize("pattern", ["{}.counts", "{}_quant/counts.txt", "{}/htseq/counts.txt"])
def test_a_sample_keeps_its_whole_name_wherever_that_stands_in_its_path(tmp_path, pattern):
    paths = [tmp_path / pattern.format(name) for name in ("knockout", "washout")]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("g1\t5\ng2\t7\n")
    assert read(paths).arrays.ids == ["knockout", "washout"]


def test_a_table_of_descriptions_is_not_the_matrix_for_being_the_larger_file(reading):
    about = "".join(
        f"{gene},{'a long story ' * 9},{n + 900}\n" for n, gene in enumerate(["ACTB", "TP53", "MYC"])
    )
    files = {"genes.csv": "gene,about,exons\n" + about, "values.csv": "gene,a,b,c,d\n" + GENES}
    dataset = reading(zipped(files)).dataset
    assert (dataset.shape, [*dataset.genes.annotations]) == ((3, 4), ["about", "exons"])


@pytest.mark.parametrize(
    "sheet", ["fed,GSM1\nfed,GSM2\nstarved,GSM30\n", "id,diet\nGSM1,fed\nGSM2,fed\nGSM30,starved\n"]
)
def test_geos_files_match_their_accessions_in_any_column_of_a_sheet(reading, sheet):
    matrix = "gene,GSM1_a.CEL.gz,GSM2_b.CEL.gz,GSM3_c.CEL.gz,GSM30_d.CEL.gz\n" + GENES
    described = reading(zipped({"m.csv": matrix, "s.csv": sheet})).dataset.arrays.annotations
    assert [*described.values()] == [["fed", "fed", "", "starved"]]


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


def measured(corner, measures):
    """Two samples, whose nth measure is n.1 and n.2 in the first row."""
    cells = [(sample, name, f"{n}.{sample}") for sample in (1, 2) for n, name in enumerate(measures)]
    samples, names, values = ("\t".join(map(str, row)) for row in zip(*cells, strict=True))
    upper = re.sub(r"\d", r"slide\g<0>", samples)
    return f"{corner and 'Scan REF'}\t{upper}\n{corner or 'Gene'}\t{names}\nACTB\t{values}\nMYC\t{values}\n"


@pytest.mark.parametrize(
    ("corner", "measures"),
    [
        ("", ["Log10(Intensity)", "Log10(ratio)", "P-value"]),
        ("", ["Cy3", "Ratio", "Cy5"]),
        ("Reporter REF", ["SMD:RAT2N_MEAN", "SMD:LOG_RAT2N_MEAN", "SMD:CORR", "SMD:LOG_RAT2N_MEDIAN"]),
        ("Reporter REF", ["FE:gProcessedSignal", "FE:LogRatio", "FE:PValueLogRatio", "FE:rProcessedSignal"]),
        ("Reporter REF", ["GenePix:F635 Median", "GenePix:Ratio of Medians (635/532)", "GenePix:Flags"]),
        ("Reporter REF", ["GEO:CH1_MEAN", "GEO:VALUE", "GEO:PRE_VALUE"]),
    ],
)
def test_of_a_two_colour_arrays_measures_the_ratio_is_taken(reading, corner, measures):
    assert reading(measured(corner, measures)).dataset.values[0].tolist() == [1.1, 1.2]


def test_ratios_beside_the_samples_that_they_compare_do_not_replace_them(reading):
    names = [f"{strain} {what}" for strain in ("wt", "ko") for what in ("0h", "2h", "log ratio")]
    assert set(names[:2]) < set(reading(table(dict.fromkeys(names, LEVELS))).dataset.arrays.ids)


def test_of_unknown_measures_in_mage_tab_the_user_chooses_one(reading):
    text = measured("Reporter REF", ["Lab:M", "Lab:Mnorm"])
    with pytest.raises(ReadError, match="measures “Lab:M”, “Lab:Mnorm”") as refusal:
        reading(text)
    assert len(refusal.value.report.columns) == 5
    assert reading(text, array_columns=["Lab:Mnorm"]).dataset.values[0].tolist() == [1.1, 1.2]


def sample_file(number, *names):
    cells = {"symbol": "ABC", "length": 900, "tpm": 0.5}
    row = "\t".join(str(cells.get(name, number)) for name in names)
    return "\t".join(["gene", *names]) + "\n" + "".join(f"g{n}\t{row}\n" for n in range(9))


@pytest.mark.parametrize("options", [{}, {"array_columns": ["@3"]}])
@pytest.mark.parametrize(
    "odd", [["count", "length"], ["symbol", "length", "count"], ["length", "tpm", "count"]]
)
def test_a_sample_whose_columns_stand_otherwise_is_read_by_heading(reading, odd, options):
    files = {"a.txt": sample_file(1, "length", "count"), "b.txt": sample_file(2, *odd)}
    assert reading(zipped(files), **options).dataset.values[0].tolist() == [1, 2]


def test_files_that_name_their_samples_may_differ_in_columns_unless_one_is_chosen_by_position(reading):
    files = {f"{n}.txt": sample_file(n, *["length"] * (n == 2), f"s{n}.bam") for n in (1, 2)}
    assert reading(zipped(files)).dataset.values[0].tolist() == [1, 2]
    with pytest.raises(InputError, match=r"2\.txt .* is not of a kind with 1\.txt"):
        reading(zipped(files), array_columns=["@2"])


def test_a_sample_may_have_another_separator_and_its_ids_last(reading):
    turned = "b.bam,gene\n" + "".join(f"7,g{n}\n" for n in range(9))
    files = {"a.txt": sample_file(1, "a.bam"), "b.txt": turned}
    assert reading(zipped(files)).dataset.values.tolist() == [[1, 7]] * 9


def test_a_sample_of_another_layout_among_a_programs_files_is_no_sheet(reading):
    files = {f"{n}.txt": sample_file(n, "count").partition("\n")[2] for n in (1, 2)}
    with pytest.raises(InputError, match=r"3\.txt .* is not of a kind"):
        reading(zipped(files | {"3.txt": sample_file(3, "count")}))
    assert reading(zipped(files | {"genes.txt": sample_file(3, "length")})).dataset.shape == (9, 2)


@pytest.mark.parametrize(
    "other",
    [
        "a\t0\nb\t0\nc\t5\nd\t5\n",
        "gene,a,b,c,d\ndiet,fed,fed,no,no\ntime,0,0,5,5\nage,3,4,3,4\n",
        "gene,entrez,start,end,symbol\n" + "".join(f"g{n},{n},5,9,S{n}\n" for n in range(200)),
    ],
    ids=["times without a header", "a column for each sample", "a genome's positions"],
)
def test_a_sheet_of_numbers_beside_a_matrix_describes_it(reading, other):
    matrix = "gene,a,b,c,d\n" + "".join(f"g{n},1.5,2,3,{n}\n" for n in range(9))
    read = reading(zipped({"m.csv": matrix, "other.txt": other}))
    assert read.dataset.shape == (9, 4)
    assert "other.txt describes" in read.report.notes[0]


def test_a_soft_file_of_several_samples_is_not_read_as_its_first(reading):
    sample = "^SAMPLE = GSM1\n!sample_table_begin\nID_REF\tVALUE\np1\t1.5\np2\t2.5\n!sample_table_end\n"
    assert reading(sample).dataset.shape == (2, 1)
    with pytest.raises(InputError, match="several samples"):
        reading(sample * 2)


@pytest.mark.parametrize("whole", [1, 100])
def test_shares_of_a_whole_are_not_taken_for_logs(reading, whole):
    shares = {name: (whole * counts / counts.sum()).round(6) for name, counts in COUNTS.items()}
    assert reading(table(shares)).dataset.scale.value == "ratio"

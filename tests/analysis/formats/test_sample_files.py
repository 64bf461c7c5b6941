"""Uploads of a file for each sample, and of a matrix with the tables that describe it."""

import io
import tarfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis.errors import InputError
from analysis.formats import read
from analysis.formats.report import ReadError
from tests.analysis.formats.test_formats import zipped
from tests.analysis.formats.test_layouts import GENES


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("{}/abundance.tsv", "target_id\tlength\teff_length\test_counts\ttpm\ng\t900\t750.5\t{}\t3.5\n"),
        ("{}.genes.results", "gene_id\tlength\teffective_length\texpected_count\tTPM\ng\t9\t7\t{}\t3.5\n"),
        ("{}/t_data.ctab", "t_id\tt_name\tcov\tFPKM\n7\tg\t3.5\t{}\n"),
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
    assert dataset.genes.ids == ["g"]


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


def test_a_count_file_with_a_gap_among_its_first_genes_is_still_a_sample(reading):
    counts = {"a.counts": "g1\t5\ng2\t7\n", "b.counts": "g1\tNA\ng2\t8\n", "c.counts": "g1\t6\ng2\t9\n"}
    assert_array_equal(reading(zipped(counts)).dataset.values, [[5, np.nan, 6], [7, 8, 9]])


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


def test_samples_stand_in_the_order_of_their_numbers(reading):
    names = ["0.25h", "0.5h", "2h", "10h"]
    assert (
        reading(zipped({f"{name}.txt": "g1\t5\ng2\t7\n" for name in names[::-1]})).dataset.arrays.ids == names
    )


@pytest.mark.parametrize("form", ["{}", "^SAMPLE = GSM1\n!sample_table_begin\n{}!sample_table_end\n"])
def test_sage_libraries_give_their_counts_and_0_for_a_tag_that_they_did_not_see(reading, form):
    tags = {"GSM1.txt": "AAAC\t3\t750000\nAAAG\t1\t250000\n", "GSM2.txt": "AAAG\t5\t1000000\n"}
    dataset = reading(zipped({n: form.format("TAG\tCOUNT\tTPM\n" + t) for n, t in tags.items()})).dataset
    assert (dataset.arrays.ids, dataset.values.tolist()) == (["GSM1", "GSM2"], [[3, 0], [1, 5]])
    assert dataset.scale.value == "count"


def test_a_geo_sample_without_a_value_column_gives_its_best_measure(reading):
    text = "^SAMPLE = GSM1\n!sample_table_begin\nID_REF\tTPM\tCOUNT\np1\t1.5\t3\n!sample_table_end\n"
    assert reading(text).dataset.values.tolist() == [[3]]


def test_a_matrix_of_tags_with_their_count_keeps_its_libraries(reading):
    text = "TAG\tCOUNT\tliver\tlung\nAAAC\t3\t1\t2\nAAAG\t9\t4\t5\n"
    assert reading(text).dataset.arrays.ids[-2:] == ["liver", "lung"]


def test_a_sage_library_may_describe_its_tags(reading):
    result = reading("TAG\tCOUNT\tRemark\nAAAC\t3\tlinker\nAAAG\t9\tactin\n")
    assert result.report.format == "GEO SAGE counts"

"""Tables with a row for each gene and sample."""

import pytest


@pytest.mark.parametrize("slip", ["WT", "ｗｔ"])
def test_another_spelling_of_a_sample_is_that_sample(reading, slip):
    dataset = reading(f"gene,sample,value\na,{slip},1\nb,wt,2\nc,wt,3\na,ko,4\nb,ko,5\nc,ko,6\n").dataset
    assert (dataset.arrays.ids, dataset.values.tolist()) == (["wt", "ko"], [[1, 4], [2, 5], [3, 6]])


def test_samples_that_only_letter_case_tells_apart_stay_apart(reading):
    dataset = reading("gene,sample,value\na,Aa,1\nb,Aa,2\na,aa,3\nb,aa,4\n").dataset
    assert (dataset.arrays.ids, dataset.values.tolist()) == (["Aa", "aa"], [[1, 3], [2, 4]])


@pytest.mark.parametrize("header", ["Var1,Var2,value", "gene,name,value", "Assay,SampleID,NPX"])
def test_long_tables_of_reshape2_tidyr_and_olink_are_laid_out(reading, header):
    dataset = reading(f"{header}\ng,s,1.5\ng,t,2.5\nh,s,3.5\nh,t,4.5\n").dataset
    assert (dataset.arrays.ids, dataset.values.tolist()) == (["s", "t"], [[1.5, 2.5], [3.5, 4.5]])


ROWS = "g,s,0,0.2,{}1.5\ng,t,30,0.2,{}2.5\nh,s,0,0.4,{}3.5\nh,t,30,0.4,{}4.5\n"


@pytest.mark.parametrize(("names", "more"), [("level", [""] * 4), ("Tm,CT", ["81,", "82,", "80,", "83,"])])
def test_other_numbers_of_a_long_table_describe_its_samples_and_genes(reading, names, more):
    result = reading(f"gene,sample,time,threshold,{names}\n" + ROWS.format(*more))
    assert result.dataset.values.tolist() == [[1.5, 2.5], [3.5, 4.5]]
    assert result.dataset.arrays.annotations == {"time": ["0", "30"]}
    assert result.dataset.genes.annotations == {"threshold": ["0.2", "0.4"]}
    assert len(result.report.indexes("array")) == 1


@pytest.mark.parametrize("names", [["left", "right"], ["Ct", "Ct.1"], ["Ct", "CT"]])
def test_replicates_side_by_side_are_not_dropped_to_make_a_long_table(reading, names):
    text = f"gene,tissue,{','.join(names)}\ng,s,1,2\ng,t,3,4\nh,s,5,6\nh,t,7,8\n"
    assert reading(text).dataset.arrays.ids == names


def test_the_names_of_repeated_genes_are_no_samples(reading):
    assert reading("gene,name,liver\ng,actin,1\ng,actin,2\nh,myosin,3\nh,myosin,4\n").dataset.shape == (4, 1)


def test_the_heading_of_a_long_tables_values_names_their_scale(reading):
    text = "gene,tissue,TPM\ng,s,150.5\ng,t,25.5\nh,s,35.5\nh,t,450.5\n"
    assert reading(text).dataset.scale.value == "tpm"


@pytest.mark.parametrize(
    ("names", "second"),
    [(["Signal", "Control"], [5, 6, 7, 8]), (["t30", "t0"], [0] * 4), (["wt", "ko"], ["NA"] * 4)],
)
def test_samples_beside_a_tissue_are_not_dropped_to_make_a_long_table(reading, names, second):
    text = f"gene,tissue,{','.join(names)}\n" + "g,s,1,{}\ng,t,2,{}\nh,s,3,{}\nh,t,4,{}\n".format(*second)
    assert reading(text).dataset.arrays.ids == names


@pytest.mark.parametrize("header", ["gene,tissue,TPM,nTPM", "gene,sample,value,count"])
def test_of_a_long_tables_measures_the_plainest_is_laid_out(reading, header):
    dataset = reading(f"{header}\ng,s,1,5\ng,t,2,6\nh,s,3,7\nh,t,4,8\n").dataset
    assert dataset.values.tolist() == [[1, 2], [3, 4]]


def test_coverage_is_not_taken_for_a_long_tables_value(reading):
    text = "gene,sample,methylation,coverage\ng,s,0.1,5\ng,t,0.2,6\nh,s,0.3,7\nh,t,0.4,8\n"
    assert "methylation" in reading(text).dataset.arrays.ids


def test_a_column_of_genes_goes_before_one_of_assays(reading):
    text = "Sample,Assay,Gene,Cq\ns,SYBR,g,1.5\nt,SYBR,g,2.5\ns,SYBR,h,3.5\nt,SYBR,h,4.5\n"
    assert reading(text).dataset.genes.ids == ["g", "h"]


def test_the_names_of_a_few_genes_isoforms_are_no_samples(reading):
    assert reading("gene,name,liver\ng,g-1,1\ng,g-2,2\nh,h-1,3\nh,h-2,4\n").dataset.shape == (4, 1)

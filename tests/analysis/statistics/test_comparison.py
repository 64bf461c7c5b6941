from dataclasses import replace

import numpy as np
import pytest

from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.methods import METHODS
from analysis.scale import Scale
from analysis.selection import Recipe, proposed_recipe
from analysis.selection.apply import apply_recipe
from analysis.statistics.balance import imbalances
from analysis.statistics.comparison import compare
from analysis.statistics.groups import design_of
from analysis.statistics.options import CompareParams
from analysis.statistics.recipe import recipe_for_tests
from analysis.statistics.timecourse import fit_courses
from tests.analysis.statistics.experiments import counts, log_values, numbers, read_table, run, sheet
from tests.samples import dataset_of, random_values

ARRAYS = sheet(
    group="bbbbeeee",
    batch="xxxyxyyy",
    day="11112222",
    patient="12341234",
    time=[0, 1, 2, 3] * 2,
    gaps=["", *"1212121"],
    weight=[1.5, 2.1, 2.4, 3.3, 1.5, 2.2, 2.9, 3.1],
)
BY_GROUP = CompareParams(by="group", baseline="b", experiment="e")


def test_one_array_a_side_gives_fold_changes_and_differences_but_no_test():
    dataset = dataset_of([[100, 400], [-5, 80], [50, np.nan]], Scale.INTENSITY)
    findings = compare(dataset, CompareParams(baseline="a0", experiment="a1"))
    np.testing.assert_allclose(findings.columns["log2_fold_change"], [2, 2, np.nan])
    np.testing.assert_allclose(findings.columns["difference"], [300, 85, np.nan])
    assert np.isnan(findings.columns["p"]).all()
    assert findings.tested.tolist() == [True, True, False]


def test_the_difference_of_log_values_is_that_of_their_unlogged_means():
    dataset = dataset_of([[1, 3, 4, 5]], Scale.LOG_INTENSITY, calls=np.array([[0, 1, 1, 1]], bool))
    columns = compare(dataset, CompareParams(baseline=["a0", "a1"], experiment=["@3", "@4"])).columns
    assert [columns[name][0] for name in ("difference", "baseline_present", "experiment_present")] == [
        19,
        50,
        100,
    ]


def test_a_note_says_that_the_values_were_taken_to_be_logs():
    notes = compare(log_values(ARRAYS), BY_GROUP).notes
    assert notes == ["The values were taken to be logs already (log intensity)."]


@pytest.mark.parametrize(("constant", "warned"), [(200, False), (201, True)])
def test_a_note_warns_when_most_genes_are_constant(constant, warned):
    dataset = log_values(ARRAYS, genes=400)
    values = np.where(np.arange(400)[:, None] < constant, 0.0, dataset.values)
    notes = compare(replace(dataset, values=values), BY_GROUP).notes
    assert any("do not vary at all" in note for note in notes) == warned


def test_data_that_was_centered_before_upload_gives_the_same_test():
    dataset = log_values(ARRAYS)
    values = dataset.values - dataset.values.mean(axis=1, keepdims=True)
    centered = replace(dataset, values=values, centered=True, scale=Scale.INTENSITY)
    np.testing.assert_allclose(
        compare(centered, BY_GROUP).columns["p"], compare(dataset, BY_GROUP).columns["p"]
    )


def test_values_name_groups_in_any_case_and_blanks_name_none():
    arrays = sheet(dose=["High", "high ", "0", "0", "NA", "low", ""])
    assert design_of(arrays, CompareParams(by="dose")).names == ["0", "High", "low"]
    assert design_of(arrays, CompareParams(by="DOSE", baseline="low")).names == ["low", "0", "High"]
    pooled = design_of(arrays, CompareParams(by="dose", baseline=0, experiment=["low", "high"]))
    assert (pooled.columns.tolist(), pooled.groups.tolist()) == ([2, 3, 0, 1, 5], [0, 0, 1, 1, 1])


def test_notes_name_the_arrays_without_a_group_and_the_spellings_that_were_pooled():
    assert design_of(sheet(dose=["High", "high", "0", "0", "#N/A"]), CompareParams(by="dose")).notes == [
        "Left out 1 array with no “dose”: “a4”.",
        "“High”, “high” were taken as one group.",
    ]


@pytest.mark.parametrize(
    ("labels", "baseline", "experiment", "columns"),
    [
        (["AA", "Aa", "aa", "AA"], "AA", "aa", [0, 3, 2]),
        (["0.0", "1.0", "1.5", "0.0"], "0", "1", [0, 3, 1]),
        (["0", "1", "1.5", "0"], "0.0", "1.00", [0, 3, 1]),
        (["1", "1.0", "1.10", "1.1"], "1", "1.1", [0, 3]),
        (["wt", "low", "high", "WT"], "wt", "low,high", [0, 3, 1, 2]),
    ],
)
def test_values_are_found_as_the_user_means_them(labels, baseline, experiment, columns):
    params = CompareParams(by="group", baseline=baseline, experiment=experiment)
    assert design_of(sheet(group=labels), params).columns.tolist() == columns


def test_notes_tell_of_an_array_without_its_pair_and_of_numbers_taken_as_categories():
    arrays = sheet(group="be" * 11 + "b", age=[20 + at // 2 for at in range(23)])
    alone = "Alone in their “age”, these arrays add nothing to the test: “a22”."
    assert design_of(arrays, CompareParams(by="group", pair="age")).notes == [alone]
    assert design_of(arrays, CompareParams(by="group", batch="age")).notes == [
        "“age” was adjusted for as 12 categories, not as a measurement.",
        alone,
    ]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"by": "group", "batch": "day"}, "cannot be told apart from “day”"),
        ({"by": "group", "pair": "group"}, "cannot be told apart"),
        ({"by": "group", "batch": "gaps"}, "not given for “a0”"),
        ({"by": "group", "batch": "weight"}, "“weight”: adjusting for it would leave no replicates"),
        ({"by": "group", "subset": "day"}, "No value of “day”"),
        ({"by": "group", "baseline": "b", "experiment": "c"}, "There are: “b”, “e”"),
        ({"by": "group", "baseline": "b", "experiment": "b"}, "Two different groups"),
        ({"by": "sex"}, "no annotation “sex”"),
        ({"baseline": ["a0", "a1"], "experiment": "a1"}, "in two: “a1”"),
        ({}, "choose a baseline"),
    ],
)
def test_a_design_that_cannot_work_is_refused_before_the_run(options, complaint):
    with pytest.raises(InputError, match=complaint):
        METHODS["compare"].check(log_values(ARRAYS), CompareParams.parse(options))


def test_an_unbalanced_column_comes_with_the_offers_that_can_work():
    arrays = sheet(
        group="b" * 12 + "e" * 12,
        lineage="T" * 9 + "B" * 15,
        day="1" * 12 + "2" * 12,
        sex="FM" * 12,
        age=range(24),
        name=[f"n{j}" for j in range(24)],
    )
    found = {each.column: each for each in imbalances(arrays, design_of(arrays, BY_GROUP), BY_GROUP)}
    assert list(found) == ["lineage", "age", "day"]
    assert (found["lineage"].adjust, found["lineage"].subset_sizes) == ({"batch": ("lineage",)}, [3, 12])
    assert (found["day"].adjust, found["day"].subset) == (None, None)
    for offer in (found["lineage"].adjust, found["lineage"].subset):
        mended = BY_GROUP.model_copy(update=offer)
        assert "lineage" not in [
            each.column for each in imbalances(arrays, design_of(arrays, mended), mended)
        ]


def test_counts_give_one_answer_with_or_without_the_proposed_recipe(tmp_path):
    dataset = counts(ARRAYS, changed=range(4, 8))
    dataset.values[0] = [0, 0, 0, 0, 90, 80, 70, 99]
    dataset = replace(dataset, genes=Axis.of(dataset.genes.ids, annotations={"p": ["=1"] * 600}))
    run("compare", dataset, tmp_path / "bare", by="group")
    record = run("compare", dataset, tmp_path / "full", proposed_recipe(dataset).to_json(), by="group")
    rows = read_table(tmp_path / "full" / "genes.tsv")
    assert rows == read_table(tmp_path / "bare" / "genes.tsv")
    assert list(rows[0])[:5] == ["gene", "log2_fold_change", "t", "p", "q"]
    assert rows[0]["p (annotation)"] == "'=1"
    assert [row["gene"] for row in rows] == list(dataset.genes.ids)
    assert numbers(rows, "q")[0] < 0.05
    assert 0 < np.isnan(numbers(rows, "p")).sum() < 300
    assert record.recipe == []
    assert "top, center" in record.notes[0]


def test_a_list_of_changed_genes_is_not_normalised_away(tmp_path):
    dataset = counts(ARRAYS, changed=range(4, 8))
    run("compare", dataset, tmp_path / "r", inputs={"gene_list": dataset.genes.ids[:30]}, by="group")
    assert np.nanmedian(numbers(read_table(tmp_path / "r" / "genes.tsv"), "log2_fold_change")) > 1.3


@pytest.mark.parametrize(
    "recipe",
    [
        [],
        ["top:n=100", "center"],
        ["spread:above=1.3", "standardize"],
        ["remove-batch:by=batch,keep=group"],
        ["zero-time:time=time,by=group"],
        ["impute", "quantile"],
        ["deviation:d=2,count=2"],
        ["rank:percentile=90,count=3"],
        ["level:above=1.5,count=3,absolute=true"],
    ],
    ids=str,
)
@pytest.mark.parametrize("method", ["compare", "timecourse"])
def test_null_data_gives_no_discoveries_whatever_the_recipe(method, recipe):
    nulls = (dataset_of(random_values(1000, 8, missing=0.02, seed=seed), arrays=ARRAYS) for seed in range(40))
    assert chance_findings(method, nulls, recipe) <= 5  # at q < 0.05, 2 of 40 are expected


@pytest.mark.parametrize("recipe", [[], ["log2:offset=1"], ["expressed", "log-cpm", "top:n=50"]], ids=str)
def test_null_counts_give_no_discoveries_though_one_group_is_deeper(recipe):
    nulls = (counts(ARRAYS, depths=np.repeat([1, 3], 4), seed=seed) for seed in range(20))
    assert chance_findings("compare", nulls, recipe, Scale.COUNT) <= 3


def chance_findings(method, datasets, steps, scale=None):
    """How many of the datasets give any gene at q < 0.05."""
    recipe, params = recipe_for_tests(Recipe.from_json(steps), scale)[0], METHODS[method].params(by="group")
    test = compare if method == "compare" else fit_courses
    return sum(
        (test(apply_recipe(each, recipe).dataset, params).columns["q"] < 0.05).any() for each in datasets
    )

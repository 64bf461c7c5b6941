import json

import numpy as np
import polars as pl
import pytest

import analysis
from analysis.clustering.axes import cluster_axes
from analysis.clustering.options import Clustering
from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.formats import read_files, write
from analysis.methods.heatmap_files import view_folder
from analysis.partitions.options import KMeans, Som
from analysis.store import load_heatmap
from tests.analysis.partitions.planted import planted, same_groups
from tests.analysis.running import run, table
from tests.samples import dataset_of, random_values

VALUES, GROUPS = planted(3, 8, missing=0.03)


def test_a_map_writes_each_genes_place_and_each_partitions_own_tree(tmp_path):
    dataset = dataset_of(VALUES)
    run("som", dataset, tmp_path / "out", grid="3 × 2", steps=5000, linkage="complete")
    genes = table(tmp_path / "out/partitions.tsv")
    assert (
        genes.columns[:4] == ["gene", "partition", "x", "y"] and genes["gene"].to_list() == dataset.genes.ids
    )
    assert (genes["partition"] == 3 * genes["y"] + genes["x"]).all()
    number = genes["partition"].mode().min()
    ours = read_files(list((tmp_path / "out").glob(f"x_partition{number}.*"))).heatmap
    members = dataset.take_genes(np.flatnonzero(genes["partition"] == number))
    alone, _ = cluster_axes(
        members, Clustering(arrays="none", linkage="complete", min_overlap=5), lambda *_: None
    )
    assert [ours.dataset.genes.ids[row] for row in ours.gene_order] == members.genes.take(
        alone.gene_order
    ).ids


def test_the_view_holds_the_partitions_as_runs_of_the_whole_heatmap(tmp_path):
    run("kmeans", dataset_of(VALUES), tmp_path / "out", k=3, stability_runs=2)
    described = json.loads((tmp_path / "out/view/partitions.json").read_text())
    whole, genes = load_heatmap(tmp_path / "out/view").dataset, table(tmp_path / "out/partitions.tsv")
    assert described["axis"] == "genes" and same_groups(genes["partition"], GROUPS)
    for each in described["partitions"]:
        rows, own = (
            whole.take_genes(np.array(each["positions"])),
            load_heatmap(view_folder(tmp_path / "out", each["part"])),
        )
        assert set(rows.genes.ids) == set(genes.filter(partition=int(each["part"]))["gene"])
        assert rows.genes.ids == own.dataset.genes.take(own.gene_order).ids
        assert set(rows.genes.annotations["Partition"]) == {f"P{each['part']}"} and each["stability"] == 1
        np.testing.assert_allclose(each["mean"], np.nanmean(rows.values, axis=0), rtol=1e-3)
        np.testing.assert_allclose(each["sd"], np.nanstd(rows.values, axis=0, ddof=1), rtol=1e-3)


@pytest.mark.parametrize(("axis", "groups"), [("genes", "x_K_G3.kgg"), ("arrays", "x_K_A3.kag")])
def test_kmeans_writes_groups_that_open_with_its_cdt(tmp_path, axis, groups):
    dataset = dataset_of(VALUES if axis == "genes" else np.ascontiguousarray(VALUES.T))
    notes = run("kmeans", dataset, tmp_path / "out", axis=axis).notes
    assert notes[0] == "The gap statistic chose 3 partitions."
    assert table(tmp_path / "out/gap.tsv")["gap"].arg_max() >= 2
    path = tmp_path / "out" / groups
    listed, opened = table(path), getattr(read_files([path.with_suffix(".cdt"), path]).dataset, axis)
    assert (
        listed.columns[1] == "GROUP" and listed["GROUP"].is_sorted() and listed[:, 0].to_list() == opened.ids
    )
    assert same_groups(listed["GROUP"], GROUPS[[int(name[1:]) for name in opened.ids]])


def test_empty_partitions_are_listed_and_have_no_files(tmp_path):
    notes = run("som", dataset_of(random_values(4, 5)), tmp_path / "out", grid="3x3", steps=500).notes
    summary = table(tmp_path / "out/summary.tsv")
    assert len(summary) == 9 and summary["genes"].sum() == 4
    assert len(list((tmp_path / "out").glob("*.cdt"))) == (summary["genes"] > 0).sum()
    assert notes == [f"Empty partitions: {(summary['genes'] == 0).sum()} of 9."]


def test_centroids_are_typed_or_named(tmp_path):
    points = dataset_of([[5, 3], [-1, 1], [1, -2], [-3, -2]])
    for name, centroids in (
        ("typed", ["2, 2", "(−1, −2)"]),
        ("lists", [[2, 2], [-1, -2]]),
        ("named", ["G0", "g3"]),
    ):
        run("kmeans", points, tmp_path / name, metric="euclidean", centroids=centroids)
        assert table(tmp_path / name / "centres.tsv").rows() == [(0, 5, 3), (1, -1, -1)]
    with pytest.raises(InputError, match="Centroid 2, 'g9', is not among the genes"):
        run("kmeans", points, tmp_path / "unknown", metric="euclidean", centroids=["g0", "g9"])


@pytest.mark.parametrize("method", ["kmeans", "som"])
@pytest.mark.parametrize("axis", ["genes", "arrays"])
@pytest.mark.parametrize("metric", ["spearman", "euclidean"])
def test_empty_flat_and_repeated_rows_are_placed_and_counted(tmp_path, method, axis, metric):
    values = random_values(12, 6)
    values[0], values[1], values[2, 1:], values[:, 5] = np.nan, 2, np.nan, np.nan
    dataset = dataset_of(values, genes=Axis.of(["=x", "", *"aabbccddee"]))
    size = {"k": 2} if method == "kmeans" else {"steps": 200}
    notes = run(method, dataset, tmp_path / "out", axis=axis, metric=metric, **size).notes
    placed = pl.read_csv(tmp_path / "out/partitions.tsv", separator="\t")
    assert placed["partition"].count() == len(getattr(dataset, axis))
    assert any("shape no centre" in note for note in notes)


def test_a_result_can_be_partitioned_again(tmp_path):
    run("kmeans", dataset_of(VALUES), tmp_path / "first", k=3)
    write(analysis.read(tmp_path / "first/x_K_G3.cdt"), tmp_path / "again.tsv")
    run("kmeans", analysis.read(tmp_path / "again.tsv"), tmp_path / "second", k=2)
    assert {"Partition", "New partition"} <= set(
        load_heatmap(tmp_path / "second/view").dataset.genes.annotations
    )


@pytest.mark.parametrize(
    ("declared", "given", "complaint"),
    [
        (KMeans, {"k": 0}, "k: should be from 1 to 400, or auto"),
        (KMeans, {"k": "many"}, "k: should be from 1 to 400, or auto"),
        (KMeans, {"k": 3, "centroids": ["1,2"]}, "k is 3, but there are 1 centroids"),
        (KMeans, {"metric": "kendall"}, "metric: should be 'pearson'"),
        (Som, {"grid": "6"}, "grid: should be a width and a height"),
        (Som, {"grid": "100x100"}, "grid: should have from 1 to 400 nodes"),
    ],
)
def test_bad_options_are_refused_by_name(declared, given, complaint):
    with pytest.raises(InputError, match=complaint):
        declared.parse(given)


def test_a_correlation_over_two_arrays_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"genes cannot be partitioned.*Use Euclidean distance"):
        run("kmeans", dataset_of(random_values(9, 2)), tmp_path / "out", k=2)


def test_a_randomized_seed_is_recorded_and_repeats_the_run(tmp_path):
    dataset, options = dataset_of(random_values(80, 6)), {"grid": "3x3", "steps": 500}
    seed = run("som", dataset, tmp_path / "drawn", randomize_seed=True, **options).seed
    run("som", dataset, tmp_path / "again", seed=seed, **options)
    run("som", dataset, tmp_path / "usual", **options)
    drawn, again, usual = (
        (tmp_path / name / "centres.tsv").read_bytes() for name in ("drawn", "again", "usual")
    )
    assert drawn == again != usual

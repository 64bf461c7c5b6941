import shutil

import numpy as np
import pytest

from portal.datasets.sheets import add_array_column
from portal.genelists.models import GeneList
from portal.patterns.stored import stored
from tests.analysis.running import table
from tests.portal.fixtures import make_dataset
from tests.portal.fixtures import table as table_of
from tests.portal.patterns.results import finished


def search(client, job, suffix="", **asked):
    return client.post(f"/api/jobs/{job.id}/correlated{suffix}", asked, content_type="application/json")


def test_a_maps_partitions_are_those_of_its_table_and_each_opens_in_the_viewer(as_owner, dataset):
    job = finished(dataset, "som", grid="2x2", steps=500)
    genes = table(job.folder / "partitions.tsv")
    for each in as_owner.get(f"/api/jobs/{job.id}/partitions").json()["partitions"]:
        assert sorted(each["ids"]) == sorted(genes.filter(x=each["x"], y=each["y"])["gene"])
        assert as_owner.get(job.get_absolute_url(), {"part": each["part"]}).status_code == 200


def test_a_partition_is_saved_with_its_origin_and_background(as_owner, dataset):
    job = finished(dataset, "som", grid="2x1", steps=500)
    response, saved = as_owner.post(f"/results/{job.id}/partitions/1/save"), GeneList.objects.get()
    assert response.url == saved.get_absolute_url()
    assert sorted(saved.ids) == sorted(table(job.folder / "partitions.tsv").filter(partition=1)["gene"])
    assert saved.origin.startswith("Partition 1 at (1, 0) of a 2 × 1 map") and len(saved.background) == 30


def test_what_is_no_partition_of_genes_is_not_found(as_owner, dataset, result):
    genes, arrays = (finished(dataset, "kmeans", k=2, axis=axis) for axis in ("genes", "arrays"))
    for job, number in ((genes, 2), (arrays, 0), (result, 0)):
        assert as_owner.post(f"/results/{job.id}/partitions/{number}/save").status_code == 404


def test_a_search_in_any_result_answers_as_the_method_does(as_owner, dataset, result):
    asked = {"gene": "GENE 4", "threshold": 0.3, "direction": "both"}
    answer, job = search(as_owner, result, **asked).json(), finished(dataset, "correlate", **asked)
    assert (answer["gene"], answer["name"], answer["row"]) == ("g4", "gene 4", 4)
    values, best = dataset.revision.load().values, answer["genes"][0]
    assert best["r"] == pytest.approx(np.corrcoef(values[4], values[best["row"]])[0, 1])
    assert [found["gene"] for found in answer["genes"]] == table(job.folder / "correlated.tsv")[
        "gene"
    ].to_list()
    assert search(as_owner, result, ".tsv", **asked).content == (job.folder / "correlated.tsv").read_bytes()
    assert search(as_owner, result, **asked | {"gene": None, "row": 4}).json() == answer


@pytest.mark.parametrize(
    ("asked", "complaint"),
    [
        ({"row": 30}, "from 0 to 29"),
        ({"row": -1}, "from 0 to 29"),
        ({"gene": "g1", "metric": "euclidean"}, "metric"),
        ({"gene": "g1", "min_overlap": 7}, "from 1 to the 6 arrays"),
        ({"gene": "g1", "limt": 3}, "limt"),
        ({"profile": [1, 2]}, "has 2 values, but there are 6 arrays"),
    ],
)
def test_a_bad_search_is_refused_with_its_cause(as_owner, result, asked, complaint):
    response = search(as_owner, result, **asked)
    assert response.status_code == 422 and complaint in response.json()["detail"]


def test_a_result_without_a_heatmap_cannot_be_searched(as_owner, dataset):
    job = finished(dataset, "pca")
    shutil.rmtree(job.folder / "view")  # as a method on a gene list leaves it: with no matrix
    assert search(as_owner, job, gene="g1").status_code == 404
    assert as_owner.get(f"/results/{job.id}/correlated").status_code == 404


def test_a_numeric_id_may_be_sent_as_a_number(owner, as_owner):
    job = finished(make_dataset(owner, table_of(30, 6).replace(b"\ng7\t", b"\n7157\t")), "correlate")
    assert search(as_owner, job, gene=7157).json()["row"] == 7


def test_components_are_first_coloured_by_the_fullest_grouping(dataset):
    add_array_column(dataset, "Dose", dict(enumerate("aabb")))
    add_array_column(dataset, "Batch", dict(enumerate("xyxyxy")))
    assert stored(finished(dataset, "pca"), "components")["colour_by"] == "Batch"

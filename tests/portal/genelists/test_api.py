import numpy as np
import pytest

import analysis
from portal.jobs.models import Job
from portal.viewer.heatmaps import tiles_of
from tests.portal.fixtures import make_dataset, make_result, run_jobs, table


@pytest.fixture
def post(as_owner):
    return lambda path="", **body: as_owner.post(
        f"/api/gene-lists{path}", body, content_type="application/json"
    )


@pytest.fixture
def centered(dataset):
    """Its values depend on which genes were there when the arrays were centered."""
    return make_result(dataset, ["top:n=20", "center:arrays=mean"])


def test_a_list_keeps_its_ids_origin_and_background_when_its_result_is_gone(as_owner, post, centered):
    genes = list(tiles_of(centered).heatmap.dataset.genes.ids)
    saved = post(ids=[genes[4], "", genes[1], genes[4].upper()], result=centered.id, note="A branch").json()
    centered.delete()
    kept = as_owner.get(f"/api/gene-lists/{saved['id']}").json()
    assert (kept["ids"], kept["background"]) == ([genes[4], genes[1]], genes)
    assert kept["origin"] == "A branch, from “yeast”"
    assert as_owner.get(saved["page"]).status_code == 200


def test_a_list_is_downloaded_with_the_values_of_its_result(as_owner, post, centered, tmp_path):
    matrix = tiles_of(centered).heatmap.dataset
    saved = post(ids=[matrix.genes.ids[row].upper() for row in (9, 2, 5)], result=centered.id).json()
    (tmp_path / "list.tsv").write_bytes(as_owner.get(f"/api/gene-lists/{saved['id']}/values.tsv").content)
    np.testing.assert_allclose(
        analysis.read(tmp_path / "list.tsv").values, matrix.values[[9, 2, 5]], atol=1e-6
    )


def test_clustering_a_list_again_keeps_its_values(post, centered):
    matrix = tiles_of(centered).heatmap.dataset
    saved = post(ids=list(matrix.genes.ids[3:8]), result=centered.id).json()
    job = post(f"/{saved['id']}/cluster").json()
    run_jobs()
    again = tiles_of(Job.objects.get(pk=job["id"])).heatmap
    np.testing.assert_array_equal(again.dataset.values, matrix.values[3:8])
    assert again.gene_tree.leaf_count == 5


def test_a_list_whose_dataset_is_gone_cannot_be_clustered_again(post, dataset, result):
    saved = post(ids=["g1", "g2"], result=result.id).json()
    dataset.delete()
    assert "has been deleted" in post(f"/{saved['id']}/cluster").json()["detail"]


def test_a_union_of_lists_from_two_results_takes_its_values_from_their_dataset(
    as_owner, post, result, centered
):
    lists = [post(ids=[id], result=job.id).json()["id"] for id, job in (("g1", centered), ("g2", result))]
    union = post("/combine", operation="union", lists=lists).json()
    rows = as_owner.get(f"/api/gene-lists/{union['id']}/values.tsv").text.splitlines()[1:]
    assert [row.split("\t")[0] for row in rows] == ["g1", "g2"]


def test_an_empty_combination_is_not_saved(post):
    lists = [post(ids=[id]).json()["id"] for id in "ab"]
    detail = post("/combine", operation="intersection", lists=lists).json()["detail"]
    assert detail.startswith("No gene is in “a” and “b”")


@pytest.mark.parametrize(("ids", "complaint"), [([" "], "at least one"), (["a\0"], "not text")])
def test_ids_that_make_no_list_are_refused(post, ids, complaint):
    assert complaint in post(ids=ids).json()["detail"]


def test_a_list_goes_to_the_analyse_page_without_the_step_that_would_drop_its_genes(as_owner, post, owner):
    intensities = make_dataset(
        owner, b"id\ta\tb\tc\n" + b"".join(b"g%d\t7.5\t9.1\t12.2\n" % i for i in range(9))
    )
    assert {"step": "top", "n": 2000} in intensities.revision.reading.outcome["recipe"]
    page = as_owner.get(f"{post(ids=['g1']).json()['page']}analyse", {"dataset": intensities.id}, follow=True)
    assert [step.about["name"] for step in page.context["plan"].steps] == ["center"]


def test_the_same_selection_of_the_same_result_reuses_ones_own_list(as_owner, post, result, centered):
    def list_of(ids, source=result, reuse=True):
        return post(ids=ids, result=source.id, reuse=reuse).json()["id"]

    first = list_of(["g1", "g2"])
    assert list_of(["g2", "g1", "g1"]) == first
    assert first not in (list_of(["g1", "g3"]), list_of(["g1", "g2"], centered))
    as_owner.delete(f"/api/gene-lists/{first}")
    assert (second := list_of(["g1", "g2"])) != first
    assert list_of(["g1", "g2"], reuse=False) != second


def test_two_genes_that_differ_only_in_letter_case_stay_apart(as_owner, post, owner):
    flies = make_dataset(owner, table().replace(b"g1\t", b"dl\t").replace(b"g2\t", b"Dl\t"))
    saved = post(ids=["Dl"], dataset=flies.id).json()
    assert {"dl", "Dl"} < {*as_owner.get(f"/api/gene-lists/{saved['id']}").json()["background"]}
    rows = as_owner.get(f"/api/gene-lists/{saved['id']}/values.tsv").text.splitlines()[1:]
    assert [row.split("\t")[0] for row in rows] == ["Dl"]
    lists = [saved["id"], post(ids=["dl"], dataset=flies.id).json()["id"]]
    assert post("/combine", operation="union", lists=lists).json()["size"] == 2
    assert "No gene is" in post("/combine", operation="intersection", lists=lists).json()["detail"]

import numpy as np
import pytest
from django.urls import reverse

from portal.genelists.lists import cluster_again, save_list
from portal.viewer.heatmaps import tiles_of
from tests.analysis.statistics.experiments import sheet
from tests.portal.comparisons.studies import analysed, comparison, upload
from tests.portal.fixtures import run_jobs
from tests.samples import dataset_of


def ask(client, route, job, genes):
    return client.post(reverse(f"api:findings_{route}", args=[job.id]), {"genes": genes}, "application/json")


def test_numbers_and_hits_are_those_of_the_table(owner, as_owner):
    job = comparison(owner)
    lines = (job.folder / "genes.tsv").read_text().splitlines()
    assert ask(as_owner, "hits", job, [3, 0]).content.decode().splitlines() == [lines[0], lines[4], lines[1]]
    found = as_owner.get(reverse("api:findings", args=[job.id])).json()
    numbers = np.frombuffer(as_owner.get(reverse("api:findings_numbers", args=[job.id])).content, "<f8")
    assert numbers.reshape(-1, 199)[found["numbers"].index("t"), 3] == float(lines[4].split("\t")[2])
    assert (found["symbols"][3], found["groups"]) == ("SYM3", ["untreated", "drug"])


def test_a_lists_background_is_the_genes_that_were_tested(owner):
    saved = save_list(owner, "hits", ["g1"], "", comparison(owner, ["top:n=10"]))
    assert saved.background == [f"g{gene}" for gene in range(199)]


@pytest.mark.parametrize(
    ("method", "recipe", "params"),
    [
        ("compare", ["top:n=3"], {"by": "group"}),
        ("timecourse", ["top:n=3"], {}),
        ("network", [], {"clusters": 4}),
    ],
)
def test_a_list_from_counts_is_clustered_whole_and_logged(owner, method, recipe, params):
    counts = (
        np.random.default_rng(0)
        .negative_binomial(2, np.geomspace(0.5, 0.0005, 400)[::-1, None], (400, 8))
        .astype(float)
    )
    dataset = upload(owner, dataset_of(counts, arrays=sheet(group="aaaabbbb", time=range(8))))
    assert dataset.revision.scale == "count"
    ids = [f"g{gene}" for gene in range(10)]
    job = cluster_again(owner, save_list(owner, "", ids, "", analysed(dataset, method, recipe, **params)))
    run_jobs()
    job.refresh_from_db()
    heatmap = tiles_of(job).heatmap
    assert list(heatmap.dataset.genes.ids) == ids
    assert abs(heatmap.dataset.values).max() < 10
    assert (heatmap.array_tree is not None) == (method == "compare")


def test_a_gene_that_is_not_there_is_refused(owner, as_owner):
    job = comparison(owner)
    for genes in ([199], [-1], [10**30]):
        assert "from 0 to 198" in ask(as_owner, "values", job, genes).json()["detail"]


def test_other_results_have_no_findings(result, as_owner):
    assert as_owner.get(reverse("api:findings", args=[result.id])).status_code == 404

import io

import numpy as np
import pytest
from Bio import Phylo
from django.urls import reverse
from django.utils import timezone
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

import analysis
from analysis.heatmap import Heatmap
from portal.jobs.models import Job
from portal.viewer import exports, offline
from portal.viewer.pruning import pruned
from tests.portal.fixtures import run_jobs
from tests.portal.viewer.results import sample_heatmap, store_result

HEATMAP = sample_heatmap()
IDS = np.array(HEATMAP.dataset.genes.ids)


@pytest.fixture
def ask(as_owner, owner):
    def ask(heatmap=HEATMAP, **wanted):
        url = reverse("viewer:exports", args=[store_result(owner, heatmap).id])
        return as_owner.post(
            url, wanted, content_type="application/json", headers={"X-Requested-With": "fetch"}
        )

    return ask


@pytest.fixture
def export(as_owner, ask):
    def export(**wanted):
        job = ask(**wanted).json()["job"]
        run_jobs()
        (file,) = as_owner.get(job).json()["files"]
        return b"".join(as_owner.get(file["url"]).streaming_content)

    return export


@pytest.mark.parametrize(
    ("figure", "mark"),
    [
        ({"format": "png"}, b"\x89PNG"),
        ({"format": "svg"}, b"<svg"),
        ({"format": "pdf", "many_pages": True}, b"%PDF"),
    ],
)
def test_a_figure_comes_in_the_format_asked_for(export, figure, mark):
    assert mark in export(figure=figure)[:100]


def test_a_newick_tree_holds_the_selection_as_flipped(export):
    text = export(kind="gene-tree", view={"genes": {"flips": [118], "span": [10, 40]}}).decode()
    leaves = [leaf.name for leaf in Phylo.read(io.StringIO(text), "newick").get_terminals()]
    assert leaves == IDS[HEATMAP.gene_tree.flipped([118]).order[10:40]].tolist()


def test_values_are_the_stored_ones_in_the_order_on_screen(export, tmp_path):
    view = {"row_scaling": "z-score", "arrays": {"span": [2, 9]}}
    (tmp_path / "part.tsv").write_bytes(export(kind="values", view=view, genes=[40, 3, 17]))
    part = analysis.read(tmp_path / "part.tsv")
    assert list(part.genes.ids) == IDS[[40, 3, 17]].tolist()
    np.testing.assert_array_equal(
        part.values, HEATMAP.dataset.values[[40, 3, 17]][:, HEATMAP.array_order[2:9]]
    )


@pytest.mark.parametrize(
    ("wanted", "advice"),
    [
        ({"figure": {"dpi": 1200, "width": 4000, "height": 4000}}, "Lower the resolution"),
        ({"kind": "html"}, "export the selection"),
        ({"kind": "gene-tree", "view": {"genes": {"span": [4, 5]}}}, "at least two genes"),
        ({"kind": "array-tree", "heatmap": Heatmap(HEATMAP.dataset)}, "have no tree"),
    ],
)
def test_what_cannot_be_exported_is_refused_before_it_is_queued(ask, monkeypatch, wanted, advice):
    monkeypatch.setattr(offline, "MOST_CELLS", 1000)
    assert advice in ask(**wanted).json()["detail"]
    assert not Job.objects.filter(kind="export")


def test_old_exports_are_cleared_away_and_results_are_not(export):
    export(kind="gene-tree")
    Job.objects.update(finished=timezone.now() - 2 * exports.KEPT_FOR)
    export(kind="array-tree")
    assert [job.spec["kind"] for job in Job.objects.filter(kind="export")] == ["array-tree"]
    assert Job.objects.results().count() == 2


@pytest.mark.parametrize("seed", range(5))
def test_pruning_keeps_the_height_at_which_any_two_leaves_join(seed):
    leaves = np.sort(np.random.default_rng(seed).choice(120, 2 + 20 * seed, replace=False))
    whole, part = (
        squareform(cophenet(tree.linkage_matrix()))
        for tree in (HEATMAP.gene_tree, pruned(HEATMAP.gene_tree, leaves))
    )
    np.testing.assert_array_equal(part, whole[np.ix_(leaves, leaves)])

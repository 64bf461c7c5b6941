import numpy as np
import pytest
from django.urls import reverse

from analysis.methods.heatmap_files import write_view
from portal.jobs.models import Job, State
from portal.viewer.templatetags.viewer import viewer_data
from tests.portal.viewer.results import sample_heatmap, store_result

HEATMAP = sample_heatmap()


@pytest.fixture
def job(owner):
    return store_result(owner, HEATMAP)


def test_a_genes_values_are_sent_as_stored(as_owner, job):
    response = as_owner.get(reverse("viewer:stored", args=[job.id]), {"gene": 7})
    np.testing.assert_array_equal(np.frombuffer(response.content, "<f8"), HEATMAP.dataset.values[7])


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ({"genes": "0,5"}, "three whole numbers"),
        ({"genes": "0,121,1"}, "within 0 to 120"),
        ({"view": "{"}, "not valid JSON"),
        ({"view": '{"genes": {"flips": [119]}}'}, "no branch 119"),
        ({"view": '{"arrays": {"order": "annotation", "sort_by": "age"}}'}, "no annotation 'age'"),
    ],
)
def test_a_bad_tile_request_is_refused_in_words(as_owner, job, query, complaint):
    url, whole = reverse("viewer:tile", args=[job.id]), {"genes": "0,120,1", "arrays": "0,12,1"}
    response = as_owner.get(url, whole | query, headers={"X-Requested-With": "fetch"})
    assert response.status_code == 422
    assert complaint in response.json()["detail"]


def test_a_further_heatmap_of_a_result_is_served_by_its_name(as_owner, job):
    write_view(sample_heatmap(7, 3), job.folder, "0-1")
    url = reverse("viewer:genes", args=[job.id])
    assert len(as_owner.get(url, {"part": "0-1"}).json()["columns"][0]["texts"]) == 7
    assert [as_owner.get(url, {"part": part}).status_code for part in ("0-2", "..")] == [404, 404]


def test_an_unfinished_job_has_no_tiles(as_owner, job):
    Job.objects.update(state=State.RUNNING)
    assert as_owner.get(reverse("viewer:genes", args=[job.id])).status_code == 404


def test_the_remembered_palette_serves_unless_the_job_named_another(as_owner, owner, stranger, job):
    def palette(job, user):
        return viewer_data(job, user)["description"]["colouring"]["palette"]

    as_owner.post(reverse("viewer:palette"), {"palette": "blue-yellow"}, content_type="application/json")
    assert palette(job, owner) == "blue-yellow"
    assert palette(job, stranger) == "red-green"
    assert palette(store_result(owner, HEATMAP, palette="blue-white-red"), owner) == "blue-white-red"

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.datasets.models import Dataset
from portal.jobs.models import Job
from portal.sharing.models import Access
from portal.sharing.shares import share
from tests.portal.fixtures import make_dataset, run_jobs


def test_an_empty_home_offers_an_example_that_is_labelled_simulated(as_owner):
    assert "Try the example" in as_owner.get("/").text
    page = as_owner.post("/datasets/example").url
    run_jobs()
    assert "Example (simulated)" in as_owner.get(page).text
    assert "2,000" in as_owner.get(page).text
    assert len(Dataset.objects.get().revision.load().arrays.annotations) >= 2


def test_home_lists_only_ones_own_things(result, as_owner, as_stranger):
    assert str(result.id) in as_owner.get("/").text
    assert "yeast" not in as_stranger.get("/").text


def test_search_narrows_by_name_and_names_stay_text(owner, dataset, as_owner):
    make_dataset(owner, name="<b>liver.txt")
    page = as_owner.get("/", {"q": "LIVER\0"}).text
    assert "&lt;b&gt;liver" in page
    assert "yeast" not in page


def test_many_results_cost_no_more_queries_than_one(result, as_owner):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert as_owner.get("/").status_code == 200
        return len(made)

    few = queries()
    Job.objects.bulk_create(Job(owner=result.owner, kind=result.kind, spec=result.spec) for _ in range(40))
    assert queries() == few
    assert "13–24 of 41" in as_owner.get("/?results=2").text


def test_what_is_shared_comes_first_until_one_has_work_of_ones_own(dataset, stranger, as_stranger):
    def headings():
        return re.findall(r'<h2 id="(shared|datasets)"', as_stranger.get("/").text)

    share(dataset, Access.VIEW, user=stranger.username)
    assert headings() == ["shared", "datasets"]
    make_dataset(stranger)
    assert headings() == ["datasets", "shared"]

from portal.jobs.models import Job
from portal.results.work import start_method


def test_the_page_shows_how_the_file_was_read(dataset, as_owner):
    page = as_owner.get(dataset.get_absolute_url()).text
    assert all(part in page for part in ("<dd>30</dd>", "<dd>6</dd>", "log ratio", "g7", "yeast.txt"))


def test_a_name_is_tidied_and_cannot_be_empty(dataset, as_owner):
    url = f"/datasets/{dataset.id}/rename"
    assert "<h1>heat &lt;shock&gt;</h1>" in as_owner.post(url, {"name": " heat\n<shock>"}, follow=True).text
    assert as_owner.post(url, {"name": " "}).status_code == 422


def test_deleting_removes_the_files_keeps_results_and_cancels_waiting_jobs(
    dataset, result, as_owner, django_capture_on_commit_callbacks
):
    waiting = start_method(dataset.owner, dataset, "cluster", {}, [])
    folders = [dataset.home, dataset.revision.reading.home]
    assert all(folder.exists() for folder in folders)
    with django_capture_on_commit_callbacks(execute=True):
        as_owner.post(f"/datasets/{dataset.id}/delete")
    assert not any(folder.exists() for folder in folders)
    assert dict(Job.objects.values_list("id", "state")) == {result.id: "done", waiting.id: "cancelled"}
    page = as_owner.get(result.get_absolute_url()).text
    assert "yeast.cdt" in page
    assert "Change and run again" not in page

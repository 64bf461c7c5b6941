import json

import pytest
from django.core.files.base import ContentFile

from portal.datasets.models import Dataset
from portal.datasets.revisions import read_again
from portal.jobs.models import Job
from tests.portal.fixtures import make_dataset, make_result, run_jobs, table

WITH_A_WORD = table() + b"last\tgene\t1\tn.d.\t1\t1\t1\t1\n"


def correct(client, dataset, form):
    assert client.post(f"/datasets/{dataset.id}/correct", form).status_code == 302
    run_jobs()
    return Dataset.objects.get(pk=dataset.pk)


def roles(dataset):
    return " ".join(column.role[:2] for column in dataset.revision.report.columns)


def test_roles_are_corrected_one_after_another(owner, as_owner):
    dataset = make_dataset(owner, table().replace(b"a4\ta5", b"Length\tp-value").replace(b"a3", b"logFC"))
    assert roles(dataset) == "id an ar ar ar an an an"
    dataset = correct(as_owner, dataset, {"role-3": "ignored"})
    assert roles(dataset) == "id an ig ar ar an an an"
    dataset = correct(as_owner, dataset, {"role-6": "array", "role-2": "id", "scale": "log-intensity"})
    assert roles(dataset) == "an id ig ar ar ar an an"
    assert dataset.revision.options["array_columns"] == ["@4-6"]
    assert (dataset.revision.load().genes.ids[0], dataset.revision.scale) == ("gene 0", "log-intensity")


def test_transposing_can_be_undone(dataset, as_owner):
    assert correct(as_owner, dataset, {"transpose": "true"}).revision.load().shape == (6, 30)
    as_owner.post(f"/datasets/{dataset.id}/undo")
    assert Dataset.objects.get().revision.load().shape == (30, 6)


def test_a_refused_upload_shows_its_columns_and_is_mended_in_one_click(owner, as_owner):
    dataset = make_dataset(owner, WITH_A_WORD)
    page = as_owner.get(dataset.get_absolute_url())
    (offer,) = page.context["offers"]
    assert (offer.label, len(page.context["columns"]["columns"])) == ("Take “n.d.” as missing", 8)
    assert correct(as_owner, dataset, {"options": offer.options}).revision.load().shape == (31, 6)


def test_a_failed_correction_leaves_the_dataset_in_use(dataset, as_owner):
    failed = correct(as_owner, dataset, {"role-2": "array"})
    assert (failed.newest.reading.state, failed.revision) == ("failed", dataset.revision)
    assert "That correction could not be read" in as_owner.get(dataset.get_absolute_url()).text
    answer = as_owner.get(f"/api/datasets/{dataset.id}").json()
    assert (answer["state"], "gene 0" in answer["failed_correction"]) == ("done", True)
    assert make_result(failed).is_done


def test_a_second_correction_takes_the_place_of_one_under_way(dataset):
    first = dataset.revision
    read_again(dataset, {"transpose": True})
    read_again(dataset, {"id_column": "no such column"})
    run_jobs()
    assert Dataset.objects.get().revision == first


def test_reading_options_go_through_the_api(as_owner):
    upload = {"file": ContentFile(WITH_A_WORD, "a.txt"), "options": json.dumps({"scale": "log-intensity"})}
    url = f"/api/datasets/{as_owner.post('/api/datasets', upload).json()['id']}"
    run_jobs()
    (offer,) = as_owner.get(f"{url}/reading").json()["offers"]
    assert offer == {"scale": "log-intensity", "missing": ["n.d."]}
    as_owner.put(f"{url}/reading", {"options": offer}, content_type="application/json")
    run_jobs()
    assert as_owner.get(url).json()["scale"] == "log-intensity"
    assert as_owner.get(f"{url}/reading").json()["report"]["columns"][1]["role"] == "annotation"
    assert as_owner.get(f"{url}/summary").json()["missing"] == pytest.approx(1 / 31 / 6)


@pytest.mark.parametrize("options", ["{", "3", '{"colour": 1}', '{"sheet": "a\\u0000"}'])
def test_wrong_reading_options_are_refused_and_nothing_is_kept(as_owner, options):
    upload = {"file": ContentFile(table(), "a.txt"), "options": options}
    assert as_owner.post("/api/datasets", upload).status_code == 422
    assert not Dataset.objects.exists()


def test_treeview_files_open_as_a_result_with_their_own_trees(dataset, as_owner):
    made = make_result(dataset, linkage="single", genes="manhattan")
    files = [path for path in made.downloads if path.suffix in (".cdt", ".gtr", ".atr")]
    uploads = [ContentFile(path.read_bytes(), path.name) for path in files]
    page = as_owner.post("/api/datasets", {"file": uploads}).json()["page"]
    run_jobs()
    shown = Job.objects.results().exclude(pk=made.pk).get()
    assert as_owner.get(f"{page}?new").url == shown.get_absolute_url()
    assert as_owner.get(shown.get_absolute_url()).status_code == 200
    orders = [
        [line.split("\t")[1] for line in next(job.folder.glob("*.cdt")).read_text().splitlines()]
        for job in (made, shown)
    ]
    assert orders[0] == orders[1]
    assert len(next(shown.folder.glob("*.gtr")).read_text().splitlines()) == 29

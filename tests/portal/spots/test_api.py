import io
import re
import zipfile
from base64 import b64decode

import numpy as np
import pypdfium2
import pytest
from django.urls import reverse
from PIL import Image

from analysis.selection import Recipe
from portal.datasets.models import Dataset
from portal.datasets.revisions import read_again
from portal.datasets.uploads import add_dataset
from portal.jobs.kinds import cost_of
from portal.jobs.models import Job
from portal.recipes.work import start_keeping
from portal.spots import sets
from portal.spots.models import CROP, ArraySet
from tests.analysis.spots.slides import ORIGIN, PIXEL, colour_of, columns, numbered_scan, write_gpr
from tests.portal.fixtures import make_result, run_jobs
from tests.portal.spots.arrays import make_set, retrieved_dataset, scanned_files, uploads


@pytest.fixture
def files(tmp_path):
    return scanned_files(tmp_path)


@pytest.fixture
def array_set(owner, files):
    return make_set(owner, *files)


def send(client, route, id, body, method="post"):
    return getattr(client, method)(reverse(route, args=[id]), body, content_type="application/json")


def scans(client, array_set):
    return client.get(reverse("api:array_scans", args=[array_set.id])).json()


def scanned(client, result):
    return client.get(reverse("spots:state", args=[result.id])).json()["scanned"]


def test_a_script_uploads_a_zip_and_retrieves_without_waiting(as_owner, files, tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for path in files:
            archive.write(path, f"run/{path.name}")
    made = as_owner.post("/api/arrays", {"file": uploads(tmp_path / "set.zip")}).json()
    dataset = send(as_owner, "api:array_datasets", made["id"], {"options": {"leave_out": ["a1"]}}).json()
    run_jobs()
    dataset = as_owner.get(f"/api/datasets/{dataset['id']}").json()
    assert (dataset["state"], dataset["genes"], dataset["arrays"]) == ("done", 24, 2)
    assert made["page"] in as_owner.get(dataset["page"]).text
    assert dataset["page"] in as_owner.get(made["page"]).text
    assert [scan["state"] for scan in scans(as_owner, ArraySet.objects.get())] == ["ready"] * 3


def test_unknown_options_are_refused(as_owner, array_set):
    answer = send(as_owner, "api:array_datasets", array_set.id, {"options": {"normalise": "loess"}})
    assert (answer.status_code, Dataset.objects.count()) == (422, 0)


def test_the_preview_counts_each_arrays_losses(as_owner, array_set):
    first, *_ = send(as_owner, "api:array_preview", array_set.id, {"options": {"filter": ["Row > 1"]}}).json()
    assert (first["spots"], first["lost"], first["reasons"]["fails Row > 1"]) == (24, 6, 6)


def test_crops_are_made_one_scan_a_job_and_never_in_the_last_slot(owner, files):
    made = sets.add_set(owner, uploads(*files))
    run_jobs()
    assert len(list((made.home / "crops").iterdir())) == 3
    assert all(cost_of(job).is_long for job in made.jobs(CROP)) and made.jobs(CROP).count() > 1


def test_the_numbers_load_without_scans_and_scans_added_later_reach_old_results(
    owner, as_owner, files, tmp_path
):
    (tmp_path / "a1.png").write_bytes(b"not a picture")
    array_set = make_set(owner, *tmp_path.glob("*.gpr"), tmp_path / "a1.png")
    messages = sorted(scan["message"] for scan in scans(as_owner, array_set))
    assert messages[0] == "No scan was found." and "damaged" in messages[2]
    result = make_result(retrieved_dataset(array_set))
    assert scanned(as_owner, result) == [False] * 3
    as_owner.post(reverse("api:array_files", args=[array_set.id]), {"file": uploads(*tmp_path.glob("*.tif"))})
    run_jobs()
    assert scanned(as_owner, result) == [True] * 3


def test_a_replaced_scanner_file_lends_no_spots_to_old_results(as_owner, array_set, tmp_path):
    result = make_result(retrieved_dataset(array_set))
    sets.add_files(array_set, uploads(write_gpr(tmp_path / "a1.gpr", columns(12))))
    run_jobs()
    assert scanned(as_owner, result) == [True, False, True]
    assert (
        as_owner.get(reverse("spots:cell", args=[result.id]), {"gene": 20, "array": 1}).json()["spots"] == []
    )


def test_an_added_file_that_cannot_be_read_leaves_the_set_as_it_was(as_owner, array_set, tmp_path):
    (tmp_path / "bad.gpr").write_text("nothing")
    sets.add_files(array_set, uploads(tmp_path / "bad.gpr"))
    run_jobs()
    assert "bad.gpr has no row of headings" in as_owner.get(array_set.get_absolute_url()).text
    assert len(scans(as_owner, array_set)) == 3


def test_a_corrected_pairing_is_cropped_and_the_old_crops_go(as_owner, array_set):
    send(as_owner, "api:array_scans", array_set.id, {"a0": ["a1_635.tif", "a1_532.tif"], "a1": []}, "patch")
    run_jobs()
    assert [(scan["state"], scan["images"][:1]) for scan in scans(as_owner, array_set)][:2] == [
        ("ready", ["a1_635.tif"]),
        ("none", []),
    ]
    assert len(list((array_set.home / "crops").iterdir())) == 2
    assert send(as_owner, "api:array_scans", array_set.id, {"a0": ["x.tif"]}, "patch").status_code == 422


def test_scanner_files_uploaded_as_a_matrix_move_over(
    owner, as_owner, files, django_capture_on_commit_callbacks
):
    dataset = add_dataset(owner, uploads(*files))
    run_jobs()
    assert "Open as two-colour arrays" in as_owner.get(dataset.get_absolute_url()).text
    with django_capture_on_commit_callbacks(execute=True):
        as_owner.post(reverse("spots:adopt", args=[dataset.id]))
    run_jobs()
    assert not Dataset.objects.exists()
    assert ArraySet.objects.get().reading.outcome["arrays"] == 3


def test_a_dataset_that_is_being_corrected_is_not_deleted_by_moving_its_files_over(dataset):
    read_again(dataset, {"scale": "log-intensity"})
    sets.adopt(dataset)
    assert Dataset.objects.exists()


def test_a_dataset_stays_listed_with_its_arrays_after_a_failed_correction(as_owner, array_set):
    dataset = retrieved_dataset(array_set, normalize="median")
    failed = Job.objects.create(owner=dataset.owner, kind="read", state="failed")
    dataset.current = dataset.revisions.create(reading=failed, before=dataset.current)
    dataset.save()
    page = as_owner.get(array_set.get_absolute_url()).text
    assert dataset.get_absolute_url() in page
    assert "<td>median</td>" in page


def test_a_kept_selection_remembers_its_spots(owner, as_owner, array_set):
    dataset = retrieved_dataset(array_set)
    for step in ({"step": "genes", "names": ["g2", "g5", "g9"]}, {"step": "arrays", "names": ["a1", "a2"]}):
        kept = start_keeping(owner, dataset, Recipe.from_json([step]), "")
        run_jobs()
        dataset = Dataset.objects.get(pk=kept.pk)
    result = make_result(dataset, genes="none", arrays="none")
    [spot] = as_owner.get(reverse("spots:cell", args=[result.id]), {"gene": 2, "array": 1}).json()["spots"]
    assert (spot["array"], spot["names"][0], spot["row"], spot["column"]) == ("a2", "g9", 2, 4)
    assert spot["scan"]


def test_a_result_outlives_its_arrays(as_owner, array_set):
    result = make_result(retrieved_dataset(array_set))
    as_owner.delete(reverse("api:array_set", args=[array_set.id], query={"confirm": True}))
    assert as_owner.get(result.get_absolute_url()).status_code == 200
    assert scanned(as_owner, result) == []


@pytest.mark.parametrize("query", [{"genes": "24"}, {"genes": "-1"}, {"arrays": ""}, {"size": "9000"}])
def test_a_tile_outside_the_map_is_refused(as_owner, array_set, query):
    url = reverse("spots:tile", args=[make_result(retrieved_dataset(array_set)).id])
    assert as_owner.get(url, {"genes": "0", "arrays": "0"} | query).status_code == 422


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
@pytest.mark.parametrize("cells", ["spots", "both"])
def test_an_export_holds_the_spots_in_drawn_order(owner, as_owner, tmp_path, format, cells):
    write_gpr(tmp_path / "a.gpr")
    numbered_scan(columns(), ORIGIN, PIXEL).save(tmp_path / "a.png")
    dataset = retrieved_dataset(make_set(owner, *tmp_path.glob("a.*")))
    result = make_result(dataset, genes="euclidean", arrays="none")
    view = {"cells": cells, "genes": {"order": "annotation", "sort_by": "Name", "span": [4, 9]}}
    send(as_owner, "viewer:exports", result.id, {"view": view, "figure": {"format": format}})
    run_jobs()
    [path] = Job.objects.get(kind="export").downloads
    if format == "pdf":
        with pypdfium2.PdfDocument(path) as document:
            picture = document[0].render(scale=4).to_pil()
    else:
        embedded = re.findall(rb"base64,([^\"]+)", path.read_bytes())
        picture = Image.open(io.BytesIO(b64decode(embedded[1]) if format == "svg" else path.read_bytes()))
    pixels = np.asarray(picture.convert("RGB"))
    found = [np.nonzero((pixels == colour_of(spot)).all(axis=2))[0] for spot in range(4, 9)]
    assert min(map(len, found)) > 100
    assert (np.diff([np.median(rows) for rows in found]) > 0).all()


def test_spots_cannot_be_exported_from_a_plain_matrix(as_owner, result):
    answer = send(as_owner, "viewer:exports", result.id, {"view": {"cells": "spots"}})
    assert "no scanned spots" in answer.text

import json
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from portal.datasets.models import Dataset
from portal.datasets.uploads import delete_dataset
from portal.fairness import storage
from portal.fairness.models import Allowance, Holding
from portal.genelists.models import GeneList
from portal.keeping.trash import put_in_trash
from portal.recipes.models import SavedRecipe
from portal.results.work import start_method
from tests.portal.fixtures import make_dataset, table


def on_disk(*things):
    return sum(path.stat().st_size for thing in things for path in thing.home.rglob("*") if path.is_file())


def upload(client):
    return client.post("/api/datasets", {"file": SimpleUploadedFile("a.txt", table())})


def test_data_that_was_never_counted_is_and_what_is_deleted_is_not(owner, stranger, dataset, result):
    make_dataset(stranger)
    Holding.objects.all().delete()
    storage.recount()
    assert storage.used(owner) == on_disk(dataset, dataset.revision.reading, result)
    delete_dataset(dataset)
    assert storage.used(owner) == on_disk(result)


def test_the_account_page_lists_ones_own_largest_things(as_owner, stranger, dataset, result):
    make_dataset(stranger)
    storage.count(result)
    storage.count(reading := dataset.revision.reading)

    def listed():
        page = as_owner.get(reverse("account"))
        return [(thing, size) for size, _, thing in page.context["storage"]["largest"]], page.text

    things, page = listed()
    assert things == [(result, on_disk(result)), (dataset, on_disk(dataset, reading))]
    assert result.get_absolute_url() in page
    put_in_trash(result)
    assert listed()[0] == things[1:]


def test_an_upload_past_the_limit_is_refused_until_the_limit_is_raised(
    owner, as_owner, monkeypatch, settings
):
    monkeypatch.setenv("CONCOLOR_USER_STORAGE_BYTES", "2000")
    assert upload(as_owner).status_code == 200
    before = set((settings.DATA_DIR / "uploads").iterdir())
    refused = upload(as_owner)
    assert refused.status_code == 413
    assert (
        f"no room for {len(table()) / 1000:.4g} kB more within its storage limit of 2 kB"
        in refused.json()["detail"]
    )
    assert "trash" in refused.json()["detail"]
    assert (Dataset.objects.count(), set((settings.DATA_DIR / "uploads").iterdir())) == (1, before)
    Allowance.objects.create(user=owner, storage_bytes=10**6)
    assert upload(as_owner).status_code == 200


def test_lists_count_with_their_backgrounds_until_they_are_deleted(owner, as_owner):
    dataset = make_dataset(owner, table(genes=2000))
    before, background = storage.used(owner), len(json.dumps([f"g{i}" for i in range(2000)]))
    Allowance.objects.create(user=owner, storage_bytes=before + 3 * background // 2)
    wanted = {"ids": ["g1"], "dataset": dataset.id}
    answers = [as_owner.post("/api/gene-lists", wanted, "application/json") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 413]
    assert "storage limit" in answers[2].json()["detail"]
    GeneList.objects.all().delete()
    assert storage.used(owner) == before


def test_a_recount_finds_and_keeps_what_has_no_folder(owner):
    SavedRecipe.objects.create(owner=owner, name="Long", steps=[], notes="x" * 5000)
    Holding.objects.all().delete()
    storage.recount()
    assert 5000 < storage.used(owner) < 6000


def test_a_job_is_refused_past_the_limit_and_on_a_full_disk(dataset, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(storage.TooLarge, match="storage"):
        patch.setenv("CONCOLOR_USER_STORAGE_BYTES", "100")
        start_method(dataset.owner, dataset, "cluster", {}, [])
    full = shutil.disk_usage("/")._replace(total=10**12, free=10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: full)
    with pytest.raises(storage.DiskFull):
        start_method(dataset.owner, dataset, "cluster", {}, [])

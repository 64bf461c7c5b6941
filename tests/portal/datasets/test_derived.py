import numpy as np
import pytest

from analysis.errors import InputError
from portal.datasets.derived import derive, source_revision, store_derived
from portal.datasets.models import Dataset
from portal.datasets.revisions import read_again
from portal.datasets.uploads import delete_dataset
from portal.jobs.kinds import KINDS, Kind
from portal.jobs.models import Job
from tests.portal.fixtures import make_result, run_jobs


def every_third(job, progress):
    def add_files(folder):
        (folder / "own").mkdir()
        (folder / "own" / "summary.json").write_text("mine")

    matrix = source_revision(job.spec["source"]).load().take_genes(np.arange(0, 30, 3))
    return store_derived(job, matrix, progress, ["Thinned."], add_files) | {"step": 3}


@pytest.fixture
def derived(dataset, monkeypatch):
    monkeypatch.setitem(KINDS, "thin", Kind(every_third, lambda job: False))
    return derive(dataset.owner, "thin", "Thin", "A third of yeast.", {"source": dataset.revision.pk})


def test_it_says_where_it_came_from_and_outlives_its_source(dataset, derived, as_owner):
    run_jobs()
    delete_dataset(dataset)
    derived = Dataset.objects.get()
    assert "Thinned." in as_owner.get(derived.get_absolute_url()).text
    assert derived.revision.load().genes.sources.positions.tolist() == list(range(10))
    assert make_result(derived).is_done


def test_its_scale_can_be_corrected_and_its_own_files_stay(derived):
    run_jobs()
    with pytest.raises(InputError, match="only its scale"):
        read_again(derived, {"transpose": True})
    read_again(derived, {"scale": "log-intensity"})
    run_jobs()
    revision = Dataset.objects.get(pk=derived.pk).revision
    assert revision.scale == revision.load().scale == "log-intensity"
    assert (revision.reading.folder / "own" / "summary.json").read_text() == "mine"
    assert revision.reading.outcome["step"] == 3


def test_a_source_that_is_deleted_first_is_named_as_the_cause(dataset, derived):
    delete_dataset(dataset)
    run_jobs()
    assert "was deleted" in Job.objects.get().error
    delete_dataset(derived)
    assert not Job.objects.exists()

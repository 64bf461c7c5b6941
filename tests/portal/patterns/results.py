"""Finished runs of these methods."""

from portal.results.work import start_method
from tests.portal.fixtures import run_jobs


def finished(dataset, method, **params):
    job = start_method(dataset.owner, dataset, method, params, [])
    run_jobs()
    job.refresh_from_db()
    assert job.is_done, job.error
    return job

"""The job that reads an upload into a stored matrix."""

from typing import Any

from django.conf import settings

from analysis.formats.options import ReadOptions
from analysis.formats.report import ReadError
from analysis.methods.method import Progress
from portal.datasets.derived import read_derived_again
from portal.datasets.models import READ
from portal.datasets.storing import keep_report, revision_of, store_reading
from portal.jobs.kinds import job_kind
from portal.jobs.models import Job

LONG_BYTES = 50 * 10**6


def _is_long(job: Job) -> bool:
    return bool(job.revision and sum(file["size"] for file in job.revision.dataset.files) > LONG_BYTES)


@job_kind(READ, _is_long)
def read(job: Job, progress: Progress) -> dict[str, Any]:
    return (_read_upload if revision_of(job).dataset.files else read_derived_again)(job, progress)


def _read_upload(job: Job, progress: Progress) -> dict[str, Any]:
    from analysis.formats import read_files
    from analysis.methods.runner import InputFile

    revision = revision_of(job)
    paths = revision.dataset.paths
    progress("Reading", None)
    try:
        reading = read_files(paths, ReadOptions.parse(revision.options), settings.LIMITS)
    except ReadError as error:
        refusal = {"report": keep_report(job, error.report), "option": error.option, "value": error.value}
        job.this_attempt().update(outcome=refusal)
        raise
    outcome = store_reading(job, reading.dataset, reading.report, progress)
    return outcome | {"files": [InputFile.of(path).model_dump() for path in paths]}

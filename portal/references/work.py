"""The job that indexes an uploaded reference."""

from typing import Any

from django.conf import settings

from analysis.errors import InputError
from analysis.methods.method import Progress
from portal.jobs.kinds import job_kind
from portal.jobs.models import Job
from portal.references.indexing import INDEX, index
from portal.references.models import Reference

LONG_BYTES = 20 * 10**6


def _is_long(job: Job) -> bool:
    paths = (path for found in Reference.objects.filter(indexing=job) for path in found.paths)
    return sum(path.stat().st_size for path in paths if path.exists()) > LONG_BYTES


@job_kind(INDEX, _is_long)
def run(job: Job, progress: Progress) -> dict[str, Any]:
    rows = Reference.objects.filter(pk=job.spec["reference"])
    if (reference := rows.first()) is None:
        raise InputError("The reference was deleted.")
    progress("Indexing", None)
    rows.update(facts=index(reference, settings.LIMITS))
    return {}

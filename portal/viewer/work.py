"""The job that writes an export."""

from typing import Any

from analysis.methods.method import Progress
from portal.jobs.kinds import job_kind
from portal.jobs.models import Job

EXPORT = "export"


@job_kind(EXPORT, lambda job: job.spec["figure"]["many_pages"])
def export(job: Job, progress: Progress) -> dict[str, Any]:
    from analysis.store import staged
    from portal.viewer.exports import write_export
    from portal.viewer.requests import Export

    assert job.parent is not None
    progress("Making the file", None)
    with staged(job.folder) as draft:
        return {"notes": write_export(job.parent, Export.parse(job.spec), draft)}

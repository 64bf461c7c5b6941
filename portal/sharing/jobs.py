"""Jobs follow the things that they work on: who may watch one, and which must stop when access ends."""

from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from portal.datasets.models import Dataset
from portal.genelists.models import GeneList
from portal.jobs.models import METHOD, UNFINISHED, Job, State
from portal.owned import OwnedQuerySet
from portal.references.models import Reference
from portal.sharing.holding import held_link
from portal.sharing.models import Link
from portal.spots.models import ArraySet

WITHDRAWN = "Something that this works on is no longer shared with you."


def visible_job(request: HttpRequest, id: UUID) -> Job:
    """A job of any kind. An export is for the one who asked for it, while they can see its source."""
    job, user = get_object_or_404(Job.objects.select_related("revision"), pk=id), request.user
    if job.kind == METHOD and job.is_own(user):  # which pages and scripts ask for many times a second
        job.owner = user  # type: ignore[assignment]
        return job
    if not (_subject(job.parent or job).visible_to(user).exists() and (not job.parent or _asked(user, job))):
        raise Http404
    return job


def editable_job(request: HttpRequest, id: UUID) -> Job:
    job = visible_job(request, id)
    if not (job.parent or _subject(job).editable_by(request.user).exists()):
        raise Http404
    return job


def stop_forbidden_jobs(users: Iterable[int]) -> None:
    """Fails those of these users' jobs, queued or running, that read what they may no longer see."""
    for job in Job.objects.filter(owner__in=users, state__in=UNFINISHED).select_related("owner"):
        theirs = (things.exclude(owner=job.owner) for things in _read_by(job))
        if any(things.visible_to(job.owner).count() < things.count() for things in theirs):
            Job.objects.filter(pk=job.pk).end(State.FAILED, error=WITHDRAWN)


def _subject(job: Job) -> OwnedQuerySet[Any]:
    """The dataset, array set or reference that the job prepares; otherwise the job itself."""
    if job.kind != METHOD:
        if job.revision_id:
            return Dataset.objects.filter(revisions=job.revision_id)
        if "array_set" in job.spec:
            return ArraySet.objects.filter(pk=job.spec["array_set"])
        if "reference" in job.spec:
            return Reference.objects.filter(pk=job.spec["reference"])
    return Job.objects.filter(pk=job.pk)


def _asked(user: Any, job: Job) -> bool:
    if link := held_link(user):
        return Link.objects.filter(pk=link, exports=job).exists()
    return job.owner_id == user.pk


def _read_by(job: Job) -> Iterator[OwnedQuerySet[Any]]:
    yield Dataset.objects.filter(revisions__in=job.revisions_read)
    for model in (Dataset, GeneList, Reference, ArraySet):
        yield model.objects.filter(pk__in=job.things_read)
    if job.parent:
        yield _subject(job.parent)
        if job.parent.revision and job.spec.get("view", {}).get("cells", "squares") != "squares":
            yield ArraySet.objects.filter(pk=job.parent.revision.reading.outcome.get("array_set"))

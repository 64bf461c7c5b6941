"""What depends on a kept thing, and what each dependant goes without while that thing is away."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from portal.accounts.models import User
from portal.datasets.models import Dataset, Revision
from portal.genelists.models import GeneList
from portal.jobs.models import UNFINISHED, Job, JobQuerySet, State
from portal.owned import Kept, OwnedQuerySet
from portal.references.models import Reference
from portal.spots.models import ArraySet

_NO_VALUES = "keep its ids and background, but lose its values"
_STOPPED = "be stopped before it is finished"
_NAMED_METHODS = ("cluster", "som", "kmeans")


@dataclass(frozen=True)
class Dependants:
    things: OwnedQuerySet[Any]  # of one kind, whoever owns them, in the trash or not
    will: str  # the warning: "each will …"
    # For their own pages afterwards: "…, so …". It must stay true whatever else goes or returns.
    now: str = ""


def dependants_of(thing: Kept) -> list[Dependants]:
    find = _FINDERS.get(type(thing))
    return list(find(thing)) if find else []


def unfinished_dependants(thing: Kept) -> list[Dependants]:
    jobs = work_that_needs(thing)
    being_made = Dataset.objects.filter(current__reading__in=jobs)
    return [Dependants(each.exclude(pk=thing.pk), _STOPPED) for each in (jobs.results(), being_made)]


def work_that_needs(thing: Kept) -> JobQuerySet:
    """The unfinished jobs that make the thing or start from it, and those that wait for them."""
    revisions = thing.revisions.values_list("pk", flat=True) if isinstance(thing, Dataset) else ()
    keys = {str(thing.pk), *revisions}
    unfinished = Job.objects.filter(state__in=UNFINISHED)
    needing = set()
    for job in unfinished.order_by("created"):  # so a job comes after the one that it waits for
        needs = {str(job.pk), str(job.parent_id), *job.things_read, *job.revisions_read}
        if keys & needs or job.after_id in needing:
            needing.add(job.pk)
    return unfinished.filter(pk__in=needing)


def _ended_results() -> JobQuerySet:
    return Job.objects.results().exclude(state__in=UNFINISHED)


def _of_input(thing: Kept) -> Iterator[Dependants]:
    yield Dependants(
        _ended_results().filter(spec__inputs__icontains=str(thing.pk)),
        "keep all that it shows, but cannot be run again on the same input",
        "this result cannot be run again on the same input",
    )


def _of_dataset(dataset: Dataset) -> Iterator[Dependants]:
    results = _ended_results().filter(revision__dataset=dataset)
    with_spots = results.filter(revision__reading__outcome__has_key="array_set")
    lost = "“Change and run again”, the input files for a replay, and saving clusters to the sample sheet"
    yield Dependants(
        results.exclude(pk__in=with_spots),
        f"keep any heatmap and files, but lose {lost}",
        "this result cannot be changed and run again",
    )
    yield Dependants(
        with_spots,
        f"keep any heatmap and files, but lose its spots, {lost}",
        "this result cannot show its spots, or be changed and run again",
    )
    yield from _of_input(dataset)
    lists = GeneList.objects.filter(dataset=dataset)
    has_result = Q(result__isnull=False, result__trashed=None)
    now = "this list cannot take values or gene names from it, or be clustered again"
    names = "the dataset’s gene names for enrichment"
    yield Dependants(
        lists.filter(has_result), f"keep its ids and values, but lose “Cluster again” and {names}", now
    )
    yield Dependants(lists.exclude(has_result), f"{_NO_VALUES} and {names}", now)


def _of_result(result: Job) -> Iterator[Dependants]:
    lists = GeneList.objects.filter(result=result)
    has_dataset = Q(dataset__isnull=False, dataset__trashed=None)
    will = "take its values from the dataset, as they are before any recipe, and lose “Cluster again”"
    now = "this list cannot take values from it, be shown in its heatmap, or be clustered again"
    yield Dependants(lists.filter(has_dataset), will, now)
    yield Dependants(lists.exclude(has_dataset), _NO_VALUES, now)
    yield Dependants(
        _read_with(result=str(result.pk)),
        "keep its values, but lose the trees that were uploaded with it",
        "the trees that were uploaded with this dataset cannot be opened",
    )


def _of_array_set(array_set: ArraySet) -> Iterator[Dependants]:
    yield Dependants(
        _read_with(array_set=str(array_set.pk)),
        "keep its values, but lose the spots behind them",
        "the spots behind this dataset cannot be shown, or retrieved again",
    )
    yield Dependants(
        Job.objects.results().filter(revision__reading__outcome__array_set=str(array_set.pk)),
        "keep any heatmap and files, but lose its spots",
        "this result cannot show its spots",
    )


def _of_reference(reference: Reference) -> Iterator[Dependants]:
    yield from _of_input(reference)
    if "annotations" in reference.roles:
        # Names are worked out when a result is opened, from whichever reference fits it then.
        named = Job.objects.results().filter(state=State.DONE, spec__method__in=_NAMED_METHODS)
        this = Reference.objects.filter(pk=reference.pk)
        owners = User.objects.filter(pk__in=named.values("owner"))
        users = [user for user in owners if this.trusted_by(user).exists()]
        will = "lose any names of branches or partitions that come from this reference"
        yield Dependants(named.filter(owner__in=users), will)


def _read_with(**outcome: str) -> OwnedQuerySet[Dataset]:
    revisions = Revision.objects.filter(**{f"reading__outcome__{key}": id for key, id in outcome.items()})
    return Dataset.objects.filter(pk__in=revisions.values("dataset"))


_FINDERS: dict[type[Kept], Callable[[Any], Iterator[Dependants]]] = {
    Dataset: _of_dataset,
    Job: _of_result,
    GeneList: _of_input,
    ArraySet: _of_array_set,
    Reference: _of_reference,
}

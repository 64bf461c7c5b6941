"""What a user could delete to make the most room."""

from collections import Counter
from typing import Any, NamedTuple
from uuid import UUID

from portal.fairness.models import Holding
from portal.jobs.models import METHOD, Job
from portal.keeping.kinds import KINDS
from portal.owned import Kept

_SHOWN = 5
_CANDIDATES = 200  # some of them are in the trash


class Large(NamedTuple):
    size: int
    noun: str
    thing: Kept


def largest(user: Any) -> list[Large]:
    """Of their own things outside the trash."""
    sizes = _sizes(user)
    ids = [id for id, _ in sizes.most_common(_CANDIDATES)]
    found = (
        Large(sizes[thing.pk], kind.noun, thing)
        for kind in KINDS.values()
        for thing in kind.all().owned_by(user).filter(pk__in=ids).only("name")
    )
    return sorted(found, key=lambda each: -each.size)[:_SHOWN]


def _sizes(user: Any) -> Counter[UUID]:
    """A reading or an export counts for the thing that it is deleted with."""
    sizes = Counter(dict(Holding.objects.filter(owner=user).values_list("pk", "size")))
    parts = Job.objects.filter(owner=user).exclude(kind=METHOD)
    for id, *wholes in parts.values_list("pk", "parent", "revision__dataset", "spec__array_set"):
        if whole := next(filter(None, wholes), None):
            sizes[UUID(str(whole))] += sizes.pop(id, 0)
    return sizes

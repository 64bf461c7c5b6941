"""Read-only links to a result, for people who have no account."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from portal.accounts.links import site_of
from portal.jobs.models import UNFINISHED, Job
from portal.owned import tidy_name
from portal.refusals import TooLarge, TooMany
from portal.sharing.holding import held_link, hold
from portal.sharing.models import Link

MOST_LINKS = 100  # to one result
# For all who hold one link, together.
EXPORTS_AT_ONCE, EXPORTS_A_DAY, EXPORTS_KEPT = 2, 100, 10


@transaction.atomic
def make_link(request: HttpRequest, result: Job, name: str) -> tuple[Link, str]:
    """Also returns the address, which cannot be had again."""
    if result.links.count() >= MOST_LINKS:
        raise InputError(f"A result can have at most {MOST_LINKS} links. Revoke some first.")
    secret = Link.issue(result.owner, tidy_name(name) or "Unnamed")
    Link.matching(secret).update(result=result)
    link = Link.matching(secret).get()
    return link, f"{site_of(request)}{reverse('sharing:review')}#{secret}"


@transaction.atomic
def revoke(link: Link) -> None:
    link.exports.all().delete()
    link.delete()


def open_link(request: HttpRequest, secret: str) -> Job:
    link = Link.matching(secret.strip()).first()
    if link is None or link.result is None or link.result.trashed:
        raise InputError(
            "This link has been revoked, or part of it is missing. Ask its sender for a new one."
        )
    request.session.cycle_key()  # whoever knew the session before does not hold the link
    hold(request, link.result.id, link.id)
    return link.result


def export_for(request: HttpRequest, start: Callable[[Any], Job]) -> Job:
    """`start` is given the user whose job it is to be: the one who asks, or else the link's owner."""
    if not (held := held_link(request.user)):
        return start(request.user)
    with transaction.atomic():
        link = get_object_or_404(Link.objects.select_for_update(), pk=held)
        _ration(link)
        try:
            job = start(link.owner)
        except (TooLarge, TooMany):  # whose words are for the owner, and tell of their account
            raise InputError(
                "This link cannot export just now. The result's files are under Download."
            ) from None
        link.exports.add(job)
    hold(request, job.id, link.id)
    return job


def _ration(link: Link) -> None:
    today = timezone.now().date()
    made = link.exports_that_day if link.export_day == today else 0
    if made >= EXPORTS_A_DAY:
        raise InputError(
            f"A link can make {EXPORTS_A_DAY} exports a day. The result's files are under Download."
        )
    if link.exports.filter(state__in=UNFINISHED).count() >= EXPORTS_AT_ONCE:
        raise InputError("Other exports through this link are still being made. Try again in a moment.")
    for old in link.exports.order_by("-created")[EXPORTS_KEPT - 1 :]:
        old.delete()
    link.export_day, link.exports_that_day = today, made + 1
    link.save()

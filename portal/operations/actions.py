"""What an administrator may do, from a page or through the API. Each act is logged."""

import logging
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import Http404

from analysis.errors import InputError
from portal.accounts.links import site_of
from portal.accounts.models import Invitation, PasswordReset, User
from portal.accounts.passwords import is_own_password
from portal.fairness.models import Allowance
from portal.jobs.models import Job, State
from portal.owned import tidy_name

logger = logging.getLogger(__name__)


def staff_only(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def guarded(request: Any, *args: Any, **kwargs: Any) -> Any:
        if not request.user.is_staff:
            raise Http404
        return view(request, *args, **kwargs)

    return guarded


def set_standing(
    request: Any, user: User, active: bool | None = None, admin: bool | None = None, password: str = ""
) -> None:
    if user == request.user and False in (active, admin):  # so there is always one administrator left
        raise InputError("You cannot close your own account or step down. Another administrator can do that.")
    if admin or active:
        _check_in_person(request, password)
    user.is_active = user.is_active if active is None else active
    user.is_staff = user.is_superuser = user.is_staff if admin is None else admin
    user.save(update_fields=["is_active", "is_staff", "is_superuser"])
    if not user.is_active:  # its uploads are still read, so that they open if the account does
        Job.objects.results().filter(owner=user).end(State.CANCELLED, error="The account was closed.")
    if False in (active, admin):
        Invitation.objects.filter(owner=user).delete()
    if admin or not user.is_active:  # whoever holds such a link was not given it for this
        PasswordReset.objects.filter(owner=user).delete()
    logger.info("%s set %s to active=%s, admin=%s", request.user, user, user.is_active, user.is_staff)


def set_limits(request: Any, user: User, limits: Mapping[str, int | None]) -> None:
    Allowance.objects.update_or_create(user=user, defaults=limits)
    logger.info("%s set the limits of %s to %s", request.user, user, limits)


def reset_link(request: Any, user: User, password: str = "") -> str:
    """It takes the place of earlier ones, so a link that went astray can be withdrawn."""
    _check_in_person(request, password)
    PasswordReset.objects.filter(owner=user).delete()
    link = PasswordReset.link_for(user, site_of(request))
    logger.warning("%s made a password reset link for %s", request.user, user)
    return link


def invitation_link(request: Any, name: str, password: str = "") -> str:
    _check_in_person(request, password)
    logger.info("%s made an invitation", request.user)
    return Invitation.link(request.user, tidy_name(name) or "Unnamed", site_of(request))


def cancel_job(request: Any, id: UUID) -> None:
    if Job.objects.filter(pk=id).end(State.CANCELLED, error="An administrator cancelled this job."):
        logger.info("%s cancelled job %s", request.user, id)


def _check_in_person(request: Any, password: str) -> None:
    """A token alone opens no way in, so that revoking a leaked one ends the matter."""
    if request.token and not is_own_password(request, password):
        raise InputError("With an API token, this needs your own password too, as “password”.")

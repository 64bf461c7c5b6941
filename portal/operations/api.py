"""Administration through the API. To anyone but an administrator, every call answers 404."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from portal.accounts.models import Invitation, User
from portal.fairness.models import Allowance
from portal.jobs.models import State
from portal.operations import actions, overview
from portal.operations.actions import staff_only
from portal.operations.views import MOST
from portal.owned import owned_or_404, tidy_name

router = Router(tags=["administration"])

Limit = Annotated[int, Field(ge=1, le=MOST)] | None


class WorkerOut(Schema):
    name: str = Field(description="Its machine and process.")
    slots: int = Field(description="Jobs that it runs at once.")
    cores: int
    memory: int = Field(description="In bytes.")
    started: datetime


class OverviewOut(Schema):
    version: str
    users: int = Field(description="Open accounts.")
    stored_bytes: int = Field(description="What all users keep, their trash included.")
    free_bytes: int = Field(description="On the data folder's disk.")
    disk_bytes: int
    running: int = Field(description="Jobs.")
    queued: int = Field(description="Jobs.")
    workers: list[WorkerOut] = Field(description="Those that are alive.")


class UserLimits(Schema, extra="forbid"):
    """Null leaves the portal's own limit in force. The request rate can only be raised above that."""

    storage_bytes: Annotated[int, Field(ge=1, le=MOST**2)] | None = None
    running_jobs: Limit = None
    queued_jobs: Limit = None
    requests_per_minute: Limit = None


class AccountOut(Schema):
    id: int
    name: str = Field(alias="username")
    active: bool = Field(alias="is_active", description="False for a closed account.")
    admin: bool = Field(alias="is_staff")
    last_seen: datetime | None = Field(alias="last_active", description="To within five minutes.")
    stored_bytes: int
    results: int
    running: int = Field(description="Jobs.")
    queued: int = Field(description="Jobs.")
    limits: UserLimits

    @staticmethod
    def resolve_limits(user: User) -> Allowance:
        return getattr(user, "allowance", Allowance())


class InPerson(Schema, extra="forbid"):
    password: str = Field("", description="Your own. With a token, whatever lets someone in needs it.")


class AccountChange(InPerson):
    active: bool | None = Field(None, description="False closes the account, and keeps its data.")
    admin: bool | None = None
    limits: UserLimits | None = Field(None, description="Those that are left out stay as they are.")


class InvitationIn(InPerson):
    name: str = Field("", description="Who it is for, as a reminder to you.")


class InvitationOut(Schema):
    id: UUID
    name: str
    created: datetime
    expired: bool


class OneTimeLinkOut(Schema):
    url: str = Field(description="It is shown only this once, and works once.")


class QueuedOut(Schema):
    id: UUID
    user: str = Field(alias="owner__username")
    kind: str = Field(description="Such as `read` or `method`.")
    method: str | None = Field(alias="spec__method")
    state: State
    created: datetime
    started: datetime | None


@router.get("/admin", response=OverviewOut, url_name="admin_overview")
@staff_only
def get_overview(request: HttpRequest) -> dict[str, Any]:
    """Storage, the length of the queue, and the workers. Like all these calls, for administrators only."""
    return overview.figures()


@router.get("/admin/users", response=list[AccountOut], url_name="admin_users")
@paginate
@staff_only
def list_accounts(request: HttpRequest, q: str = "") -> Any:
    """The accounts whose names contain `q`, by name."""
    return overview.users(tidy_name(q))


@router.patch("/admin/users/{int:id}", response=AccountOut, url_name="admin_user")
@staff_only
def change_account(request: HttpRequest, id: int, change: AccountChange) -> Any:
    """Closes or opens an account, makes or unmakes an administrator, or sets a user's own limits."""
    user = get_object_or_404(User, pk=id)
    if (change.active, change.admin) != (None, None):
        actions.set_standing(request, user, change.active, change.admin, change.password)
    if change.limits:
        actions.set_limits(request, user, change.limits.model_dump(exclude_unset=True))
    return overview.users().get(pk=id)


@router.post("/admin/users/{int:id}/reset-link", response=OneTimeLinkOut, url_name="admin_reset_link")
@staff_only
def make_reset_link(request: HttpRequest, id: int, given: InPerson) -> dict[str, str]:
    """A link with which the user sets a new password, within a day. Earlier ones stop working."""
    return {"url": actions.reset_link(request, get_object_or_404(User, pk=id), given.password)}


@router.post("/admin/invitations", response=OneTimeLinkOut, url_name="admin_invitations")
@staff_only
def make_invitation(request: HttpRequest, given: InvitationIn) -> dict[str, str]:
    """A link with which one person signs up, within a week."""
    return {"url": actions.invitation_link(request, given.name, given.password)}


@router.get("/admin/invitations", response=list[InvitationOut], url_name="admin_invitations")
@paginate
@staff_only
def list_invitations(request: HttpRequest) -> Any:
    """Those of yours that have not been used, newest first."""
    return Invitation.objects.owned_by(request.user)


@router.delete("/admin/invitations/{uuid:id}", response={204: None}, url_name="admin_invitation")
@staff_only
def revoke_invitation(request: HttpRequest, id: UUID) -> Status[None]:
    """Its link stops working."""
    owned_or_404(request, Invitation, id).delete()
    return Status(204, None)


@router.get("/admin/queue", response=list[QueuedOut], url_name="admin_queue")
@paginate
@staff_only
def list_queue(request: HttpRequest) -> Any:
    """Everyone's running jobs, then the waiting ones, oldest first."""
    return overview.queue()


@router.post("/admin/queue/{uuid:id}/cancel", response={204: None}, url_name="admin_cancel")
@staff_only
def cancel_any_job(request: HttpRequest, id: UUID) -> Status[None]:
    """Its owner is told that an administrator did it. A job that has ended stays as it is."""
    actions.cancel_job(request, id)
    return Status(204, None)

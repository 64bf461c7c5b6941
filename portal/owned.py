"""The base of everything that a user owns, and how a view may reach such a thing."""

import uuid
from functools import lru_cache
from typing import Any, Self, TypeVar

from django.apps import apps
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q, Subquery
from django.db.models.expressions import RawSQL
from django.http import Http404, HttpRequest

NAME_LENGTH = 200
_NOTHING = Q(pk__in=[])

M = TypeVar("M", bound="Owned")


class OwnedQuerySet(models.QuerySet[M]):
    """The only gate. Administrators pass it as anyone else does; docs/sharing.md has the rules."""

    def visible_to(self, user: Any) -> Self:
        return self._untrashed(self._owned(user) | self._shared(user, "view") | self._open(user))

    def editable_by(self, user: Any) -> Self:
        return self._untrashed(self._owned(user) | self._shared(user, "edit"))

    def owned_by(self, user: Any) -> Self:
        return self._untrashed(self._owned(user))

    def in_trash_of(self, user: Any) -> Self:
        return self.filter(self._owned(user)).exclude(trashed=None)

    def menu_for(self, user: Any) -> list[dict[str, Any]]:
        """The `id` and `name` of each, the user's own first."""
        things: Any = self.select_related("owner").only("name", "owner__username")
        ordered = sorted(things, key=lambda thing: thing.owner_id != user.pk)
        return [{"id": thing.id, "name": thing.name_for(user)} for thing in ordered]

    def _owned(self, user: Any) -> Q:
        return Q(owner=user.pk) if user.is_authenticated else _NOTHING

    def _shared(self, user: Any, access: str, **only: Any) -> Q:
        if not (user.is_authenticated and issubclass(self.model, Kept)):
            return _NOTHING
        asked = _asking_for_shared(user.pk, access, self.model._meta.model_name, **only)
        return Q(_Among(F("pk"), RawSQL(*asked)))

    def _open(self, user: Any) -> Q:
        """What needs no share: the result whose link came with this request (see portal.sharing.holding)."""
        link = getattr(user, "held_link", None)
        if link is None or self.model._meta.label != "jobs.Job":
            return _NOTHING
        links = apps.get_model("sharing.Link").objects.filter(pk=link, owner__is_active=True)
        return among("pk", links.order_by().values("result"))

    def _untrashed(self, allowed: Q) -> Self:
        return self.filter(allowed, trashed=None) if issubclass(self.model, Kept) else self.filter(allowed)


@lru_cache(10_000)
def _asking_for_shared(user_id: int, access: str, kind: str, **only: Any) -> tuple[str, Any]:
    """The query's text, never its answer. Building it takes far longer than running it."""
    shares = apps.get_model("sharing.Share").objects.reaching(get_user_model()(pk=user_id), access)
    return shares.filter(**only).order_by().values(kind).query.sql_with_params()


class _Among(models.Lookup):
    """IN, as it must be put for PostgreSQL to use an index where it is one side of an OR."""

    def as_sql(self, compiler: Any, connection: Any, template: str = "{} IN {}") -> tuple[str, Any]:
        (left, first), (right, second) = compiler.compile(self.lhs), compiler.compile(self.rhs)
        return template.format(left, right), (*first, *second)

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return self.as_sql(compiler, connection, "{} = ANY(ARRAY{})")


def among(field: str, values: models.QuerySet[Any, Any]) -> Q:
    return Q(_Among(F(field), Subquery(values)))


class Owned(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    created = models.DateTimeField(auto_now_add=True)

    objects = OwnedQuerySet.as_manager()

    class Meta:
        abstract = True
        ordering = ("-created",)

    def __str__(self) -> str:
        return self.name


class Kept(Owned):
    """A piece of a user's work: it can be annotated, shared, and put in the trash."""

    notes = models.TextField(default="")
    trashed = models.DateTimeField(null=True)

    class Meta(Owned.Meta):
        abstract = True

    def is_own(self, user: Any) -> bool:
        """The usual way through the gate, which needs no query."""
        return user.is_authenticated and self.owner_id == user.pk and self.trashed is None

    def is_owned_by(self, user: Any) -> bool:
        return self.is_own(user) or self._row().owned_by(user).exists()

    def is_editable_by(self, user: Any) -> bool:
        return self.is_own(user) or self._row().editable_by(user).exists()

    def name_for(self, user: Any) -> str:
        """In a menu, somebody else's thing must not pass for one's own."""
        return self.name if self.owner_id in (user.pk, None) else f"{self.name} (from {self.owner})"

    def _row(self) -> OwnedQuerySet[Any]:
        return _queryset(type(self)).filter(pk=self.pk)


def visible_or_404(request: HttpRequest, among: type[M] | OwnedQuerySet[M], id: uuid.UUID | str) -> M:
    return one_or_404(_queryset(among).visible_to(request.user), id)


def editable_or_404(request: HttpRequest, among: type[M] | OwnedQuerySet[M], id: uuid.UUID | str) -> M:
    return one_or_404(_queryset(among).editable_by(request.user), id)


def owned_or_404(request: HttpRequest, among: type[M] | OwnedQuerySet[M], id: uuid.UUID | str) -> M:
    return one_or_404(_queryset(among).owned_by(request.user), id)


def one_or_404(allowed: OwnedQuerySet[M], id: uuid.UUID | str) -> M:
    try:
        return allowed.get(pk=id)
    except (allowed.model.DoesNotExist, ValidationError):
        raise Http404 from None


def tidy_name(text: str) -> str:
    """Any text as a name: on one line, and short enough."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(printable.split())[:NAME_LENGTH]


def _queryset(among: Any) -> OwnedQuerySet[Any]:
    return among if isinstance(among, OwnedQuerySet) else among.objects.all()

"""What other apps' pages need to know about who owns a thing, and who may change it."""

from typing import Any

from django import template
from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from portal.keeping.kinds import kind_of
from portal.owned import Kept
from portal.sharing import labs, shares
from portal.sharing.models import Share

register = template.Library()

MOST_ON_HOME = 12


@register.filter
def editable_by(thing: Kept, user: Any) -> bool:
    return thing.is_editable_by(user)


@register.filter
def name_for(thing: Kept, user: Any) -> str:
    return thing.name_for(user)


@register.filter
def kind(thing: Kept) -> Any:
    return kind_of(thing)


@register.filter
def thing(share: Share) -> Any:
    return shares.thing_of(share)[1]


@register.simple_tag
def shared_with_me(request: HttpRequest, query: str) -> Page[Any]:
    has_any = Share.objects.reaching(request.user).exists()  # far quicker to ask than for the listing
    things = shares.things_shared_with(request.user, query) if has_any else Share.objects.none()
    return Paginator(things, MOST_ON_HOME).get_page(request.GET.get("shared"))


@register.simple_tag
def invitation_count(user: Any) -> int:
    return labs.places_of(user).filter(joined=False).count()

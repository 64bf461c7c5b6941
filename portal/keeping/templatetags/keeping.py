"""What each kept thing's page needs for its menu, its notes and its losses."""

from typing import Any

from django import template

from portal.keeping.describing import NOTES_LENGTH
from portal.keeping.kinds import KINDS, kind_of
from portal.keeping.models import Loss
from portal.owned import Kept
from portal.sharing.holding import held_link

register = template.Library()


@register.simple_tag
def keeping_of(thing: Kept, user: Any) -> dict[str, Any]:
    rights = {"is_owner": thing.is_owned_by(user), "can_edit": thing.is_editable_by(user)}
    return {"kind": kind_of(thing), "notes_length": NOTES_LENGTH, **rights}


@register.simple_tag
def losses_of(thing: Kept, user: Any) -> list[tuple[str, Loss]]:
    """Each with the word for its cause. Through a link, one never had what is lost."""
    if held_link(user):
        return []
    return [(KINDS[loss.cause_kind].noun, loss) for loss in Loss.objects.filter(dependant=thing.pk)]

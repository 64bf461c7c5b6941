"""A kept thing's name and notes: changing them, and searching them."""

import re

from django.db.models import Q

from analysis.errors import InputError
from portal.owned import Kept, tidy_name

NOTES_LENGTH = 20_000
_NOT_TEXT = re.compile("[\0\r\ud800-\udfff]")  # a browser ends its lines with \r\n


def describe(thing: Kept, name: str | None = None, notes: str | None = None) -> None:
    """What is None stays as it is, even if somebody else has just changed it."""
    changes = {}
    if name is not None:
        changes["name"] = tidy_name(name)
        if not changes["name"]:
            raise InputError("A name cannot be empty.")
    if notes is not None:
        changes["notes"] = _NOT_TEXT.sub("", notes).strip()
        if len(changes["notes"]) > NOTES_LENGTH:
            raise InputError(f"Notes can have at most {NOTES_LENGTH:,} characters.")
    for field, text in changes.items():
        setattr(thing, field, text)
    thing.save(update_fields=changes)


def mentioning(words: str) -> Q:
    return Q(name__icontains=words) | Q(notes__icontains=words) if words else Q()

"""Renames anything that a user owns."""

from analysis.errors import InputError
from portal.owned import Owned, tidy_name


def rename(thing: Owned, name: str) -> None:
    thing.name = tidy_name(name)
    if not thing.name:
        raise InputError("A name cannot be empty.")
    thing.save(update_fields=["name"])

"""Gene ids as sets that keep their order and their spelling, and ignore letter case."""

from collections.abc import Iterable, Sequence
from typing import Literal

Operation = Literal["union", "intersection", "difference"]


def distinct(ids: Iterable[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for id in filter(str.strip, ids):
        firsts.setdefault(id.casefold(), id)
    return list(firsts.values())


def spellings(ids: Iterable[str]) -> list[str]:
    """For a background, which must hold the fly's Dl as well as its dl: a list may have either."""
    return list(dict.fromkeys(filter(str.strip, ids)))


def combine(operation: Operation, lists: Sequence[Sequence[str]]) -> list[str]:
    """A difference is what the first list has and no other does."""
    if operation == "union":
        return distinct(id for ids in lists for id in ids)
    first, others = lists[0], [{id.casefold() for id in ids} for ids in lists[1:]]
    if operation == "intersection":
        return [id for id in first if all(id.casefold() in other for other in others)]
    return [id for id in first if not any(id.casefold() in other for other in others)]


def combine_backgrounds(operation: Operation, backgrounds: Sequence[list[str] | None]) -> list[str] | None:
    """The genes that could have been in the combination. None stands for any gene at all."""
    known = [background for background in backgrounds if background is not None]
    if operation == "difference":
        return backgrounds[0]
    if not known or (operation == "union" and len(known) < len(backgrounds)):
        return None
    if operation == "union":
        return spellings(id for background in known for id in background)
    return combine(operation, known)

"""Gene ids as sets that keep their order and their spelling.

Letter case counts only where it tells two genes apart, which a list's background shows best.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from analysis.labels import id_key

Operation = Literal["union", "intersection", "difference"]
Key = Callable[[str], str]


def distinct(ids: Sequence[str], background: Sequence[str] | None = None) -> list[str]:
    if background:
        return _firsts(ids, id_key(background))
    import polars as pl  # slow to import, and only a pasted list needs it

    from analysis.annotation.genes import one_spelling

    genes = pl.DataFrame({"id": ids}, {"id": pl.String}).select(one_spelling(pl.col("id")))["id"]
    return _firsts(ids, dict(zip(ids, genes.to_list(), strict=True)).__getitem__)


def spellings(ids: Iterable[str]) -> list[str]:
    return _firsts(ids, str)


def combine(operation: Operation, lists: Sequence[Sequence[str]], key: Key | None = None) -> list[str]:
    """A difference is what the first list has and no other does."""
    key = key or id_key(*lists)
    if operation == "union":
        return _firsts((id for ids in lists for id in ids), key)
    first, others = lists[0], [{*map(key, ids)} for ids in lists[1:]]
    if operation == "intersection":
        return [id for id in first if all(key(id) in other for other in others)]
    return [id for id in first if not any(key(id) in other for other in others)]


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


def _firsts(ids: Iterable[str], key: Key) -> list[str]:
    firsts: dict[str, str] = {}
    for id in filter(str.strip, ids):
        firsts.setdefault(key(id), id)
    return list(firsts.values())

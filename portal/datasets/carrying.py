"""Gives a new reading its sheets: what the user did to them is carried over wherever the names still match.

Rows whose names are gone wait among the unpaired, and return if a later reading brings the names back.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from analysis.errors import InputError
from portal.datasets.models import Revision, Side
from portal.datasets.sheets import TITLES, Draft, Unpaired

if TYPE_CHECKING:
    from analysis.dataset import Axis, Dataset
    from analysis.formats import Reading


def keep_unpaired(revision: Revision, reading: "Reading") -> list[str]:
    """Keeps what a sample sheet that came with the matrix left over, and returns a note on it."""
    arrays = reading.dataset.arrays
    for name, sheet in reading.sheets:
        if 2 * len(sheet.rows) > len(reading.dataset.genes) > 2 * len(arrays):
            continue  # a gene table
        draft = Draft.of(arrays, Unpaired())
        with suppress(InputError):  # the reader has said that it was not used
            draft.attach(sheet)
        left = draft.unpaired
        if left.unmatched and (left.suggestions or 0 < len(left.rows) <= 2 * len(arrays)):
            _save(draft, revision, "arrays")
            return [f"Arrays whose names are not in {name}: {len(left.unmatched):,}."]
    return []


def carry_sheets(revision: Revision, matrix: "Dataset") -> list[str]:
    """Gives the revision its sheets, and returns notes on what could not be kept in place."""
    before, notes = revision.before, []
    if before is None or not before.sheets:
        return []
    as_read, edited = before.load_as_read(), before.load()
    for side in before.sheets:
        draft = Draft.of(getattr(matrix, side), Unpaired.of(before, side))
        if lost := _carry(getattr(as_read, side), getattr(edited, side), draft):
            notes.append(f"{TITLES[side]} rows whose names are gone: {lost:,}. They wait to be paired.")
        _save(draft, revision, side)
    return notes


def _save(draft: Draft, revision: Revision, side: Side) -> None:
    draft.store(revision, side)
    Revision.objects.filter(pk=revision.pk).update(sheets=revision.sheets, unpaired=revision.unpaired)


def _carry(as_read: "Axis", edited: "Axis", draft: Draft) -> int:
    for heading in as_read.annotations.keys() - edited.annotations.keys():
        draft.columns.pop(heading, None)
    changed = {
        name: cells for name, cells in edited.annotations.items() if as_read.annotations.get(name) != cells
    }
    places, left = _places(edited, draft.axis), draft.unpaired
    for heading, cells in changed.items() if places else ():
        column = draft.columns.setdefault(heading, [""] * len(draft.axis))
        for old, new in places.items():
            column[new] = cells[old]
    gone = {
        name: {heading: cells[old] for heading, cells in changed.items()}
        for old, name in enumerate(edited.ids)
        if old not in places and any(cells[old] for cells in changed.values())
    }
    kept, lacking = set(places.values()), set(left.unmatched)
    without_row = (name for new, name in enumerate(draft.axis.ids) if new not in kept or name in lacking)
    left.unmatched = list(dict.fromkeys(without_row))
    draft.pair({name: name for name in left.unmatched if name in left.rows})
    left.rows |= gone
    if not left.rows:
        left.unmatched = [name for name in left.unmatched if name in lacking]
    return len(gone)


def _places(old: "Axis", new: "Axis") -> dict[int, int]:
    """Where each old entry is now. Old ids that have become an annotation still tell."""
    names = old.ids if old.ids in new.annotations.values() else new.ids
    now = {key: position for position, key in enumerate(_occurrences(names))}
    return {position: now[key] for position, key in enumerate(_occurrences(old.ids)) if key in now}


def _occurrences(names: Sequence[str]) -> list[tuple[str, int]]:
    """Tells a repeated name's entries apart by their order."""
    seen: Counter[str] = Counter()
    keys = []
    for name in names:
        seen[name] += 1
        keys.append((name, seen[name]))
    return keys

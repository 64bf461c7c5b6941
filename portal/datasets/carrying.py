"""Gives a new reading its sheets: what the user did to them is carried over wherever the names still match.

Rows whose names are gone wait among the unpaired, and return if a later reading brings the names back.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from django.conf import settings

from analysis.errors import InputError
from portal.datasets.models import Revision, Side
from portal.datasets.sheets import TITLES, Draft, Unpaired

if TYPE_CHECKING:
    from analysis.dataset import Axis, Dataset

_ON_A_SHEET = re.compile(r"(.+) (was not used: .+|describes [\d,]+ of the [\d,]+ arrays\.)")


def keep_unpaired(revision: Revision, matrix: "Dataset", notes: list[str]) -> None:
    """Keeps what a sample sheet that came with the matrix left over. The reader's notes name such sheets."""
    from analysis.sheets import read_sheet

    paths = {path.name.removesuffix(".gz"): path for path in revision.dataset.paths}
    for place, note in enumerate(notes):
        named = _ON_A_SHEET.fullmatch(note)
        if not named or named[1] not in paths:
            continue
        draft = Draft.of(matrix.arrays, Unpaired())
        with suppress(InputError):  # then the note stands
            draft.attach(read_sheet(paths[named[1]], None, settings.LIMITS))
        left = draft.unpaired
        # A long table in which no name comes close is more likely another dataset's gene table.
        if left.unmatched and (left.suggestions or 0 < len(left.rows) <= 2 * len(matrix.arrays)):
            notes[place] = f"Arrays whose names are not in {named[1]}: {len(left.unmatched):,}."
            _save(draft, revision, "arrays")
            return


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

"""Pairing a sheet's rows with arrays or genes by name.

Names are compared in ever looser spellings. A looser spelling pairs two names only if it singles out both, so
no pairing is a guess; what is left over is listed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.formats.cells import MISSING, NUMBER_LIKE, distinct_names
from analysis.labels import folded
from analysis.sheets.sheet import Sheet
from analysis.wording import listed, quoted

_FILE_ENDING = re.compile(
    r"([._-]?(aligned|readspergene|\.(sortedbycoord|sorted|out|tab|gz|cel|bam|sam|f(ast)?q|gpr|spot|txt|tsv|csv"
    r"|counts?|htseq|idat|chp|sf)))+$"
)
_MOST_COMPARED = 200_000
_MOST_SAMPLES, _MOST_TRAITS = 5000, 200


@dataclass(frozen=True, eq=False)
class Attachment:
    axis: Axis  # with the sheet's columns as annotations; "" where an entry has no row
    name_column: str | None  # the given sheet's column that holds the names, if it has one
    matched: int
    unmatched: list[str]  # the axis's names that have no row
    unused: list[str]  # the sheet's names that have no entry
    suggestions: dict[str, str]  # likely `pairs`, for the user to confirm
    sheet: Sheet  # as it was matched: with a header, and a row for each name


def attach(
    axis: Axis, sheet: Sheet, pairs: Mapping[str, str] | None = None, name_column: str | None = None
) -> Attachment:
    """`pairs` maps a name on the axis to a name in the sheet, and goes before any other match."""
    if sheet.by_position:
        if len(sheet.rows) != len(axis):
            raise InputError(
                f"The sheet labels {len(sheet.rows):,} arrays in order, but there are {len(axis):,}."
            )
        return Attachment(_annotated(axis, sheet, range(len(axis)), None), None, len(axis), [], [], {}, sheet)
    pairs, given = pairs or {}, sheet
    sheet = sheet if name_column else _upright(axis, sheet)
    if name_column is not None and name_column not in sheet.columns:
        raise InputError(
            f"The sheet has no column {quoted(name_column)}. It has {listed(list(sheet.columns), 20)}."
        )
    labels, column = _find_names(axis, sheet, pairs, name_column)
    names = sheet.column(column)
    paired = _pair(labels, names, pairs)
    rows = (
        range(len(names))
        if names == list(labels)
        else _rows(sheet, names, [paired.get(name) for name in labels])
    )
    unmatched = list(dict.fromkeys(name for name, row in zip(axis.ids, rows, strict=True) if row is None))
    used = set(paired.values())
    unused = [name for name in dict.fromkeys(names) if name and name not in used]
    matched = sum(row is not None for row in rows)
    annotated = _annotated(axis, sheet, rows, column if labels is axis.ids else None)
    found = column if sheet is given else None
    return Attachment(annotated, found, matched, unmatched, unused, _suggest(unmatched, unused), sheet)


def _upright(axis: Axis, sheet: Sheet) -> Sheet:
    """Names among the headings show that a sheet has no header, or has a column for each sample."""
    named = set(_pair(axis.ids, sheet.columns, {}).values()) if len(axis) <= _MOST_SAMPLES else set()
    if 2 * len(named) > len(sheet.columns) > 2 and len(sheet.rows) <= _MOST_TRAITS:
        cells = (cell for name in named for cell in sheet.column(name))
        is_matrix = all(cell.lower() in MISSING or NUMBER_LIKE.fullmatch(cell) for cell in cells)
        if not is_matrix:
            header, *rows = zip(sheet.columns, *sheet.rows, strict=True)
            return Sheet(columns=tuple(distinct_names(header)), rows=tuple(rows))
    if len(named) == 1 and _stands_among_names(axis, sheet, *named):
        headings = tuple(f"Column {number}" for number in range(1, len(sheet.columns) + 1))
        return Sheet(columns=headings, rows=(sheet.columns, *sheet.rows))
    return sheet


def _stands_among_names(axis: Axis, sheet: Sheet, heading: str) -> bool:
    below = _pair(axis.ids, sheet.column(heading), {})
    return heading not in below and (heading == sheet.columns[0] or bool(below))


def _without_path(name: str) -> str:
    lower = folded(name)
    stem = _FILE_ENDING.sub("", lower[-300:])
    # Only a file has folders: "WT/KO" is a name.
    return re.split(r"[/\\]", stem)[-1] if stem != lower or lower.startswith(("/", "./")) else lower


def _as_r_would(name: str) -> str:
    """R turns punctuation into dots, and puts an X before a digit."""
    return re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", _without_path(name)))


def _loosest(name: str) -> str:
    """Without leading zeros, and without what follows the accession in the name of a file from GEO."""
    spelled = _as_r_would(name)
    if spelled.isdecimal():
        return spelled.lstrip("0") or "0"
    return spelled.partition(".")[0] if re.match(r"gsm\d+\.", spelled) else spelled


_SPELLINGS: tuple[Callable[[str], str], ...] = (str, folded, _without_path, _as_r_would, _loosest)


def _pair(ids: Iterable[str], names: Iterable[str], pairs: Mapping[str, str]) -> dict[str, str]:
    ours, theirs = set(ids) - {""}, set(names) - {""}
    paired = {name: other for name, other in pairs.items() if name in ours and other in theirs}
    for spelling in _SPELLINGS:
        ours, theirs = ours - paired.keys(), theirs - set(paired.values())
        if not ours or not theirs:
            break
        here, there = _grouped(ours, spelling), _grouped(theirs, spelling)
        for key in here.keys() & there.keys():
            # "CD4+" and "CD4-" are one name to R, yet the user typed two.
            if len(here[key]) == len(there[key]) == 1 and not _differ_in_sign(here[key][0], there[key][0]):
                paired[here[key][0]] = there[key][0]
    return paired


def _differ_in_sign(first: str, second: str) -> bool:
    ends = zip(reversed(first), reversed(second), strict=False)
    return first != second and any({a, b} == {"+", "-"} for a, b in ends)


def _grouped(names: Iterable[str], spelling: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[spelling(name)].append(name)
    return groups


def _find_names(
    axis: Axis, sheet: Sheet, pairs: Mapping[str, str], chosen: str | None
) -> tuple[Sequence[str], str]:
    """The axis's labels and the sheet's column that match best. GEO samples also go by their titles."""
    columns = [chosen] if chosen else list(sheet.columns)
    step = len(sheet.rows) // 500 + 1
    sampled = {
        name: {row[sheet.columns.index(name)] for row in sheet.rows[::step]} - {""} for name in columns
    }
    for labels in (axis.ids, axis.annotations.get("title", ())):
        exact = {*labels, *pairs.values()}
        scores = {name: (len(cells & exact),) * 2 for name, cells in sampled.items()}
        if step == 1 or 2 * max(scores.values())[0] < len(sheet.rows[::step]):
            loose = set(map(_loosest, exact))
            for name, cells in sampled.items():
                scores[name] = (sum(_loosest(cell) in loose for cell in cells), scores[name][0])
        if any(max(scores.values())):
            return labels, max(columns, key=scores.__getitem__)
    ids = list(dict.fromkeys(axis.ids))
    return axis.ids, max(columns, key=lambda name: len(_suggest(ids, list(sampled[name]))))


def _rows(sheet: Sheet, names: list[str], wanted: list[str | None]) -> list[tuple[int, ...] | None]:
    """All the rows of each wanted name."""
    rows: dict[str | None, tuple[int, ...]] = {}
    first_with: dict[tuple[str, ...], int] = {}
    for number, name in enumerate(names):
        if first_with.setdefault(sheet.rows[number], number) == number:
            rows[name] = (*rows.get(name, ())[:99], number)
    return [rows.get(name) for name in wanted]


def _annotated(
    axis: Axis, sheet: Sheet, rows: Sequence[int | tuple[int, ...] | None], skipped: str | None
) -> Axis:
    """Where a name has rows that disagree, every value is kept, as GEO does for a probe of several genes."""
    blank = ("",) * len(sheet.columns)

    def cells(numbers: int | tuple[int, ...] | None) -> Sequence[str]:
        if numbers is None:
            return blank
        if isinstance(numbers, int) or len(numbers) == 1:
            return sheet.rows[numbers if isinstance(numbers, int) else numbers[0]]
        columns = zip(*(sheet.rows[number] for number in numbers), strict=True)
        return [" /// ".join(filter(None, dict.fromkeys(column))) for column in columns]

    annotations = dict(axis.annotations)
    for name, column in zip(sheet.columns, zip(*map(cells, rows), strict=True), strict=False):
        if name != skipped:
            before = annotations.get(name, column)
            annotations[name] = [
                old if row is None else new for old, new, row in zip(before, column, rows, strict=True)
            ]
    return replace(axis, annotations=annotations)


def _suggest(unmatched: list[str], unused: list[str]) -> dict[str, str]:
    """Pairs in which one name is the other with something added, and no other name fits either."""
    if len(unmatched) * len(unused) > _MOST_COMPARED:
        return {}
    ours = {name: _as_r_would(name) for name in unmatched if name}
    theirs = {name: _as_r_would(name) for name in unused}
    fits = [(a, b) for a, x in ours.items() for b, y in theirs.items() if _extends(x, y) or _extends(y, x)]
    by_ours, by_theirs = _grouped((a for a, _ in fits), str), _grouped((b for _, b in fits), str)
    return {a: b for a, b in fits if len(by_ours[a]) == len(by_theirs[b]) == 1}


def _extends(longer: str, shorter: str) -> bool:
    """The name "treated1fb" extends "treated1"; "treated10" and "untreated1" do not."""
    if len(shorter) < 2 or shorter not in longer:
        return False
    return bool(re.search(rf"(?<![a-z\d]){re.escape(shorter)}(?!\d)", longer))

"""The arrays' times, from a column of the sample sheet or from their names, on one scale."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analysis.dataset import Axis, Floats
from analysis.errors import InputError
from analysis.labels import folded
from analysis.selection.names import annotation, is_blank
from analysis.statistics.typed_time import TypedTime, parse_time, seconds
from analysis.wording import listed, quoted

_TIME_HEADING = re.compile(r"time([\s_.]?point)?s?(\W.*)?", re.IGNORECASE)
_UNIT_HEADING = re.compile(r"minutes?|hours?|days|weeks", re.IGNORECASE)  # a lone Day is often a batch
_SERIAL_NUMBER = re.compile(r"(gsm|[sed]r[rxs]|s|v|sample|array|chip|lib(rary)?)[\s_.-]*\d+", re.IGNORECASE)
_SINCE_BIRTH = re.compile(r"pn?d?")
_MOST_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Times:
    values: Floats  # for each array; NaN where the sheet gives none
    title: str  # with the unit, if one was typed
    notes: list[str]  # how the times were read, unless they are plain numbers


def times_of(arrays: Axis, column: str | None) -> Times:
    """In the smallest unit that was typed. A range counts as its middle."""
    timed = (
        name for sign in (_TIME_HEADING, _UNIT_HEADING) for name in arrays.annotations if sign.fullmatch(name)
    )
    column = column or next(timed, None)
    typed = _labels(arrays, column)
    try:
        known = _read([*dict.fromkeys(typed.values())], named=not column)
    except InputError as error:
        where, how = (
            (quoted(column), "")
            if column
            else ("the arrays' names", " in a sample sheet, and name its column")
        )
        raise InputError(f"In {where}, {error} Write times such as 30, 30 min or 2h{how}.") from None
    unit = min((unit for time in known.values() if time.end for unit in time.units), key=seconds, default="")
    middles = {text: round((time.start + time.end) / 2 / seconds(unit), 9) for text, time in known.items()}
    values, unit = np.full(len(arrays), np.nan), "min" if unit == "m" else unit
    values[[*typed]] = [middles[text] for text in typed.values()]
    notes = []
    if not all(re.fullmatch(r"-?[\d.]+", label) for label in known):
        shown = [f"{value:g}" for value in sorted({*middles.values()})]
        shown[_MOST_SHOWN - 1 : -1] = ["…"] * (len(shown) > _MOST_SHOWN)
        notes = [f"The times were read as {', '.join(shown)} {unit}".strip() + "."]
    return Times(values, f"Time ({unit})" if unit else column or "Time", notes)


def _labels(arrays: Axis, column: str | None) -> dict[int, str]:
    """Of the arrays that have one, with the unit from a column such as time_unit."""
    heading = re.compile(rf"{re.escape(column or 'time')}[\s_.]?units?", re.IGNORECASE)
    units = next((cells for name, cells in arrays.annotations.items() if heading.fullmatch(name)), None)
    return {
        at: f"{label} {units[at]}" if units and not is_blank(units[at]) and label[-1].isdigit() else label
        for at, label in enumerate(annotation(arrays, column) if column else arrays.ids)
        if not is_blank(label)
    }


def _read(labels: list[str], named: bool) -> dict[str, TypedTime]:
    parsed = {
        label: None if named and _SERIAL_NUMBER.fullmatch(label) else parse_time(text)
        for label, text in zip(labels, _with_plain_hyphens(labels), strict=True)
    }
    known = {label: time for label, time in parsed.items() if time}
    if unread := [label for label in labels if label not in known]:
        raise InputError(f"these are not times: {listed(unread)}.")
    # Zero is zero in any unit and after any word, except that P0, birth, comes after E18.
    kinds = {
        (time.words, bool(time.units)): label
        for label, time in known.items()
        if time.end or _SINCE_BIRTH.fullmatch(time.words)
    }
    if len(kinds) > 1:
        raise InputError(f"the times are not written alike: {listed([*kinds.values()])}.")
    units = {unit: label for label, time in known.items() if time.end for unit in time.units}
    longest = max(map(seconds, units), default=0)
    if "m" in units and longest >= seconds("weeks" if "h" in units else "days"):
        raise InputError(f"{quoted(units['m'])} could be minutes or months: spell it min or mo.")
    # 1-2, 1-3 and 2-3 are more likely a time and a replicate.
    ranges = {(time.start, time.end): label for label, time in known.items() if time.start < time.end}
    for earlier, later in pairwise(sorted(ranges)):
        if earlier[0] == later[0] or earlier[1] >= later[1]:
            raise InputError(f"one range holds the other: {listed([ranges[earlier], ranges[later]])}.")
    return known


def _with_plain_hyphens(labels: list[str]) -> list[str]:
    """The other labels tell what a hyphen is: a minus in D-1 beside D1, but none in Day-1 or cdc15-30."""
    texts = [re.sub("[−–]", "-", folded(label)) for label in labels]
    heads = {found[0] if (found := re.match(r"[a-z]+\d+-", text)) else "" for text in texts}
    if len(heads) == 1 and any(heads):
        return [text.replace("-", "_", 1) for text in texts]
    unsigned = {found[1] for text in texts if (found := re.match(r"([a-z]+)[\s_+]?\d", text))}
    return [text.replace("-", " -", 1) if text.partition("-")[0] in unsigned else text for text in texts]

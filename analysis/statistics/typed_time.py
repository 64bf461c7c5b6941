"""One time as people type it: 30, 30 min, 1h30, 1:30, day -3, t15, 2-4 h, 4h_rep1, 3 days after sowing."""

import re
from typing import NamedTuple

_UNITS = {  # each in seconds, and its spellings; hpi is hours post infection, dap days after pollination
    "s": (1, r"s|secs?|seconds?|\"|''|′′"),
    "m": (60, r"m"),  # minutes, where it cannot be months
    "min": (60, r"mins?|minutes?|'|′|’"),
    "h": (3600, r"h|hrs?|hours?|h[pa][a-z]"),
    "days": (86_400, r"d|days?|d[pa][a-z]"),
    "weeks": (604_800, r"w|wks?|weeks?|w[pa][a-z]"),
    "months": (2_629_800, r"mos?|months?"),
    "years": (31_557_600, r"y|yrs?|years?"),
}
_NUMBER = r"(?:\d{1,12}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]\d\d?)?"
_SPELLED = r"[a-z'′’\"]"
_AMOUNT = re.compile(rf"({_NUMBER})[\s_-]*({_SPELLED}+)\.?[\s_]*")
_RANGE = re.compile(rf"({_NUMBER}) ?({_SPELLED}*?) ?(?:-|to) ?({_NUMBER})[ _]?({_SPELLED}*)")
# The word may have digits of its own, as in cdc15_30. A hyphen that touches only the number is its sign.
_WORD = re.compile(r"[a-z]+\d+[_ ](?=\d)|[a-z][a-z\s_.=:-]*?(?:(?<=[\s_=:])(?=-\d)|(?=\d))|")
_REPLICATE = re.compile(r"(\d.*?)(?:[\s_.-]*rep(?:licate)?[\s_.-]*|[\s_.-]r)\d\d?$")
_BARE_REPLICATE = re.compile(r"(\d ?(?!e-)[a-z]+)(?:[_.-](?:0?\d|1[0-4])| \d)$")  # 4h_1, and R's 4h.1
_SINCE = re.compile(r"[\s_-]+((?:post|after|old|of age)\D*)$")
_LONGEST = 200


class TypedTime(NamedTuple):
    words: str  # around the amount, less those that only name its unit
    start: float  # in seconds, if there is a unit
    end: float  # the same, except in a range
    units: tuple[str, ...]


def seconds(unit: str) -> int:
    return _UNITS[unit][0] if unit else 1


def parse_time(text: str) -> TypedTime | None:
    """`text` is in lower case."""
    if len(text) > _LONGEST:
        return None
    text = _BARE_REPLICATE.sub(r"\1", _REPLICATE.sub(r"\1", text))
    text, since, *_ = (*_SINCE.split(text), "")
    word = found[0] if (found := _WORD.match(text)) else ""
    rest, word = text[len(word) :], word.strip(" _.=:-")
    sign, rest = (-1, rest[1:].lstrip()) if rest.startswith("-") else (1, rest.removeprefix("+"))
    ends = [rest]
    if sign > 0 and not re.fullmatch(_NUMBER, rest) and (span := _RANGE.fullmatch(rest)):
        ends = [span[1] + (span[2] or span[4]), span[3] + span[4]]
    named = _unit(word) if not re.search(f"{_SPELLED}|:", rest) else None  # day 3
    start, end = (_amounts(each + (word if named else "")) for each in (ends[0], ends[-1]))
    if not (start and end):
        return None
    first, last = (sign * sum(number * seconds(unit) for number, unit in each) for each in (start, end))
    if len(ends) > 1 and first >= last:
        return None
    words = f"{'' if named or word == 't' else word} {since}".strip()
    return TypedTime(words, first, last, tuple(unit for _, unit in start + end if unit))


def _amounts(text: str) -> list[tuple[float, str]]:
    """Numbers with their units; none if anything else is there."""
    if re.fullmatch(_NUMBER, text):
        return [(_number(text), "")]
    if clock := re.fullmatch(r"(\d+):(\d\d)(?::(\d\d))?", text):
        text = f"{clock[1]}h{clock[2]}min" + (f"{clock[3]}s" if int(clock[3] or 0) else "")
    elif short := re.search(r"([a-z']+) ?\d\d$", text):  # 1h30
        text += {"h": "min", "min": "s", "m": "s"}.get(_unit(short[1]) or "", "")
    amounts = [(_number(number), _unit(spelled) or "") for number, spelled in _AMOUNT.findall(text)]
    return amounts if all(unit for _, unit in amounts) and not _AMOUNT.sub("", text) else []


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _unit(spelled: str) -> str | None:
    return next((unit for unit, (_, spellings) in _UNITS.items() if re.fullmatch(spellings, spelled)), None)

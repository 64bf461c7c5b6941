"""Gene names that Excel turned into dates (Ziemann, Eren and El-Osta 2016)."""

import datetime
import re
from collections import Counter

import polars as pl

from analysis.wording import listed

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED = "|".join(_MONTHS)
_DATE = (
    rf"(?i)^(?:\d\d?[-. /]+(?:{_NAMED})t?(?:[- /]\d{{2,4}})?|(?:{_NAMED})[- ]\d\d"
    r"|(?:19|20)\d\d[-/]\d\d?[-/]\d\d?(?:[ T]00:00(?::00)?)?|\d\d?[./]\d\d?[./](?:19|20)?\d\d|[34][0-9]{4})$"
)
_GENES = {
    (2, 1): ["FEB1"],
    **{(3, day): [f"MARCH{day}"] + [f"MARC{day}"] * (day <= 2) for day in range(1, 12)},
    **{(4, day): [f"APR{day}"] for day in (1, 2, 3)},
    **{(9, day): [f"SEPT{day}"] for day in range(1, 15)},
    (9, 15): ["SEP15"],
    **{(10, day): [f"OCT{day}"] for day in (1, 2, 3, 4, 6, 7, 9, 11)},
    **{(12, day): [f"DEC{day}"] for day in (1, 2)},
}


def mend_dates(names: pl.Series, heading: str, notes: list[str]) -> pl.Series:
    """Gives back each name that only one gene fits, and notes every date."""
    is_date = names.str.contains(_DATE)
    if not is_date.any():
        return names
    others = names.filter(~is_date & (names != ""))
    symbols = others.filter(others.str.contains(r"^[A-Za-z]"))
    if 2 * len(symbols) <= len(others):
        return names
    taken = set(symbols.str.to_uppercase())
    as_in_mouse = 2 * symbols.str.contains(r"^[A-Z][a-z]").sum() > len(symbols)
    mended, left = {}, []
    for date, count in Counter(names.filter(is_date)).items():
        genes = {gene for day in _days(date) for gene in _GENES.get(day, [])}
        if len(genes) > 1 and count == 1:
            genes = genes - taken or genes
        # A bare number may be Excel's count of days, but just as well an Entrez id.
        if len(genes) == 1 and not date.isdecimal():
            mended[date] = genes.pop().capitalize() if as_in_mouse else genes.pop()
        elif genes or not date.isdecimal():
            left.append(f"{date} ({' or '.join(sorted(genes))})" if genes else date)
    if mended:
        changes = listed([f"{date} → {gene}" for date, gene in mended.items()], 30)
        notes.append(f"Gene names in {heading} that Excel had turned into dates were mended: {changes}.")
    if left:
        notes.append(
            f"Names in {heading} look like Excel dates, and are left as they are: {listed(left, 30)}."
        )
    return names.replace(mended) if mended else names


def _days(date: str) -> list[tuple[int, int]]:
    """The months and days that a date can stand for."""
    numbers = [int(digits) for digits in re.findall(r"\d+", date)]
    if month := re.search(_NAMED, date.lower()):
        return [(_MONTHS.index(month[0]) + 1, numbers[0])]
    if len(numbers) == 1:
        day = datetime.date(1899, 12, 30) + datetime.timedelta(numbers[0])
        return [(day.month, day.day)]
    if numbers[0] > 31:
        # Some locales read SEPT2 as the first of September 2002.
        by_year = [(numbers[1], numbers[0] - 2000)] if numbers[2] == 1 else []
        return [(numbers[1], numbers[2]), *by_year]
    return [(numbers[0], numbers[1]), (numbers[1], numbers[0])]

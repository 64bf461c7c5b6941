"""Which decimal mark a file uses."""

import re
from collections.abc import Iterable

from analysis.formats.report import ReadError
from analysis.wording import quoted

_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is a thousand and more, or one and a bit
_WITH_POINT = re.compile(r"[-+−]?(?:[\d, '’\xa0\u202f]*\.\d+(?:[eE][-+]?\d+)?|\d+(?:,\d{3}){2,})")
_WITH_COMMA = re.compile(r"[-+−]?(?:[\d. '’\xa0\u202f]*,\d+(?:[eE][-+]?\d+)?|\d+(?:\.\d{3}){2,})")


def decimal_mark(name: str, sampled: Iterable[str], trust_points: bool) -> str | None:
    """Returns "point", "comma", or None if the cells show neither. Refuses to guess at 1,234."""
    cells = list(sampled)
    fractions = (cell.count(".") == 1 and not _EITHER.fullmatch(cell) for cell in cells)
    if "," not in "".join(cells) and (trust_points or any(fractions)):
        return "point"
    unclear = [cell for cell in cells if _EITHER.fullmatch(cell)]
    clear = set(cells) - set(unclear)
    points = sum(1 for cell in clear if _WITH_POINT.fullmatch(cell))
    commas = sum(1 for cell in clear if _WITH_COMMA.fullmatch(cell))
    if points or commas:
        return "comma" if commas > points else "point"
    whole = [int(cell) for cell in cells if re.fullmatch(r"\d{1,9}", cell)]
    # Counts with points between thousands: the numbers without one stop just short of a thousand.
    grouped = 5 * len(whole) > len(cells) and 100 <= max(whole) < 1000
    if doubt := next((cell for cell in unclear if "," in cell or grouped), None):
        raise ReadError(
            f"{name}: {quoted(doubt)} could mean {doubt.replace(',', '.')} or {re.sub('[.,]', '', doubt)}, "
            "and no other cell settles it. Choose the decimal mark: point or comma.",
            "decimal",
        )
    return None

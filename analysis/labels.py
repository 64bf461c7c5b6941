"""Labels as a person compares them: which are the same, and which comes first."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

_NUMBER = re.compile(r"((?:^-)?\d+(?:\.\d+)?)")


def folded(label: str) -> str:
    """Without the differences of letter case, spacing and keyboard."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def id_key(*sources: Iterable[str]) -> Callable[[str], str]:
    """What to compare ids by. Case counts only where it tells two of one source apart: a fly's dl and Dl."""
    spellings = (Counter(map(str.casefold, set(ids))) for ids in sources)
    twins = {id for counts in spellings for id, count in counts.items() if count > 1}
    return (lambda id: id if id.casefold() in twins else id.casefold()) if twins else str.casefold


def natural(label: str) -> tuple[bool, list[str | float], str]:
    """A sorting key that puts "0.25 h" before "0.5 h", "5 min" before "10 min", and blanks last."""
    pieces = _NUMBER.split(label.strip().casefold())
    return not label.strip(), [float(p) if at % 2 else p for at, p in enumerate(pieces)], label

"""Annotations as strips of colour, each with its legend."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from analysis.dataset import Axis
from analysis.labels import natural
from analysis.render.palettes import BLANK, CATEGORIES, OTHER, RAMP, cluster_colour

MOST_DEFAULT_TRACKS = 8
_MOST_CODES = 6  # a column with no more distinct numbers holds codes, such as a batch or a grade
_TREEVIEW_STYLES = ("FGCOLOR", "BGCOLOR")
_NO_VALUE = frozenset(("", "na", "n/a", "nan", "null", "#n/a"))


@dataclass(frozen=True)
class Track:
    name: str
    kind: Literal["categorical", "numeric"]
    colours: Sequence[str]  # one an entry, in file order
    legend: Sequence[tuple[str, str]]  # text and colour; for a numeric track, the two ends of the ramp


def track(axis: Axis, name: str) -> Track:
    column = axis.annotations[name]
    counts = _counts(column)
    if _is_partition(name) and len(counts) > len(CATEGORIES):
        # The colours repeat, so a legend would mislead.
        return Track(name, "categorical", [*map(cluster_colour, ranks(column))], [])
    numbers = _numbers(counts)
    if len(numbers) > _MOST_CODES:
        low, high = min(numbers.values()), max(numbers.values())
        steps = {text: (x / 2 - low / 2) / (high / 2 - low / 2 or 1) for text, x in numbers.items()}
        colours = {text: RAMP[round(step * (len(RAMP) - 1))] for text, step in steps.items()}
        legend = [(f"{low:.6g}", RAMP[0]), (f"{high:.6g}", RAMP[-1])]
        return Track(name, "numeric", [colours.get(text, BLANK) for text in column], legend)
    common = {text for text, _ in counts.most_common(len(CATEGORIES))}
    # Each track starts elsewhere among the colours, so that neighbours do not seem to share categories.
    shift = 2 * list(axis.annotations).index(name)
    named = _in_order(common)
    legend = [(text, CATEGORIES[(shift + i) % len(CATEGORIES)]) for i, text in enumerate(named)]
    colours = dict.fromkeys(counts, OTHER) | dict(legend)
    if len(counts) > len(common):
        legend.append((f"{len(counts) - len(common):,} more", OTHER))
    if counts.total() < len(column):
        legend.append(("no value", BLANK))
    return Track(name, "categorical", [colours.get(text, BLANK) for text in column], legend)


def default_tracks(axis: Axis) -> tuple[str, ...]:
    """Partitions, however many, and then the annotations that part the entries into a few groups."""
    names = [name for name in axis.annotations if name.upper() not in _TREEVIEW_STYLES]
    partitions = [name for name in names if _is_partition(name) and len(set(axis.annotations[name])) > 1]
    groupings = [name for name in names if _groups_entries(axis.annotations[name])]
    return tuple(dict.fromkeys(partitions + groupings))[:MOST_DEFAULT_TRACKS]


def ranks(column: Sequence[str]) -> list[int]:
    """Each entry's place when sorted: numbers by value, "t2" before "t10", and blanks last."""
    places = {text: place for place, text in enumerate(_in_order(_counts(column)))}
    return [places.get(text, len(places)) for text in column]


def _is_partition(name: str) -> bool:
    """As k-means and maps name their column: Partition, or New partition beside an earlier one."""
    return name.casefold().split()[-1:] == ["partition"]


def _groups_entries(column: Sequence[str]) -> bool:
    if len(set(column)) > len(CATEGORIES) + len(_NO_VALUE):
        return False
    counts = _counts(column)
    return 2 <= len(counts) <= min(len(CATEGORIES), counts.total() * 2 / 3)


def _counts(column: Sequence[str]) -> Counter[str]:
    return Counter({text: n for text, n in Counter(column).items() if text.strip().lower() not in _NO_VALUE})


def _numbers(texts: Collection[str]) -> dict[str, float]:
    """Empty unless every text is a number."""
    try:
        numbers = {text: float(text.replace(",", ".")) for text in texts}
    except ValueError:
        return {}
    return numbers if all(map(math.isfinite, numbers.values())) else {}


def _in_order(texts: Collection[str]) -> list[str]:
    numbers = _numbers(texts)
    return sorted(texts, key=lambda text: (numbers.get(text, 0), natural(text)))

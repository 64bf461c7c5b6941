"""Names and counts as messages word them."""

from collections.abc import Sequence
from typing import SupportsIndex


def quoted(text: str) -> str:
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"


def listed(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def counted(count: SupportsIndex, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def count_note(count: SupportsIndex, noun: str, sentence: str) -> list[str]:
    """The sentence, with "3 genes" in place of its {}; nothing for a count of 0."""
    return [sentence.format(counted(count, noun))] if count else []
